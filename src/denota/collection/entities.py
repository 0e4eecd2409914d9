"""A collection's entities. Each has one row, whichever layer or language named it."""

import json
from dataclasses import dataclass
from functools import cache

from denota.collection.database import Database, column, value
from denota.collection.entity_filter import cell_key
from denota.documents import LinkedDocument, Mention
from denota.formats.write.names import entity_marks
from denota.kb.schema import Entity
from denota.linker import Linker
from denota.resolve.correct.row import is_cluster
from denota.support.cells import split_items
from denota.support.safe import to_json
from denota.text.normalize import without_surrogates

IS_NAMED = "mentions + demonyms + repeats > 0"
"""A condition on `entities`: some document names it, whether or not that counts in reports."""
_CARD = ("name", "description", "url", "qid", "lat", "lon", "region", "country", "kind", "country_code")


@dataclass(frozen=True)
class StoredEntity:
    key: int
    entity: Entity  # with the KB's own type, if it has one
    type: str | None  # that it goes by in the collection
    unknown: bool


def stored_entity(database: Database, key: int) -> StoredEntity:
    query = f"SELECT id, kb_type, ids, type, unknown, {', '.join(_CARD)} FROM entities WHERE key = ?"
    entity_id, kb_type, ids, kind, unknown, *card = database.execute(query, (key,)).fetchone()
    entity = Entity(
        id=entity_id, type=kb_type, ids=tuple(json.loads(ids)), **dict(zip(_CARD, card, strict=True))
    )
    return StoredEntity(key, entity, kind, bool(unknown))


def key_with_id(database: Database, entity_id: str) -> int | None:
    key: int | None = value(database, "SELECT key FROM entities WHERE id = ?", entity_id)
    return key


def keys_called(database: Database, entity_id: str) -> list[int]:
    """The one with that id, and then any that some layer or language calls so."""
    others = column(database, "SELECT entity FROM entity_ids WHERE id = ?", entity_id)
    return list(dict.fromkeys(filter(None, [key_with_id(database, entity_id), *others])))


class Entities:
    """Finds rows, and makes those that are missing. It serves one transaction."""

    def __init__(self, database: Database, linker: Linker, stamp: str) -> None:
        self._database, self._linker, self._stamp = database, linker, stamp
        self._stored: dict[int, StoredEntity] = {}
        self.changed: set[int] = set()
        self.of_cluster, self.of_kb = cache(self._of_cluster), cache(self._find_in_kb)
        self._at_hand: dict[tuple[str, str], Entity] = {}
        self.called = cache(self._called)

    def at(self, key: int) -> StoredEntity:
        if key not in self._stored:
            self._stored[key] = stored_entity(self._database, key)
        return self._stored[key]

    def learn_from(self, document: LinkedDocument) -> None:
        """It has its entities from the KB already, which is slow to ask for one at a time."""
        self._at_hand.update(((own, document.lang), each) for own, each in document.entities.items())

    def linked(self, mention: Mention, lang: str) -> int:
        """The row of the linker's answer."""
        key = self.of_kb(mention.entity, lang) if mention.entity else None
        return key or self.of_cluster(mention.cluster or "")

    def _called(self, entity_id: str, lang: str) -> int | None:
        """The row that a correction means. It is obeyed even if a later KB lacks that."""
        if is_cluster(entity_id):
            return self.of_cluster(entity_id)
        return next(iter(keys_called(self._database, entity_id)), None) or self.of_kb(entity_id, lang)

    def _of_cluster(self, cluster: str) -> int:
        return key_with_id(self._database, cluster) or self._new_row(cluster, unknown=True)

    def _new_row(self, entity_id: str, *, unknown: bool) -> int:
        query = "INSERT INTO entities (id, name, unknown) VALUES (?, '', ?) RETURNING key"
        return int(value(self._database, query, entity_id, unknown))

    def _find_in_kb(self, entity_id: str, lang: str) -> int | None:
        if not (entity := self._at_hand.get((entity_id, lang)) or self._linker.answer_for(entity_id, lang)):
            return None
        ids = list(dict.fromkeys([entity.id, *entity.ids]))
        query = "SELECT key, linked_with, ids FROM entity_ids JOIN entities ON key = entity WHERE entity_ids.id = ?"
        rows = (self._database.execute(query, (mark,)).fetchone() for mark in entity_marks(entity.url, ids))
        key, linked_with, known = next(filter(None, rows), (0, None, "[]"))
        if linked_with != self._stamp:
            key, known = self._describe(key, entity, lang), "[]"
        if not set(ids) <= set(before := json.loads(known)):
            self._database.execute(
                "UPDATE entities SET ids = ? WHERE key = ?",
                (json.dumps(list(dict.fromkeys(before + ids))), key),
            )
            pairs = [(each, key) for each in (*ids, *entity_marks(entity.url, ids))]
            self._database.executemany("INSERT OR IGNORE INTO entity_ids VALUES (?, ?)", pairs)
            self._stored.pop(key, None)
        return int(key)

    def _describe(self, key: int, entity: Entity, lang: str) -> int:
        """A new row, for a key of 0, or one that an earlier KB described."""
        database, own = self._database, entity.id
        while key_with_id(database, own) not in (None, key):
            own = f"{lang}:{own}"  # Another wiki has that title for something else.
        if key:
            earlier = stored_entity(database, key).entity
            pairs = [(each, key) for each in (*earlier.ids, *entity_marks(earlier.url, earlier.ids))]
            database.executemany("DELETE FROM entity_ids WHERE id = ? AND entity = ?", pairs)
        else:
            key = self._new_row(own, unknown=False)
        fields = (getattr(entity, name) for name in _CARD)
        card = [without_surrogates(each) if isinstance(each, str) else each for each in fields]
        database.execute(
            f"UPDATE entities SET {' = ?, '.join(_CARD)} = ?, id = ?, kb_type = ?, linked_with = ? WHERE key = ?",
            [*card, own, entity.type, self._stamp, key],
        )
        self._list(key, self._linker.own_columns(entity.id, lang) if entity.in_own_list else None)
        self.changed.add(key)
        return key

    def _list(self, key: int, columns: dict[str, str] | None) -> None:
        """`columns` is None for what no list of the user's has."""
        database = self._database
        if earlier := value(database, "SELECT columns FROM entities WHERE key = ?", key):
            rows = [(header, folded, key) for header, folded, *_ in _cells(key, json.loads(earlier))]
            database.executemany("DELETE FROM entry_cells WHERE (header, folded, entity) = (?, ?, ?)", rows)
        database.execute(
            "UPDATE entities SET listed = ?, columns = ? WHERE key = ?",
            (columns is not None, to_json(columns) if columns else None, key),
        )
        database.executemany(
            "INSERT OR IGNORE INTO entry_cells VALUES (?, ?, ?, ?)", _cells(key, columns or {})
        )


def _cells(key: int, columns: dict[str, str]) -> list[tuple[str, str, int, str]]:
    return [
        (header, cell_key(item), key, item) for header, cell in columns.items() for item in split_items(cell)
    ]
