"""The entity that a user means by an id or a name."""

from functools import cached_property

from denota.collection.database import Database, column, value
from denota.collection.entities import IS_NAMED, keys_called, stored_entity
from denota.collection.stored_corrections import stored_corrections
from denota.errors import DenotaError
from denota.resolve.correct.rules import Corrections, text_key
from denota.text.normalize import without_surrogates

_CHOICES_NAMED = 8


class Merges:
    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def _corrections(self) -> Corrections:
        return stored_corrections(self._database, only_general=True)

    @cached_property
    def kept_apart(self) -> set[frozenset[int]]:
        """The pairs that were called different, as they are after any merge."""
        pairs = ((row.name, row.not_same_as) for row in self._corrections.rows if row.not_same_as)
        keys = ([key for each in pair for key in keys_called(self._database, each)[:1]] for pair in pairs)
        return {frozenset(map(self.key_now, pair)) for pair in keys}

    def key_now(self, key: int) -> int:
        """An entity whose mentions were all merged into another's leads there."""
        query = f"SELECT id FROM entities WHERE key = ? AND NOT {IS_NAMED}"
        if not (emptied := value(self._database, query, key)):
            return key
        return next(iter(keys_called(self._database, self._corrections.now(emptied))), key)


def key_now(database: Database, entity_id: str) -> int | None:
    return next(map(Merges(database).key_now, keys_called(database, entity_id)), None)


def key_meant(database: Database, wanted: str) -> int:
    wanted = without_surrogates(wanted)  # A terminal in another encoding gives those.
    if key := key_now(database, wanted):
        return key
    folded = text_key(wanted)
    query = f"""SELECT key FROM entities WHERE {IS_NAMED}
    AND (name = ? COLLATE NOCASE OR key IN (SELECT entity FROM names WHERE folded = ?)) ORDER BY documents DESC"""
    found = [stored_entity(database, key) for key in column(database, query, wanted, folded)]
    found = [each for each in found if text_key(each.entity.name) == folded] or found
    if not found:
        raise DenotaError(f"The collection has no entity with the id or the name {wanted!r}.")
    if len(found) > 1:
        choices = (f"{each.entity.id}: {each.entity.label}, {each.type}" for each in found[:_CHOICES_NAMED])
        raise DenotaError(
            "\n  ".join([f"{len(found)} entities are called {wanted!r}. Give an id:", *choices])
        )
    return found[0].key
