"""The `denota` command. Each subcommand imports what it needs only when it runs."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from denota.cli import (
    build,
    collect,
    convert,
    correct,
    edit,
    evaluate,
    get,
    info,
    link,
    match,
    report,
    serve,
    train,
)
from denota.cli.common import complain, showing_notes
from denota.errors import DenotaError, UsageError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    link.link,
    collect.collect,
    correct.correct,
    report.report,
    match.match,
    convert.convert,
    get.get,
    get.pack,
    build.build,
    build.migrate,
    edit.add,
    edit.remove,
    edit.undo,
    edit.export,
    info.info,
    evaluate.evaluate,
    serve.serve,
):
    app.command()(command)
app.add_typer(train.app, name="train")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"denota {version('denota')}")
        raise typer.Exit


@app.callback()
def denota(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the people, organisations and places in English, Portuguese or Spanish text, and link them.

    Try: denota link --text "She drove from Dallas to Paris, Texas."
    """


def main() -> None:
    # Nothing here uses BLAS, whose idle threads would cost every process time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The caches of words and names hold many small objects, which the collector would walk again and again.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that lacks a name's letters
    try:
        with showing_notes():
            app(prog_name="denota")
    except DenotaError as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
        sys.exit(1)
