"""`denota collect` and `denota correct`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from denota.cli.common import Collection, Kb, Lang, Recognizer, complain
from denota.errors import DenotaError, UsageError

if TYPE_CHECKING:
    from denota.collection.correcting import Change
    from denota.support.progress import Progress

_OUTCOMES = ("added", "replaced", "relinked", "removed", "unchanged", "empty", "refused")
_ROWS_NAMED = 10


def collect(
    collection: Collection,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Whatever `link` reads.")
    ] = None,
    kbs: Kb = None,
    lang: Lang = None,
    text_column: Annotated[str | None, typer.Option(help="The column of a table that has the text.")] = None,
    near: Annotated[
        str | None, typer.Option(metavar="PLACE|LAT,LON", help="Where the texts come from.")
    ] = None,
    recognizer: Recognizer = None,
    relink: Annotated[
        bool, typer.Option("--relink", help="Link again what was linked with other or older KBs.")
    ] = False,
    remove: Annotated[list[str] | None, typer.Option(metavar="ID", help="Take this document out.")] = None,
    jobs: Annotated[int, typer.Option(min=1, help="Worker processes.")] = 1,
) -> None:
    """Link documents into a collection: add the new, replace the changed and skip the rest.

    The collection remembers --kb, --near and --recognizer.
    """
    from denota.collection.collecting import Collector
    from denota.collection.database import opened, own_files, value
    from denota.collection.linking import Linking
    from denota.languages import language_code
    from denota.read.folders import input_files
    from denota.run.reading import read_each
    from denota.support.progress import shown

    if not (files or relink or remove):
        raise UsageError(
            "Nothing to collect. Give the collection and then the files: denota collect news.db FILE"
        )
    lang, own = lang and language_code(lang), own_files(collection)
    paths = [path for path in input_files(files or [], [], complain, own) if path.resolve() not in own]
    # A wrong KB is reported before any file is made.
    linker = None if collection.exists() else Linking().changed(kbs, recognizer, near).linker()
    with opened(collection, create=bool(files)) as database:
        had = Linking.of(database)
        linking = had.changed(kbs, recognizer, near)
        if linking != had and not relink and value(database, "SELECT 1 FROM documents"):
            raise UsageError(
                f"{collection} is linked with {had}. Leave those options out, or add --relink to change them."
            )
        linker = linker or linking.linker()
        linking.save(database)
        collector = Collector(database, linker, complain, jobs)
        with shown(is_slow=sys.stderr.isatty()) as progress:
            collector.remove(remove or ())
            collector.add(read_each(_in_progress(paths, progress), text_column, lang))
            if relink:
                collector.relink(progress)
        done = ", ".join(f"{collector.counts[each]:,} {each}" for each in _OUTCOMES if collector.counts[each])
        total = value(database, "SELECT count(*) FROM documents")
        print(
            f"{collection} has {_some(total, 'document')}: {done or 'nothing was left to do'}.",
            file=sys.stderr,
        )
        if outdated := collector.outdated():
            complain(
                f"The KBs or the models have changed since {_some(outdated, 'document')} came. --relink links those again."
            )
    if collector.counts["refused"]:
        raise typer.Exit(1)


def _in_progress(paths: list[Path], progress: "Progress") -> Iterator[Path]:
    for number, path in enumerate(paths):
        progress.update("Collecting", number / len(paths))
        yield path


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
        bool, typer.Option("--list", help="Print the corrections, with their numbers.")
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
    from functools import cache

    from denota.collection import exports
    from denota.collection.correcting import add_corrections, undo_corrections
    from denota.collection.database import opened, own_files, reading
    from denota.collection.linking import Linking
    from denota.write.files import check_outputs
    from denota.write.formats import RECORD_FORMATS, format_of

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
            _report(undo_corrections(database, linker(), undo), "Undid")
        if table:
            _report(add_corrections(database, linker(), table), "Stored")
        with reading(database):
            for destination in [None] * listed + [export] * bool(export):
                exports.write_corrections(database, destination)
            if labels:
                print(
                    f"{labels} has {_some(exports.write_labels(database, linker(), labels), 'label')}.",
                    file=sys.stderr,
                )
            if entities:
                print(
                    f"{entities} has {_some(exports.write_named_unknowns(database, entities), 'named unknown')}.",
                    file=sys.stderr,
                )


def _report(change: "Change", verb: str) -> None:
    numbers = [row.number for row in change.corrections]
    which = (
        f" ({numbers[0]}{f' to {numbers[-1]}' * (len(numbers) > 1)})" if numbers and verb == "Stored" else ""
    )
    print(
        f"{verb} {_some(len(numbers), 'correction')}{which}, which changed {_some(change.mentions, 'mention')} "
        f"in {_some(change.documents, 'document')}.",
        file=sys.stderr,
    )
    for row in change.waiting[:_ROWS_NAMED]:
        lacking = (
            f"no document has the id {row.document!r}" if row.document else f"no document names {row.name!r}"
        )
        complain(f"row {row.number}: {lacking} yet. The row is kept for later batches.")
    if len(change.waiting) > _ROWS_NAMED:
        complain(f"the same goes for {_some(len(change.waiting) - _ROWS_NAMED, 'more row')}.")


def _some(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
