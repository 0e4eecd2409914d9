"""`denota link`."""

import filecmp
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from denota.cli.common import Kb, Lang, Preset, Recognizer, Scheduler, TacDocs, complain, one_kb
from denota.errors import UsageError
from denota.support.files import unused_name
from denota.write.files import check_outputs, output

if TYPE_CHECKING:
    from denota.documents import LinkedDocument
    from denota.read.inputs import Inputs

_FORMATS = (
    "jsonl, text, csv, tsv, geojson, xml, html, tac, tac13 or neleval. Default: by the output's suffix."
)
_WIKIPEDIA_HINT = (
    "The built-in KB has only places. For people and organisations: denota build {lang}wiki -o kb"
)


def link(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...", help="Text files, .jsonl files, folders of them, or - for standard input."
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Link this text.")] = None,
    kbs: Kb = None,
    lang: Lang = None,
    out: Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")] = None,
    format_name: Annotated[str | None, typer.Option("--format", help=_FORMATS)] = None,
    top_k: Annotated[int, typer.Option(min=0, help="List this many of each name's best candidates.")] = 0,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each answer was given.")] = False,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Turn less certain links into NILs.")
    ] = 0.0,
    near: Annotated[
        str | None, typer.Option(metavar="PLACE|LAT,LON", help="Where the text comes from.")
    ] = None,
    text_column: Annotated[
        str | None, typer.Option(help="Read CSV files, with the text in this column.")
    ] = None,
    tac_docs: TacDocs = None,
    cluster: Annotated[
        bool, typer.Option(help="Cluster NILs across documents. Without, each is written at once.")
    ] = True,
    new_entities: Annotated[
        Path | None, typer.Option(help="Write the NIL clusters as an entity file. One that exists is kept.")
    ] = None,
    summary: Annotated[
        Path | None, typer.Option(help="Write each entity's counts of mentions and documents.")
    ] = None,
    preset: Preset = "default",
    recognizer: Recognizer = None,
    jobs: Annotated[int, typer.Option(min=1, help="Worker processes.")] = 1,
    scheduler: Scheduler = None,
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Fail if a stopped run to -o cannot go on, rather than start again."),
    ] = False,
) -> None:
    """Find the names in text, and link them to a KB."""
    from denota.read.folders import files_in, input_files
    from denota.read.inputs import Inputs, given_text
    from denota.run import batches as bulk
    from denota.run.spool import spool_beside, temporary_spool
    from denota.support.workers import workers
    from denota.write.formats import RECORD_FORMATS, VIEW_CANDIDATES, choose_format, format_of, writer
    from denota.write.tally import Tallies

    if not files and text is None and sys.stdin.isatty():
        raise UsageError("Nothing to link. Give a file, or --text, or pipe text in.")
    kb = one_kb(kbs)
    on_terminal = out is None and sys.stdout.isatty()
    format_name = choose_format(format_name, out, terminal=on_terminal)
    formats = {path: format_of(path, RECORD_FORMATS) for path in (summary, new_entities) if path}
    named = files or ([Path("-")] if text is None else [])
    paths = input_files(named, filter(None, [out, *formats]), complain)
    also_read = files_in(tac_docs) if tac_docs and tac_docs.is_dir() else []
    also_read += [Path(recognizer)] if recognizer else []
    check_outputs([out, new_entities, summary], [*paths, *also_read])
    resumable = (
        out is not None and (out.is_file() or not out.exists()) and all(path.is_file() for path in paths)
    )
    if resume and not resumable:
        raise UsageError("--resume needs files as input, and -o with a file.")
    if format_name == "html":
        top_k, explain = top_k or VIEW_CANDIDATES, True
    recipe = bulk.Recipe.of(
        kb=kb and kb.expanduser().absolute() if scheduler else kb,
        lang=lang,
        preset=preset,
        recognizer=recognizer,
        near=near,
        top_k=top_k,
        explain=explain,
        min_confidence=min_confidence,
    )
    linker = bulk.linker_for(recipe)
    inputs, tallies = Inputs(paths, text_column, tac_docs), Tallies()
    run = _Run(inputs, named)

    with ExitStack() as stack:
        pool = stack.enter_context(workers(jobs, scheduler))
        if out and resumable:
            identity = bulk.identity(linker, recipe, [*paths, *also_read], [text, text_column])
            spool = stack.enter_context(spool_beside(out, identity, complain, insist=resume))
        else:
            spool = stack.enter_context(temporary_spool())
        pending = chain([] if text is None else [given_text(text)], inputs)
        lines = bulk.link_lines(islice(pending, spool.done, None), recipe, pool)
        lines = spool.extended(lines) if cluster or resumable else lines
        method = linker.model.settings.clustering
        documents: Iterable[LinkedDocument]
        documents = (
            bulk.clustered(lines, spool, method, run.report)
            if cluster
            else bulk.streamed(lines, method, run.report)
        )
        documents = tallies.counting(documents) if formats else documents
        documents = map(linker.with_entities, documents) if format_name == "html" else documents
        first = next(documents := iter(documents), None)
        run.linked_nothing = first is None or not (paths or (text or "").strip())
        if first or not run.failed:
            with output(out, format_name, partial(run.unless_short, out) if out else None) as stream:
                writer(format_name)(chain([first] if first else [], documents), stream)
            if summary:
                with output(summary, formats[summary], partial(run.unless_short, summary)) as stream:
                    tallies.write_summary(formats[summary], stream)
            if path := new_entities:
                with output(path, formats[path], partial(run.unless_there, path)) as stream:
                    tallies.write_new_entities(formats[path], stream, linker.kb)
    if on_terminal and kb is None and format_name == "text" and first:
        print(_WIKIPEDIA_HINT.format(lang=first.lang), file=sys.stderr)
    if run.failed:
        raise typer.Exit(1)


class _Run:
    """What went wrong in a run, and so where each of its finished files should go."""

    def __init__(self, inputs: "Inputs", named: list[Path]) -> None:
        self._inputs, self._named = inputs, named
        self.failed = self.linked_nothing = False

    def report(self, message: str) -> None:
        self.failed = True
        complain(message)

    def _shortfall(self) -> str | None:
        if self._inputs.unfinished:
            return f"{self._inputs.unfinished[0]} could not be read to its end"
        # One blank page among a folder's many is no sign of trouble.
        empty = [
            path
            for path in self._inputs.empty
            if path in self._named or self._inputs.empty == self._inputs.files
        ]
        if empty or self.linked_nothing:
            return f"{empty[0] if empty else 'the input'} held nothing"
        return None

    def unless_short(self, path: Path, finished: Path) -> Path:
        cause = self._shortfall()
        return self._beside(path, finished, "partial", cause) if cause else path.resolve()

    def unless_there(self, path: Path, finished: Path) -> Path:
        return self._beside(path, finished, "new", "you may have edited it")

    def _beside(self, path: Path, finished: Path, label: str, cause: str) -> Path:
        if not path.exists() or not path.stat().st_size or filecmp.cmp(path, finished, shallow=False):
            return path.resolve()
        other = unused_name(path, label)
        self.report(f"{path} is kept as it was: {cause}. This run's result is in {other}.")
        return other
