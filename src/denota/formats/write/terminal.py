"""Linked documents for a person at a terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from denota.documents import LinkedDocument, Mention
from denota.kb.schema import with_areas
from denota.support.safe import web_url, without_controls

COLOURS = {"PER": "magenta", "ORG": "blue", "LOC": "green", "MISC": "yellow"}


def printable(text: str, style: str = "") -> Text:
    return Text(without_controls(text), style)


def write_terminal(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    console = Console(file=out, highlight=False)
    for document in documents:
        console.rule(printable(f"{document.id} · {document.lang}", "dim"), style="dim", align="left")
        text = printable(document.text.rstrip())
        for mention in document.mentions:
            emphasis = "italic underline" if mention.entity is None else "bold"
            text.stylize(f"{emphasis} {COLOURS[mention.type]}", mention.start, mention.end)
        console.print(
            text, "", _table(document.mentions) if document.mentions else "No names found.", "", sep="\n"
        )


def _empty_table() -> Table:
    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")


def _table(mentions: tuple[Mention, ...]) -> Table:
    table = _empty_table()
    for header in "name", "type", "entity":
        table.add_column(header, overflow="fold")
    table.add_column("confidence", justify="right")
    counts = Counter((each.text, each.entity, each.cluster) for each in mentions)
    for mention in mentions:
        if count := counts.pop((mention.text, mention.entity, mention.cluster), 0):
            name = printable(" ".join(mention.text.split())) + Text(f" ×{count}" if count > 1 else "", "dim")
            table.add_row(
                name, Text(mention.type, COLOURS[mention.type]), _answer(mention), f"{mention.confidence:.2f}"
            )
    return table


def _answer(mention: Mention) -> Text:
    answer = Text()
    if mention.entity is None:
        answer += printable(f"{mention.name}, " if mention.name else "", "bold")
        cluster = f" ({mention.cluster})" if mention.cluster else ""
        answer += printable(f"not in the KB{cluster}", "dim italic")
    else:
        is_title = mention.entity.startswith(mention.name or "")
        answer += printable(mention.entity if is_title else mention.name or "", "bold")
        if url := web_url(mention.url):
            answer.stylize(f"link {url}")
        name = mention.name or ""
        answer += printable(with_areas(name, mention.region, mention.country).removeprefix(name))
        answer += printable("" if is_title else f"  {mention.entity}", "dim")
    for candidate in mention.candidates or ():
        if candidate.entity != mention.entity:
            answer += printable(f"\n  or {candidate.name} ({candidate.probability:.2f})", "dim")
    if mention.explanation:
        answer += printable(f"\n{mention.explanation.summary}", "italic")
        for reason in mention.explanation.because:
            answer += printable(f"\n  • {reason}", "dim")
    return answer


def write_terminal_table(header: Sequence[str], rows: Iterable[Sequence[object]], out: TextIO) -> None:
    table = _empty_table()
    for name in header:
        table.add_column(name, overflow="fold", no_wrap=name == "id")
    for row in rows:
        for column, cell in zip(table.columns, row, strict=True):
            if isinstance(cell, int | float):
                column.justify = "right"
        table.add_row(
            *(printable("" if cell is None else str(cell), COLOURS.get(str(cell), "")) for cell in row)
        )
    Console(file=out, highlight=False).print(table)
