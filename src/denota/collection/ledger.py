"""Write documents' mentions, and keep true all that is summed from them."""

from collections import Counter
from collections.abc import Sequence

from denota.collection.database import Database, value
from denota.collection.entities import Entities
from denota.collection.mentions import DOUBTFUL, Row, rows_of
from denota.correct.rules import Corrections, text_key
from denota.write.names import as_name, fullest

_Name = tuple[int, str, str, bool]


class Ledger:
    """Serves one transaction, which must end with `settle`."""

    def __init__(self, database: Database, entities: Entities, corrections: Corrections) -> None:
        self._database, self._entities, self._corrections = database, entities, corrections
        self._mentions: Counter[_Name] = Counter()
        self._doubt: Counter[_Name] = Counter()
        self._documents: Counter[int] = Counter()

    def write(self, document: int, rows: Sequence[Row], uncorrected: Sequence[Row]) -> int:
        """Returns how many mentions it changed, added or dropped."""
        database, before = self._database, rows_of(self._database, document)
        database.execute("DELETE FROM uncorrected WHERE document = ?", (document,))
        if rows != uncorrected:
            kept = [(document, at, *row.of_linker, text_key(row.text)) for at, row in enumerate(uncorrected)]
            database.executemany(f"INSERT INTO uncorrected VALUES (?{', ?' * 11})", kept)
        if rows == before:
            return 0
        self._count(before, -1)
        database.execute("DELETE FROM mentions WHERE document = ?", (document,))
        database.execute("DELETE FROM appearances WHERE document = ?", (document,))
        database.executemany(
            f"INSERT INTO mentions VALUES (?{', ?' * 12})",
            [(document, at, *row) for at, row in enumerate(rows)],
        )
        database.executemany(
            "INSERT INTO appearances VALUES (?, ?, ?)",
            [(document, *each) for each in self._count(rows, 1).items()],
        )
        return len({row[:2] for row in set(rows) ^ set(before)})

    def _count(self, rows: Sequence[Row], sign: int) -> Counter[int]:
        named: Counter[int] = Counter()
        for row in rows:
            name = row.entity, as_name(row.text), row.type, bool(row.demonym)
            self._mentions[name] += sign
            self._doubt[name] += sign * round(1000 * (1 - row.confidence)) * (row.confidence < DOUBTFUL)
            named[row.entity] += not row.demonym
        self._documents.update({entity: sign * bool(count) for entity, count in named.items()})
        return named

    def settle(self) -> None:
        names = [name for name, count in self._mentions.items() if count or self._doubt[name]]
        self._database.executemany(
            """INSERT INTO names VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
            ON CONFLICT DO UPDATE SET mentions = mentions + ?6, doubt = doubt + ?7""",
            [(*name, text_key(name[1]), self._mentions[name], self._doubt[name]) for name in names],
        )
        fewer = {(name[0],) for name in names if self._mentions[name] < 0}
        self._database.executemany("DELETE FROM names WHERE entity = ? AND NOT mentions", fewer)
        for key in sorted({*self._documents, *self._entities.changed}):
            self._sum_up(key)

    def _sum_up(self, key: int) -> None:
        """An entity's one type is that of most of its mentions."""
        database, stored = self._database, self._entities.at(key)
        spellings, types, demonyms = Counter[str](), Counter[str](), Counter[str]()
        query = "SELECT name, type, demonym, mentions FROM names WHERE entity = ?"
        for spelt, kind, is_demonym, count in database.execute(query, (key,)):
            (demonyms if is_demonym else spellings)[spelt] += count
            types[kind] += count * (not is_demonym)
        name, description = stored.entity.name, stored.entity.description
        if stored.unknown:
            label, description = self._corrections.said_of(stored.entity.id, spellings)
            name = label or (fullest(spellings) if spellings else name)
        kind = types.most_common(1)[0][0] if spellings else stored.entity.type or stored.type
        database.execute(
            """UPDATE entities SET name = ?, type = ?, description = ?, mentions = ?, demonyms = ?,
            documents = documents + ? WHERE key = ?""",
            (name, kind, description, spellings.total(), demonyms.total(), self._documents[key], key),
        )
        words = "\n".join(dict.fromkeys([name, *spellings, *demonyms]))
        if words != value(database, "SELECT words FROM entity_words WHERE rowid = ?", key):
            database.execute("REPLACE INTO entity_words (rowid, words) VALUES (?, ?)", (key, words))
