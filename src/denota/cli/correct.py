"""`denota correct`."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from denota.cli.common import Collection, complain, counted, name_unread_sheets, say
from denota.errors import DenotaError, UsageError

if TYPE_CHECKING:
    from denota.collection.correcting import Change

_ROWS_NAMED = 10


def correct(
    collection: Collection,
    table: Annotated[
        Path | None,
        typer.Argument(metavar="[TABLE]", help="Rows of `name` and `entity`, in CSV, Excel, ODS or Parquet."),
    ] = None,
    undo: Annotated[
        list[int] | None, typer.Option(metavar="NUMBER", help="Take this correction back.")
    ] = None,
    listed: Annotated[
        bool, typer.Option("--list", help="Print what each correction did, with its number.")
    ] = False,
    export: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Write them as a table, for `link --corrections`.")
    ] = None,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE.jsonl", help="Write the confirmed answers, for `train linker`."),
    ] = None,
    entities: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="Write the named unknowns, for `add`. One that exists is kept."),
    ] = None,
) -> None:
    """Correct a collection's answers, now and in every later batch."""
    from denota.collection import exports
    from denota.collection.correcting import add_corrections, undo_corrections
    from denota.collection.database import opened, own_files, reading
    from denota.collection.linking import Linking
    from denota.formats.write.files import check_outputs
    from denota.formats.write.formats import RECORD_FORMATS, format_of

    if not (table or undo or listed or export or labels or entities):
        raise UsageError("Give a table of corrections, or an option such as --list or --undo.")
    check_outputs([export, labels, entities], [table, *own_files(collection)])
    for path, formats in (export, RECORD_FORMATS), (entities, RECORD_FORMATS), (labels, ["jsonl"]):
        if path:
            format_of(path, formats)
    if entities and entities.is_file() and entities.stat().st_size:
        raise DenotaError(f"{entities} exists, and you may have edited it. Delete it, or name another file.")
    with opened(collection) as database:
        linker = cache(Linking.of(database).linker)
        if undo:
            change = undo_corrections(database, linker(), undo)
            say(f"Undid {counted(len(change.numbers), 'correction')}, {_effect(change)}.")
        if table:
            name_unread_sheets(table)
            _report_stored(add_corrections(database, linker(), table))
        with reading(database):
            if listed:
                exports.print_corrections(database)
            if export:
                exports.write_corrections(database, export)
            if labels:
                count = exports.write_labels(database, linker(), labels)
                say(f"{labels} has {counted(count, 'label')}.")
            if entities:
                count = exports.write_named_unknowns(database, entities)
                say(f"{entities} has {counted(count, 'named unknown')}.")


def _effect(change: "Change") -> str:
    return f"which changed {counted(change.mentions, 'mention')} in {counted(change.documents, 'document')}"


def _report_stored(change: "Change") -> None:
    numbers = change.numbers
    which = f" ({numbers[0]}{f' to {numbers[-1]}' * (len(numbers) > 1)})" if numbers else ""
    say(f"Stored {counted(len(numbers), 'correction')}{which}, {_effect(change)}.")
    for row in change.waiting[:_ROWS_NAMED]:
        lacking = (
            f"no document has the id {row.document!r}" if row.document else f"no document names {row.name!r}"
        )
        complain(f"row {row.number}: {lacking} yet. The row is kept for later batches.")
    if len(change.waiting) > _ROWS_NAMED:
        complain(f"the same goes for {counted(len(change.waiting) - _ROWS_NAMED, 'more row')}.")
