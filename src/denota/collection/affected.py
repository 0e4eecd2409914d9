"""The documents whose answers a change to the corrections may alter."""

from collections.abc import Iterator, Sequence

from denota.collection.database import Database, column
from denota.collection.documents import key_of
from denota.collection.entities import key_with_id, keys_called, stored_entity
from denota.correct.row import Correction, entry_id, is_cluster
from denota.correct.rules import Corrections, is_sought, text_key
from denota.write.names import as_name


def affected(
    database: Database, before: Corrections, after: Corrections, changed: Sequence[Correction]
) -> set[int]:
    """`changed` has the rows that were added or undone."""
    # An earlier merge may have led a row on to another unknown.
    led = [
        row for row in after.rows if row.number in before.numbered and after.answer(row) != before.answer(row)
    ]
    documents = {key for row in (*changed, *led) for key in documents_of(database, row)}
    # A table's later row for an id takes what its earlier one took.
    named = {alias for row in changed if row.every is None for alias in _aliases(database, row.name)}
    obeyed = [*changed, *led, *(row for row in before.rows if row.name in named)]

    ids = after.described_otherwise(before)
    for entity_id in ids:
        documents.update(_with_id(database, entity_id))
    clusters = {*ids, *named, *(each for row in changed for each in row.ids)}
    clusters.update(each.cluster for row in changed for each in row.unknown_names)
    for cluster in filter(is_cluster, clusters):
        documents.update(_taken_from(database, cluster))
    # Other mentions of a corrected unknown's names count as its own.
    for corrections in before, after:
        for known in corrections.unknown_names.values():
            if known.cluster in clusters:
                documents.update(_with_text(database, known.name, key_with_id(database, known.cluster)))
    if undone := [row for row in changed if row.number not in after.numbered]:
        obeyed += [
            before.held[each] for row in undone for each, *_ in row.unknown_names if each in before.held
        ]
    for number in {row.number for row in obeyed}:
        documents.update(column(database, "SELECT document FROM obeyed WHERE correction = ?", number))
    return documents


def documents_of(database: Database, row: Correction) -> Iterator[int]:
    """Those that have what the row names, as they are or as the linker left them."""
    if row.document is not None:
        yield from filter(None, [key_of(database, row.document)])
        return
    if row.every != "name":
        yield from _with_id(database, row.name)
    if row.every != "entity":
        yield from _with_text(database, row.name)
    if is_sought(row):
        phrase = '"' + row.name.replace('"', '""').replace("\0", " ") + '"'
        yield from column(database, "SELECT rowid FROM texts WHERE text MATCH ?", phrase)


def _aliases(database: Database, entity_id: str) -> Iterator[str]:
    yield entity_id
    for key in keys_called(database, entity_id):
        entity = stored_entity(database, key).entity
        yield from (entity.id, *entity.ids)


def _with_id(database: Database, entity_id: str) -> Iterator[int]:
    for entity in keys_called(database, entity_id):
        yield from column(database, "SELECT document FROM appearances WHERE entity = ?", entity)
        yield from column(database, "SELECT document FROM uncorrected WHERE entity = ?", entity)
    if is_cluster(entity_id):
        yield from _taken_from(database, entity_id)


def _taken_from(database: Database, cluster: str) -> Iterator[int]:
    """Where a KB has taken an unknown's mentions."""
    query = """SELECT document FROM mentions WHERE was_unknown = ?1
    UNION SELECT document FROM uncorrected WHERE was_unknown = ?1"""
    yield from column(database, query, key_with_id(database, cluster))
    yield from _with_id(database, entry_id(cluster))


def _with_text(database: Database, name: str, but_for: int | None = None) -> Iterator[int]:
    """`but_for` is an entity whose mentions do not count."""
    folded = text_key(name)
    query = "SELECT document FROM uncorrected WHERE folded = ? AND entity IS NOT ?"
    yield from column(database, query, folded, but_for)
    having = "SELECT DISTINCT entity FROM names WHERE folded = ? AND entity IS NOT ?"
    query = "SELECT DISTINCT document, text FROM appearances JOIN mentions USING (document, entity) WHERE entity = ?"
    for entity in column(database, having, text_key(as_name(name)), but_for):
        mentions = database.execute(query, (entity,)).fetchall()
        yield from (key for key, text in mentions if text_key(text) == folded)
