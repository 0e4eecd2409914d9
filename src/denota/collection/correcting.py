"""Add corrections to a collection, and undo them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from math import inf
from operator import attrgetter
from typing import Any

from denota.collection.affected import affected, documents_of
from denota.collection.database import Database, value
from denota.collection.documents import key_of, linked_documents
from denota.collection.entities import key_with_id, keys_called
from denota.collection.linking import Linking
from denota.collection.mentions import rows_of
from denota.collection.stored_corrections import add_decision, delete_decisions, stored_corrections
from denota.collection.unknown_names import types_in, unknown_names
from denota.collection.writer import Writer, changing
from denota.errors import DenotaError
from denota.linker import Linker
from denota.resolve.cluster.ids import cluster_id
from denota.resolve.correct.row import NIL, Correction, is_cluster
from denota.resolve.correct.rules import Corrections, text_key
from denota.resolve.correct.spans import located
from denota.resolve.correct.table import Given, read_corrections

Decision = tuple[Correction, ...]
"""The rows of one correction."""


@dataclass(frozen=True)
class Change:
    numbers: list[int]  # of the corrections that were added or undone
    mentions: int  # changed, added or dropped
    documents: int
    # The given rows that nothing in the collection fits yet, with their numbers in their table.
    waiting: Sequence[Correction] = ()


def add_corrections(database: Database, linker: Linker, given: Given) -> Change:
    """A table's rows, all or none. One that already holds is not stored twice."""
    rows = _read(database, linker, given)
    with changing(database, linker, stamp := Linking.of(database).stamp()):
        before = stored_corrections(database)
        made = {row.target for row in rows}
        waiting = [row for row in rows if row.name not in made and not any(documents_of(database, row))]
        change = _add(database, linker, stamp, before, list(_said_anew(_as_decisions(rows), before)))
    return replace(change, waiting=waiting)


def decide(database: Database, linker: Linker, places: Sequence[Mapping[str, Any]]) -> Change:
    """One answer, for one place or several. It is one correction, and holds whatever was decided before."""
    rows = _read(database, linker, places)
    if len({replace(row, name="", document=None, start=None, end=None) for row in rows}) != 1:
        raise DenotaError("A decision needs one answer, and at least one place where that holds.")
    with changing(database, linker, stamp := Linking.of(database).stamp()):
        last = value(database, "SELECT seq FROM sqlite_sequence WHERE name = 'corrections'")
        new_id = cluster_id(ascii([rows[0].subject, last])) if rows[0].entity == NIL else None
        every = rows[0].every or ("entity" if is_cluster(rows[0].name) else "name")
        decision = tuple(replace(row, every=every, new_id=new_id) for row in rows)
        return _add(database, linker, stamp, stored_corrections(database), [decision])


def undo_corrections(database: Database, linker: Linker, numbers: Collection[int]) -> Change:
    with changing(database, linker, stamp := Linking.of(database).stamp()):
        before = stored_corrections(database)
        if lacking := sorted({*numbers} - before.numbered.keys()):
            raise DenotaError(
                f"There is no correction {lacking[0]}, so none was undone. It may be undone already."
            )
        delete_decisions(database, numbers)
        return _obey(database, linker, stamp, before, sorted({*numbers}))


def _read(database: Database, linker: Linker, given: Given) -> list[Correction]:
    def has_entity(entity_id: str) -> bool:
        return bool(keys_called(database, entity_id) or linker.answer_for(entity_id))

    return [_checked(database, row) for row in read_corrections(given, has_entity)]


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


def _as_decisions(rows: Sequence[Correction]) -> list[Decision]:
    number = attrgetter("number")
    return [tuple(own) for _, own in groupby(sorted(rows, key=number), number)]


def _said_anew(given: list[Decision], before: Corrections) -> Iterator[Decision]:
    """A table is often run again. A row that is stored counts anew only if something has been said against it since."""
    given = list(dict.fromkeys(reversed(given)))[::-1]  # A repeated one counts where it stands last.
    numbers: dict[Decision, float] = {each: each[0].number for each in _as_decisions(before.rows)}
    last_word: dict[tuple[str, str | None], float] = {}  # on each name or id, in each document or in all

    def note(decision: Decision, number: float) -> None:
        for row in decision:
            topic = text_key(row.name), row.document
            last_word[topic] = max(last_word.get(topic, 0), number)

    for decision in numbers.keys() - given:
        note(decision, numbers[decision])
    for decision in given:
        topics = (
            (text_key(name), document)
            for row in decision
            for name in filter(None, (row.name, row.target))
            for document in (row.document, None)
        )
        if decision not in numbers or any(last_word.get(each, 0) > numbers[decision] for each in topics):
            numbers[decision] = inf
            yield decision
        note(decision, numbers[decision])


def _add(database: Database, linker: Linker, stamp: str, before: Corrections, new: list[Decision]) -> Change:
    types_in_kb, numbers = cache(partial(types_in, linker)), []
    for first, *others in new:
        if first.not_same_as and before.now(first.name) == before.now(first.not_same_as):
            raise DenotaError(
                f"No correction was taken. {first.name} and {first.not_same_as} are one. Undo their merge instead."
            )
        first = replace(
            first, unknown_names=first.unknown_names or unknown_names(database, first, types_in_kb)
        )
        numbers.append(add_decision(database, [first, *others], _answer_so_far(database, [first, *others])))
    return _obey(database, linker, stamp, before, numbers)


def _answer_so_far(database: Database, rows: Sequence[Correction]) -> str | None:
    """The id that its name has, at its first span or else most often."""
    row = next((each for each in rows if each.start is not None), rows[0])
    if row.every == "entity":
        return None
    if row.document is None:
        query = "SELECT entity FROM names WHERE folded = ? GROUP BY entity ORDER BY sum(mentions) DESC"
        key = value(database, query, text_key(row.name))
    else:
        there = (
            each
            for each in rows_of(database, key_of(database, row.document) or 0)
            if row.start in (None, each.start)
        )
        key = next((each.entity for each in there if text_key(each.text) == text_key(row.name)), None)
    entity_id: str | None = value(database, "SELECT id FROM entities WHERE key = ?", key)
    return entity_id


def _obey(database: Database, linker: Linker, stamp: str, before: Corrections, numbers: list[int]) -> Change:
    writer, wanted = Writer(database, linker, stamp), set(numbers)
    after = writer.corrections
    changed = [row for row in (*before.rows, *after.rows) if row.number in wanted]
    counts = [writer.correct_again(key) for key in sorted(affected(database, before, after, changed))]
    writer.settle()
    if any(row.not_same_as for row in changed):
        _dismiss_suggestions(database, after)
    return Change(numbers, sum(counts), sum(map(bool, counts)))


def _dismiss_suggestions(database: Database, corrections: Corrections) -> None:
    pairs = ((row.name, row.not_same_as) for row in corrections.rows if row.not_same_as)
    database.execute("UPDATE suggestions SET dismissed = 0 WHERE dismissed")
    database.executemany(
        "UPDATE suggestions SET dismissed = 1 WHERE (one, other) = (min(?1, ?2), max(?1, ?2))",
        [[key_with_id(database, each) for each in pair] for pair in pairs],
    )
