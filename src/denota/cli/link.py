"""`denota link`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from denota.cli.common import (
    CorrectionsTable,
    Jobs,
    Kb,
    Lang,
    Preset,
    Recognizer,
    Scheduler,
    TacDocs,
    complain,
    lists_among,
    name_unread_sheets,
)
from denota.errors import UsageError

_FORMATS = (
    "jsonl, text, csv, tsv, xlsx, parquet, geojson, tei, conll, annotations, xml, html, tac, tac13 or neleval. "
    "Default: by the output's suffix."
)
Output = Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file.")]
Format = Annotated[str | None, typer.Option("--format", help=_FORMATS)]
_WIKIPEDIA_HINT = "To link more than the best-known people and organisations, install Wikipedia: {commands}"


def link(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Text, HTML, e-mail, Word, ODT, RTF, PDF, scans, TEI, subtitles, Markdown, JSON, JSON Lines or tables "
            "(CSV, Excel, ODS, Parquet); folders and ZIP files of them; or - for standard input.",
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Link this text.")] = None,
    kbs: Kb = None,
    lang: Lang = None,
    out: Output = None,
    format_name: Format = None,
    top_k: Annotated[int, typer.Option(min=0, help="List this many of each name's best candidates.")] = 0,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each answer was given.")] = False,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Turn less certain links into NILs.")
    ] = 0.0,
    near: Annotated[
        str | None, typer.Option(metavar="PLACE|LAT,LON", help="Where the text comes from.")
    ] = None,
    corrections: CorrectionsTable = None,
    text_column: Annotated[
        str | None,
        typer.Option(
            help="The column of a table that has the text. Default: the only one that can be meant."
        ),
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
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Fail if a stopped run to -o cannot go on, rather than start again."),
    ] = False,
) -> None:
    """Find the names in text, and link them to a KB."""
    from denota.formats.write.files import check_outputs
    from denota.formats.write.formats import VIEW_CANDIDATES, choose_format
    from denota.kb.catalog.naming import addresses
    from denota.run.batches import LinkerOptions
    from denota.run.job import Job, run

    if not files and text is None and sys.stdin.isatty():
        raise UsageError("Nothing to link. Give a file, or --text, or pipe text in.")
    format_name = choose_format(format_name, out, terminal=out is None and sys.stdout.isatty())
    if format_name == "html":
        top_k, explain = top_k or VIEW_CANDIDATES, True
    check_outputs([out, new_entities, summary], lists_among(kbs))
    name_unread_sheets(corrections)
    options = LinkerOptions.of(
        kb=tuple(each.portable for each in addresses(kbs)) if scheduler else kbs and tuple(kbs),
        lang=lang,
        preset=preset,
        recognizer=recognizer,
        near=near,
        top_k=top_k,
        explain=explain,
        min_confidence=min_confidence,
        corrections=corrections and corrections.absolute(),
    )
    job = Job(
        options=options,
        files=files or ([Path("-")] if text is None else []),
        text=text,
        text_column=text_column,
        tac_docs=tac_docs,
        out=out,
        format_name=format_name,
        summary=summary,
        new_entities=new_entities,
        cluster=cluster,
        jobs=jobs,
        scheduler=scheduler,
        resume=resume,
    )
    failed, without_wikipedia = run(job, complain)
    if without_wikipedia and sys.stderr.isatty():
        commands = "; ".join(f"denota get {each}" for each in without_wikipedia)
        print(_WIKIPEDIA_HINT.format(commands=commands), file=sys.stderr)
    if failed:
        raise typer.Exit(1)
