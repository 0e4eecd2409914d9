"""`denota link`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from denota.cli.common import Kb, Lang, Preset, Recognizer, check_outputs, complain, output
from denota.errors import UsageError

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
    format_name: Annotated[
        str | None, typer.Option("--format", help="jsonl, geojson or text. Default: by the output's suffix.")
    ] = None,
    preset: Preset = "default",
    recognizer: Recognizer = None,
    jobs: Annotated[int, typer.Option(min=1, help="Worker processes.")] = 1,
    top_k: Annotated[int, typer.Option(min=0, help="List this many of each name's best candidates.")] = 0,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each answer was given.")] = False,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Turn less certain links into NILs.")
    ] = 0.0,
    near: Annotated[
        str | None, typer.Option(metavar="PLACE|LAT,LON", help="Where the text comes from.")
    ] = None,
) -> None:
    """Find the names in text, and link them to a KB."""
    import tempfile
    from itertools import chain

    from denota import bulk
    from denota.formats.inputs import given_text, input_files, read_inputs
    from denota.formats.outputs import choose_format, writer
    from denota.link.cluster import Clusterer
    from denota.parallel import workers

    if not files and text is None and sys.stdin.isatty():
        raise UsageError("Nothing to link. Give a file, or --text, or pipe text in.")
    paths = input_files(files or ([Path("-")] if text is None else []))
    check_outputs([out], paths)
    on_terminal = out is None and sys.stdout.isatty()
    write = writer(choose_format(format_name, out, terminal=on_terminal))
    chosen = {
        "kb": kb,
        "lang": lang,
        "preset": preset,
        "recognizer": recognizer,
        "top_k": top_k,
        "explain": explain,
        "min_confidence": min_confidence,
        "near": near,
    }
    options = tuple(chosen.items())
    bulk.linker_for(options)
    refused = []

    def refuse(message: str) -> None:
        refused.append(message)
        complain(message)

    inputs = chain([] if text is None else [given_text(text)], read_inputs(paths))
    with workers(jobs) as pool, tempfile.TemporaryFile() as spool, output(out) as stream:
        write(bulk.clustered(bulk.link_lines(inputs, options, pool), spool, Clusterer(), refuse), stream)
    if on_terminal and kb is None:
        print(_WIKIPEDIA_HINT.format(lang=lang or "en"), file=sys.stderr)
    if refused:
        raise typer.Exit(1)
