"""The names by which a correction finds its unknowns again, once a KB has a namesake for them."""

from collections.abc import Callable, Collection, Iterator

from denota.collection.database import Database, column, value
from denota.collection.entities import key_with_id, stored_entity
from denota.linker import Linker
from denota.resolve.correct.row import Correction, UnknownName, is_cluster
from denota.resolve.correct.rules import text_key
from denota.text.normalize import name_key

TypesInKb = Callable[[str], Collection[str | None]]
"""Of the entities that have a name."""

_MOST_NAMES = 20  # of one unknown


def unknown_names(database: Database, row: Correction, types_in_kb: TypesInKb) -> tuple[UnknownName, ...]:
    keys = [key_with_id(database, each) for each in row.ids if is_cluster(each)]
    if (row.label or row.description) and not row.entity and row.document is None:
        query = "SELECT DISTINCT key FROM names JOIN entities ON key = entity WHERE folded = ? AND unknown"
        keys += column(database, query, text_key(row.name))
    return tuple(
        name for key in dict.fromkeys(filter(None, keys)) for name in _names_of(database, key, types_in_kb)
    )


def types_in(linker: Linker, name: str) -> set[str | None]:
    types = set()
    for stack in linker.stacks.each():
        with stack.blaming_damage():
            entities = (stack.entity_at(row) for row, *_ in stack.kb.named(name_key(name)).tolist())
            types |= {each.type for each in entities if not each.outside}
    return types


def written_names(database: Database, key: int) -> list[str]:
    """Of the mentions that the linker gave an unknown, now or before the KBs changed. The commonest come first."""
    query = """SELECT text FROM (
        SELECT name text, mentions FROM names WHERE entity = ?1 AND vote != ''
        UNION ALL SELECT text, 1 FROM mentions WHERE was_unknown = ?1
        UNION ALL SELECT text, 1 FROM uncorrected WHERE entity = ?1
        UNION ALL SELECT text, 1 FROM uncorrected WHERE was_unknown = ?1
    ) GROUP BY text ORDER BY sum(mentions) DESC, text"""
    return column(database, query, key)


def _names_of(database: Database, key: int, types_in_kb: TypesInKb) -> Iterator[UnknownName]:
    stored = stored_entity(database, key)
    if not stored.type:
        return
    names = {text_key(name): name for name in reversed(written_names(database, key)[:_MOST_NAMES])}
    found = []
    for folded, name in names.items():
        # A short form follows its full name, and a name that someone else has is no evidence.
        is_short = any(set(folded.split()) < set(other.split()) for other in names)
        if (
            not is_short
            and not _is_shared(database, key, folded)
            and stored.type not in (types := types_in_kb(name))
        ):
            found.append(
                UnknownName(stored.entity.id, " ".join(name.split()), stored.type, any_type=not types)
            )
    yield from found or [UnknownName(stored.entity.id, "", stored.type, any_type=False)]


def _is_shared(database: Database, key: int, folded: str) -> bool:
    query = """SELECT 1 FROM names WHERE folded = ?1 AND entity != ?2 AND vote != ''
    UNION ALL SELECT 1 FROM uncorrected WHERE folded = ?1 AND coalesce(was_unknown, entity) != ?2"""
    return bool(value(database, query, folded, key))
