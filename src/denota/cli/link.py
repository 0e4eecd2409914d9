"""`denota link`."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from denota.cli.common import (
    Kb,
    Lang,
    Preset,
    Recognizer,
    Scheduler,
    TacDocs,
    check_outputs,
    complain,
    output,
)
from denota.errors import UsageError

if TYPE_CHECKING:
    from denota.documents import LinkedDocument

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
    kb: Kb = None,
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
        Path | None, typer.Option(help="Write the NIL clusters as an entity file.")
    ] = None,
    summary: Annotated[
        Path | None, typer.Option(help="Write each entity's counts of mentions and documents.")
    ] = None,
    preset: Preset = "default",
    recognizer: Recognizer = None,
    jobs: Annotated[int, typer.Option(min=1, help="Worker processes.")] = 1,
    scheduler: Scheduler = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with a run to -o that was stopped.")
    ] = False,
) -> None:
    """Find the names in text, and link them to a KB."""
    from denota import bulk
    from denota.formats.inputs import given_text, input_files, read_inputs
    from denota.formats.outputs import VIEW_CANDIDATES, choose_format, writer
    from denota.formats.tally import Tallies
    from denota.parallel import workers
    from denota.spool import spool_beside, temporary_spool

    if not files and text is None and sys.stdin.isatty():
        raise UsageError("Nothing to link. Give a file, or --text, or pipe text in.")
    paths = input_files(files or ([Path("-")] if text is None else []))
    check_outputs([out, new_entities, summary], paths)
    resumable = (
        out is not None and (out.is_file() or not out.exists()) and all(path.is_file() for path in paths)
    )
    if resume and not resumable:
        raise UsageError("--resume needs files as input, and -o with a file.")
    on_terminal = out is None and sys.stdout.isatty()
    format_name = choose_format(format_name, out, terminal=on_terminal)
    if format_name == "html":
        top_k, explain = top_k or VIEW_CANDIDATES, True
    options = bulk.linker_options(
        kb=kb and kb.expanduser().absolute() if scheduler else kb,
        lang=lang,
        preset=preset,
        recognizer=recognizer,
        near=near,
        top_k=top_k,
        explain=explain,
        min_confidence=min_confidence,
    )
    linker = bulk.linker_for(options)
    refusals, tallies = _Refusals(), Tallies()

    with ExitStack() as stack:
        pool = stack.enter_context(workers(jobs, scheduler))
        if out and resumable:
            identity = bulk.identity(linker, options, paths, [text, text_column, tac_docs])
            spool = stack.enter_context(spool_beside(out, identity, resume=resume))
        else:
            spool = stack.enter_context(temporary_spool())
        if spool.done:
            complain(f"resuming after {spool.done:,} documents.")
        inputs = chain([] if text is None else [given_text(text)], read_inputs(paths, text_column, tac_docs))
        lines = bulk.link_lines(islice(inputs, spool.done, None), options, pool)
        lines = spool.extended(lines) if cluster or resumable else lines
        method = linker.model.settings.clustering
        documents: Iterable[LinkedDocument]
        documents = (
            bulk.clustered(lines, spool, method, refusals)
            if cluster
            else bulk.streamed(lines, method, refusals)
        )
        documents = tallies.counting(documents) if summary or new_entities else documents
        documents = map(linker.with_entities, documents) if format_name == "html" else documents
        first = next(documents := iter(documents), None)
        if first is None and refusals.count:
            stack.close()  # with nothing linked, a good output file is worth more than an empty one
            raise typer.Exit(1)
        with output(out) as stream:
            writer(format_name)(chain([first] if first else [], documents), stream)
        if summary:
            with output(summary) as stream:
                tallies.write_summary(summary, stream)
        if new_entities:
            with output(new_entities) as stream:
                tallies.write_new_entities(new_entities, stream, linker.kb)
    if on_terminal and kb is None and format_name == "text":
        print(_WIKIPEDIA_HINT.format(lang=first.lang if first else "en"), file=sys.stderr)
    if refusals.count:
        raise typer.Exit(1)


class _Refusals:
    count = 0

    def __call__(self, message: str) -> None:
        self.count += 1
        complain(message)
