"""The documents whose answers a change to the corrections may alter."""

from collections.abc import Iterator, Sequence

from denota.collection.database import Database, column
from denota.collection.documents import key_of
from denota.collection.entities import key_with_id, keys_called, stored_entity
from denota.formats.write.names import as_name
from denota.resolve.correct.row import Correction, entry_id, is_cluster
from denota.resolve.correct.rules import Corrections, is_sought, text_key


def affected(
    database: Database, before: Corrections, after: Corrections, changed: Sequence[Correction]
) -> set[int]:
    """`changed` has the rows that were added or undone."""
    # A merge that is undone no longer leads later rows on to another unknown.
    kept = (row for row in after.rows if row.number in before.numbered)
    rows = [*changed, *(row for row in kept if after.answer(row) != before.answer(row))]
    documents = {key for row in rows for key in documents_of(database, row)}
    for entity_id in after.described_otherwise(before):
        documents.update(_with_id(database, entity_id))

    # An unknown that is corrected keeps the mentions that a KB has taken, and those that have its names.
    unknowns = {each for row in rows for each in row.ids if is_cluster(each)}
    unknowns |= {each.cluster for row in rows for each in row.unknown_names}
    for cluster in unknowns:
        documents.update(_taken_from(database, cluster))
    for known in {*before.unknown_names.values(), *after.unknown_names.values()}:
        if known.cluster in unknowns:
            documents.update(_with_text(database, known.name, key_with_id(database, known.cluster)))

    # A table's later row for an id takes the mentions that its earlier one took.
    said_again = {alias for row in rows if row.every is None for alias in _aliases(database, row.name)}
    numbers = {row.number for row in rows} | {row.number for row in before.rows if row.name in said_again}
    # The mentions that an undone row found by their names are noted under the row that holds their unknown.
    undone = (
        each.cluster for row in changed if row.number not in after.numbered for each in row.unknown_names
    )
    numbers |= {before.held[each].number for each in undone if each in before.held}
    for number in numbers:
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
