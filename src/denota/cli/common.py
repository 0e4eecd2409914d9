"""Options and plumbing that several commands share."""

import gzip
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer

from denota.errors import DenotaError, UsageError
from denota.files import replacing

Kb = Annotated[Path | None, typer.Option(help="A KB folder. Default: the built-in world gazetteer.")]
Lang = Annotated[
    str | None, typer.Option(metavar="en|pt|es", help="The language, where the input does not say.")
]
Preset = Annotated[
    str, typer.Option(metavar="default|santos|websail", help="Our linker, or a published one.")
]
Recognizer = Annotated[
    str | None,
    typer.Option(metavar="FILE|spacy:MODEL", help="A trained recogniser, or spaCy's, in place of ours."),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")]
TacDocs = Annotated[Path | None, typer.Option(help="The folder of the source documents of TAC queries.")]


def complain(message: str) -> None:
    # A message may quote a user's file, whose control characters must not reach the terminal.
    print("denota:", re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "�", message), file=sys.stderr)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Before any work is done."""
    wanted = [path for path in outputs if path]
    if len({path.resolve() for path in wanted}) < len(wanted):
        raise UsageError("Two outputs have the same file. Give each its own.")
    for path in wanted:
        if path.is_dir() or not path.parent.is_dir():
            raise DenotaError(f"Cannot write {path}: it must be a file in a folder that exists.")
        if path.is_file() and any(other.is_file() and path.samefile(other) for other in inputs):
            raise UsageError(f"{path} is also an input, and would be overwritten. Choose another output.")


@contextmanager
def output(path: Path | None, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Standard output, or a file that appears only when it is complete."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
        yield sys.stdout
        sys.stdout.flush()
    elif path.exists() and not path.is_file():  # /dev/null, or a pipe
        with path.open("w", encoding=encoding, errors="replace", newline="") as device:
            yield device
    else:
        opener = gzip.open if path.suffix == ".gz" else open
        with (
            replacing(path.resolve()) as temporary,
            opener(temporary, "wt", encoding=encoding, errors="replace", newline="") as file,
        ):
            yield file
