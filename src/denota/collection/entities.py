"""A collection's entities. Each has one row, whichever layer or language named it."""

import json
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from denota.collection.database import Database, column, value
from denota.documents import Mention
from denota.kb.schema import Entity
from denota.linker import Linker
from denota.resolve.correct.row import is_cluster
from denota.text.normalize import without_surrogates

_CARD = ("name", "description", "url", "qid", "lat", "lon", "region", "country")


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
        self.of_cluster, self._of_kb = cache(self._of_cluster), cache(self._find_in_kb)
        self.called = cache(self._called)

    def at(self, key: int) -> StoredEntity:
        if key not in self._stored:
            self._stored[key] = stored_entity(self._database, key)
        return self._stored[key]

    def linked(self, mention: Mention, lang: str) -> int:
        """The row of the linker's answer."""
        key = self._of_kb(mention.entity, lang) if mention.entity else None
        return key or self.of_cluster(mention.cluster or "")

    def _called(self, entity_id: str, lang: str) -> int | None:
        """The row that a correction means. It is obeyed even if a later KB lacks that."""
        if is_cluster(entity_id):
            return self.of_cluster(entity_id)
        return next(iter(keys_called(self._database, entity_id)), None) or self._of_kb(entity_id, lang)

    def _of_cluster(self, cluster: str) -> int:
        return key_with_id(self._database, cluster) or self._new_row(cluster, unknown=True)

    def _new_row(self, entity_id: str, *, unknown: bool) -> int:
        query = "INSERT INTO entities (id, name, unknown) VALUES (?, '', ?) RETURNING key"
        return int(value(self._database, query, entity_id, unknown))

    def _find_in_kb(self, entity_id: str, lang: str) -> int | None:
        if not (entity := self._linker.answer_for(entity_id, lang)):
            return None
        ids = list(dict.fromkeys([entity.id, *entity.ids]))
        query = "SELECT key, linked_with, ids FROM entity_ids JOIN entities ON key = entity WHERE entity_ids.id = ?"
        rows = (self._database.execute(query, (mark,)).fetchone() for mark in _marks(entity, ids))
        key, linked_with, known = next(filter(None, rows), (0, None, "[]"))
        if linked_with != self._stamp:
            key, known = self._describe(key, entity, lang), "[]"
        if not set(ids) <= set(before := json.loads(known)):
            self._database.execute(
                "UPDATE entities SET ids = ? WHERE key = ?",
                (json.dumps(list(dict.fromkeys(before + ids))), key),
            )
            pairs = [(each, key) for each in (*ids, *_marks(entity, ids))]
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
            pairs = [(each, key) for each in (*earlier.ids, *_marks(earlier, list(earlier.ids)))]
            database.executemany("DELETE FROM entity_ids WHERE id = ? AND entity = ?", pairs)
        else:
            key = self._new_row(own, unknown=False)
        fields = (getattr(entity, name) for name in _CARD)
        card = [without_surrogates(each) if isinstance(each, str) else each for each in fields]
        database.execute(
            f"UPDATE entities SET {' = ?, '.join(_CARD)} = ?, id = ?, kb_type = ?, linked_with = ? WHERE key = ?",
            [*card, own, entity.type, self._stamp, key],
        )
        self.changed.add(key)
        return key


def _marks(entity: Entity, ids: list[str]) -> list[str]:
    """What is the same entity wherever it turns up. A title is not, but its page's address is."""
    address = unquote(entity.url or "").replace("_", " ")
    return [entity.url or each if address.endswith(f"/{each}") else each for each in ids]
