"""Write documents' mentions, and keep true all that is summed from them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from denota.collection.database import Database, value
from denota.collection.entities import Entities, StoredEntity
from denota.collection.mentions import Row, doubt_of, rows_of
from denota.formats.write.names import as_name, fullest
from denota.resolve.correct.obey import said_value
from denota.resolve.correct.rules import Corrections, Said, text_key

SUMS = """(mentions, demonyms, repeats) = (
    SELECT total((n.mentions - n.repeats) * (NOT demonym)), total((n.mentions - n.repeats) * demonym), total(n.repeats)
    FROM names n WHERE entity = key)"""
"""Of an entity's row, from its names."""


class _NameKey(NamedTuple):
    """The key of a row of `names`."""

    entity: int
    name: str
    type: str
    demonym: bool
    vote: str
    typed: bool
    said: str

    @classmethod
    def of(cls, row: Row) -> "_NameKey":
        vote = "" if row.moved else row.natural_type or row.type
        return cls(
            row.entity, as_name(row.text), row.type, bool(row.demonym), vote, bool(row.typed), row.said
        )


@dataclass(slots=True)
class _NameCounts:
    mentions: int = 0
    doubt: int = 0
    repeats: int = 0
    undecided: int = 0


class Ledger:
    """Serves one transaction, which must end with `settle`."""

    def __init__(self, database: Database, entities: Entities, corrections: Corrections) -> None:
        self._database, self._entities, self._corrections = database, entities, corrections
        self._names: dict[_NameKey, _NameCounts] = defaultdict(_NameCounts)
        self._documents: Counter[int] = Counter()

    def keep_uncorrected(self, document: int, rows: Sequence[Row]) -> None:
        self._database.execute("DELETE FROM uncorrected WHERE document = ?", (document,))
        kept = [(document, at, *row.of_linker, text_key(row.text)) for at, row in enumerate(rows)]
        self._database.executemany(f"INSERT INTO uncorrected VALUES (?{', ?' * 12})", kept)

    def write(self, document: int, rows: Sequence[Row]) -> int:
        """Returns how many mentions it changed, added or dropped."""
        database, before = self._database, rows_of(self._database, document)
        if rows == before:
            return 0
        if before:
            self._count(before, -1)
            database.execute("DELETE FROM mentions WHERE document = ?", (document,))
            database.execute("DELETE FROM appearances WHERE document = ?", (document,))
        database.executemany(
            f"INSERT INTO mentions VALUES (?, ?{', ?' * len(Row._fields)})",
            [(document, at, *row) for at, row in enumerate(rows)],
        )
        database.executemany(
            "INSERT INTO appearances VALUES (?, ?, ?, ?)",
            [
                (document, entity, len(own), max(own, default=0))
                for entity, own in self._count(rows, 1).items()
            ],
        )
        return len({row[:2] for row in set(rows) ^ set(before)})

    def _count(self, rows: Sequence[Row], sign: int) -> dict[int, list[float]]:
        """Returns each entity's confidences, of the mentions that count."""
        counted: dict[int, list[float]] = {row.entity: [] for row in rows}
        for row in rows:
            counts = self._names[_NameKey.of(row)]
            counts.mentions += sign
            counts.doubt += sign * doubt_of(row.confidence)
            counts.repeats += sign * row.repeated
            counts.undecided += sign * (row.confidence < 1 and not row.repeated)
            if not (row.demonym or row.repeated):
                counted[row.entity].append(row.confidence)
        for entity, own in counted.items():
            self._documents[entity] += sign * bool(own)
        return counted

    def settle(self) -> None:
        changed = sorted((name, counts) for name, counts in self._names.items() if counts != _NameCounts())
        self._database.executemany(
            f"""INSERT INTO names VALUES (?, ?, ?, ?, ?{", ?" * len(_NameKey._fields)}, 0)
            ON CONFLICT DO UPDATE SET mentions = mentions + excluded.mentions, doubt = doubt + excluded.doubt,
            repeats = repeats + excluded.repeats, undecided = undecided + excluded.undecided""",
            [
                (*name, text_key(name.name), each.mentions, each.doubt, each.repeats, each.undecided)
                for name, each in changed
            ],
        )
        fewer = {(name.entity,) for name, counts in changed if counts.mentions < 0}
        self._database.executemany("DELETE FROM names WHERE entity = ? AND NOT mentions", fewer)
        for key in sorted({*self._documents, *self._entities.changed}):
            self._sum_up(key)

    def _sum_up(self, key: int) -> None:
        database, stored = self._database, self._entities.at(key)
        query = f"SELECT mentions, {', '.join(_NameKey._fields)} FROM names WHERE entity = ?"
        counts = {_NameKey(*cells): count for count, *cells in database.execute(query, (key,))}
        named = {each: count for each, count in counts.items() if not each.demonym}
        said = self._said(counts)
        name, description = stored.entity.name, stored.entity.description
        if stored.unknown and named:
            name, description = said_value(said, "label") or _name(named), said_value(said, "description")
        kind = said_value(said, "type") or _type(stored, named)
        database.execute(
            f"UPDATE entities SET name = ?, type = ?, description = ?, documents = documents + ?, {SUMS} WHERE key = ?",
            (name, kind, description, self._documents[key], key),
        )
        words = "\n".join(dict.fromkeys([name, *(each.name for each in counts)]))
        if words != value(database, "SELECT words FROM entity_words WHERE rowid = ?", key):
            database.execute("REPLACE INTO entity_words (rowid, words) VALUES (?, ?)", (key, words))

    def _said(self, names: Iterable[_NameKey]) -> Said:
        """The last word on an entity, by way of any of its mentions."""
        rows = self._corrections.numbered
        found = (each.partition(":") for name in names for each in name.said.split())
        return {field: rows[int(number)] for field, _, number in sorted(found, key=lambda each: int(each[2]))}


def _sums(counts: Iterable[tuple[str, int]]) -> Counter[str]:
    sums = Counter[str]()
    for key, count in counts:
        sums[key] += count
    return sums


def _name(named: dict[_NameKey, int]) -> str:
    """An unknown's own. A name that was moved to it takes its place only by completing it."""
    of_all = fullest(_sums((each.name, count) for each, count in named.items()))
    own = _sums((each.name, count) for each, count in named.items() if each.vote)
    if not own or set(text_key(fullest(own)).split()) < set(text_key(of_all).split()):
        return of_all
    return fullest(own)


def _type(stored: StoredEntity, named: dict[_NameKey, int]) -> str | None:
    """That of most of its own mentions. Corrections of some mentions change it only when they cover all."""
    types = _sums((each.type, count) for each, count in named.items())
    votes = _sums((each.vote, count) for each, count in named.items() if each.vote)
    if types and all(each.typed for each in named):
        return types.most_common(1)[0][0]
    if votes:
        return max(sorted(votes), key=votes.__getitem__)
    return stored.entity.type or (types.most_common(1)[0][0] if types else stored.type)
