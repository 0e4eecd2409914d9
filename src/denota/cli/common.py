"""Options and plumbing that several commands share."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from denota.support.progress import notes
from denota.support.safe import without_controls

Kb = Annotated[
    list[str] | None,
    typer.Option(
        "--kb",
        metavar="KB",
        help="A KB's folder, a list of entities (.csv, .xlsx, .jsonl), an installed KB's name, `gazetteer`, or "
        "`default`: the installed Wikipedia of the text's language, or else well-known names, over the gazetteer. "
        "Repeat it for layers, the first on top.",
    ),
]
Collection = Annotated[Path, typer.Argument(metavar="COLLECTION", help="Its file, such as news.db.")]
Lang = Annotated[
    str | None, typer.Option(metavar="en|pt|es", help="The language, where the input does not say.")
]
Preset = Annotated[
    str, typer.Option(metavar="default|santos|websail", help="Our linker, or a published one.")
]
Recognizer = Annotated[
    str | None,
    typer.Option(
        metavar="FILE|spacy:MODEL|hf:MODEL",
        help="A trained recogniser, spaCy's or a Hugging Face token classifier, in place of ours.",
    ),
]
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FIELD=HEADER,…",
        help="Which of a list's columns holds which field, as in name=Title,id=Ref. Usual headers need none.",
    ),
]
Jobs = Annotated[int, typer.Option(min=1, help="Worker processes.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")]
TacDocs = Annotated[Path | None, typer.Option(help="The folder of the source documents of TAC queries.")]
CorrectionsTable = Annotated[
    Path | None,
    typer.Option("--corrections", metavar="TABLE", help="Obey these rows of `name` and `entity`."),
]


def say(message: str) -> None:
    print(without_controls(message), file=sys.stderr)


class _Sayer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def showing_notes() -> Iterator[None]:
    level, handler = notes.level, _Sayer()
    notes.addHandler(handler)
    notes.setLevel(logging.INFO)
    try:
        yield
    finally:
        notes.removeHandler(handler)
        notes.setLevel(level)


def lists_among(kbs: list[str] | None) -> list[Path]:
    """The entity files that are given as KBs, which no output may replace."""
    return [path for each in kbs or () if (path := Path(each).expanduser()).is_file()]


def complain(message: str) -> None:
    say(f"denota: {message}")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing if count == 1 else re.sub('y$', 'ie', thing) + 's'}"


def name_unread_sheets(corrections: Path | None) -> None:
    if not (corrections and corrections.is_file()):  # A pipe can be read only once.
        return
    from denota.resolve.correct.table import unread_sheets

    if unread := unread_sheets(corrections):
        complain(unread)
