"""Add corrections to a collection, and undo them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from denota.collection.database import Database, column, value, writing
from denota.collection.documents import key_of, linked_documents
from denota.collection.entities import keys_called
from denota.collection.linking import Linking
from denota.collection.writer import Writer, stored_corrections
from denota.correct.row import Correction, is_cluster
from denota.correct.rules import Corrections, is_sought, text_key
from denota.correct.spans import located
from denota.correct.table import Given, read_corrections
from denota.errors import DenotaError
from denota.linker import Linker
from denota.write.names import as_name

_INSERT = """INSERT INTO corrections (name, entity, document, start, "end", type, label, description)
VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING number"""


@dataclass(frozen=True)
class Change:
    corrections: list[Correction]  # that were added or undone, with their numbers in the collection
    mentions: int  # changed, added or dropped
    documents: int
    # The given rows that nothing in the collection fits yet, with their numbers in their table.
    waiting: Sequence[Correction] = ()


def add_corrections(database: Database, linker: Linker, given: Given) -> Change:
    """All or none. A row that already holds is not stored twice."""

    def has_entity(entity_id: str) -> bool:
        return bool(keys_called(database, entity_id) or linker.answer_for(entity_id))

    rows = [_checked(database, row) for row in read_corrections(given, has_entity)]
    with writing(database):
        before = stored_corrections(database)
        waiting = [row for row in rows if not any(True for _ in _documents_of(database, row))]
        added = [replace(row, number=value(database, _INSERT, *row.cells)) for row in _new(rows, before)]
        change = _obey(database, linker, before, added)
        made = {row.target for row in rows}
    return replace(change, waiting=[row for row in waiting if row.name not in made])


def undo_corrections(database: Database, linker: Linker, numbers: Collection[int]) -> Change:
    with writing(database):
        before = stored_corrections(database)
        undone = [row for row in before.rows if row.number in numbers]
        if lacking := sorted({*numbers} - {row.number for row in undone}):
            raise DenotaError(
                f"There is no correction {lacking[0]}, so none was undone. --list shows their numbers."
            )
        database.executemany("DELETE FROM corrections WHERE number = ?", [(row.number,) for row in undone])
        return _obey(database, linker, before, undone)


def _new(rows: Sequence[Correction], before: Corrections) -> Sequence[Correction]:
    """A table is often run again with more rows, or with one edited. Only what is said anew is stored."""
    latest = {row.subject: row for row in before.rows}
    stored = set(before.rows)
    last_given = {row.subject: row for row in rows}
    return [row for row in rows if row not in stored or latest[row.subject] != last_given[row.subject]]


def _checked(database: Database, row: Correction) -> Correction:
    """A span must hold its name. It is stored with its words, by which it is found again in an edited text."""
    key = key_of(database, row.document) if row.document and row.start is not None else None
    if not key:
        return row
    (document,) = linked_documents(database, [key])
    there = document.text[row.start : row.end]
    if located(row, document) != (row.start, row.end):
        raise DenotaError(
            f"No correction was taken. Row {row.number}: {row.start}–{row.end} of {row.document} is {there!r:.80}"
            f"{f', and not {row.name!r}' if row.name else ''}. Offsets count characters from 0, and the end is excluded."
        )
    return row if text_key(row.name) == text_key(there) else replace(row, name=" ".join(there.split()))


def _obey(database: Database, linker: Linker, before: Corrections, changed: list[Correction]) -> Change:
    writer = Writer(database, linker, Linking.of(database).stamp())
    after = writer.corrections
    # A row may lead to an id that a changed one leads on from.
    led = [row for row in after.rows if row.target and after.answer(row) != before.answer(row)]
    rows = [*changed, *led]
    documents = {key for row in rows for key in _documents_of(database, row)}
    # What is said of an unknown holds for all its mentions, and a merge joins what was said of two.
    named = {name for row in rows for name in (row.name, row.target) if name}
    for cluster in filter(is_cluster, {each.now(name) for each in (before, after) for name in named}):
        if before.describing(cluster) != after.describing(cluster):
            documents.update(_documents_of(database, Correction(cluster)))
    counts = [writer.correct_again(key) for key in sorted(documents)]
    writer.settle()
    return Change(changed, sum(counts), sum(map(bool, counts)))


def _documents_of(database: Database, row: Correction) -> Iterator[int]:
    """Those that the row may bear on, as they are or as the linker left them."""
    if row.document is not None:
        yield from filter(None, [key_of(database, row.document)])
        return
    for entity in keys_called(database, row.name):
        yield from column(database, "SELECT document FROM appearances WHERE entity = ?", entity)
        yield from column(database, "SELECT document FROM uncorrected WHERE entity = ?", entity)
    folded = text_key(row.name)
    yield from column(database, "SELECT document FROM uncorrected WHERE folded = ?", folded)
    query = "SELECT DISTINCT document, text FROM appearances JOIN mentions USING (document, entity) WHERE entity = ?"
    spelt = text_key(as_name(row.name))
    for entity in column(database, "SELECT DISTINCT entity FROM names WHERE folded = ?", spelt):
        mentions = database.execute(query, (entity,)).fetchall()
        yield from (key for key, text in mentions if text_key(text) == folded)
    if is_sought(row):
        phrase = '"' + row.name.replace('"', '""').replace("\0", " ") + '"'
        yield from column(database, "SELECT rowid FROM texts WHERE text MATCH ?", phrase)
