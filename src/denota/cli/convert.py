"""`denota convert`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from denota.cli.link import Format, Output
from denota.errors import UsageError


def convert(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LINKED.jsonl]...", help="What `link` wrote, or - for standard input."),
    ] = None,
    out: Output = None,
    format_name: Format = None,
    kbs: Annotated[
        list[str] | None,
        typer.Option(
            "--kb", metavar="KB", help="As for `link`. Only html reads it, to describe the entities."
        ),
    ] = None,
) -> None:
    """Write linked documents in another format, without linking again."""
    from denota.formats.write.formats import choose_format
    from denota.run import conversion

    if not files and sys.stdin.isatty():
        raise UsageError("Nothing to convert. Give a .jsonl file that `denota link` wrote, or pipe one in.")
    format_name = choose_format(format_name, out, terminal=out is None and sys.stdout.isatty())
    conversion.convert(files or [Path("-")], out, format_name, kbs)
