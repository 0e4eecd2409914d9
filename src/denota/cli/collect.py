"""`denota collect`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from denota.cli.common import Collection, Jobs, Kb, Lang, Recognizer, Scheduler, complain, counted, say
from denota.errors import UsageError

if TYPE_CHECKING:
    from denota.support.progress import Progress

_OUTCOMES = ("added", "replaced", "relinked", "removed", "unchanged", "superseded", "empty", "refused")
# In bytes. From here on, one process links the next documents while another stores the last.
_WORTH_A_PROCESS = 2_000_000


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
    remove: Annotated[list[str] | None, typer.Option(metavar="ID", help="Erase this document.")] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
) -> None:
    """Link documents into a collection: add the new, replace the changed and skip the rest.

    The collection remembers --kb, --near and --recognizer.
    """
    from denota.collection.collecting import BATCHES_IN_A_TRANSACTION, Collector
    from denota.collection.database import opened, own_files, value
    from denota.collection.linking import Linking
    from denota.collection.removing import erase, remove_documents
    from denota.collection.scans import StoredScans
    from denota.formats.read.containers.folders import input_files
    from denota.formats.read.paged.ocr import Ocr
    from denota.run.reading import read_each
    from denota.run.runner import Runner
    from denota.support.progress import lending, shown
    from denota.support.workers import cores
    from denota.text.languages import language_code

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
        to_link = [*paths, collection] if relink else paths
        size = sum(path.stat().st_size for path in to_link if path.is_file())
        ahead = BATCHES_IN_A_TRANSACTION if size > _WORTH_A_PROCESS and cores() > 1 else 0
        collector = Collector(database, linker, complain, Runner(jobs, scheduler, ahead=ahead))
        erase(database)  # what a removal that was stopped has left
        if remove:
            collector.counts["removed"], quoting = remove_documents(database, linker, remove)
            for number in quoting:
                complain(
                    f"correction {number} is for all documents, so it stays, with a name from what was removed."
                )
            erase(database)
        ocr = Ocr(lang, 1 if scheduler else jobs, shows_progress=True, memory=StoredScans(collection))
        is_seen = sys.stderr.isatty()
        with shown(is_slow=is_seen) as progress, lending(progress) if is_seen else nullcontext():
            collector.add(read_each(_in_progress(paths, progress), text_column, ocr))
            if relink:
                collector.relink(progress)
        done = ", ".join(f"{collector.counts[each]:,} {each}" for each in _OUTCOMES if collector.counts[each])
        total = value(database, "SELECT count(*) FROM documents")
        say(f"{collection} has {counted(total, 'document')}: {done or 'nothing was left to do'}.")
        if outdated := collector.outdated():
            complain(
                f"The KBs or the models have changed since {counted(outdated, 'document')} came. --relink links those again."
            )
    if collector.counts["refused"]:
        raise typer.Exit(1)


def _in_progress(paths: list[Path], progress: "Progress") -> Iterator[Path]:
    for number, path in enumerate(paths):
        progress.update("Collecting", number / len(paths))
        yield path
