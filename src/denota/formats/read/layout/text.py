"""The text of a document's pages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denota.formats.read.extracted import Extracted, Gap
from denota.formats.read.layout.columns import in_reading_order
from denota.formats.read.layout.margins import parted
from denota.formats.read.layout.page import Border, PageText, TextRun
from denota.formats.read.layout.rows import rows_of
from denota.formats.read.layout.wraps import RunInFlow, gap_across, placed_runs
from denota.text.marks import MARK, plain


class _Piece(NamedTuple):
    text: str
    gap: Gap  # before it
    page: int


def add_pages(pages: Sequence[PageText], out: Extracted) -> None:
    pieces = list(_pieces(pages))
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        if piece.page != out.page:
            out.mark(page=piece.page)
        text, gap = _joined(piece.text, following) if following else (piece.text, Gap.BLOCK)
        out.add(text)
        out.part(gap)


def _pieces(pages: Sequence[PageText]) -> Iterator[_Piece]:
    """What stands outside the running text waits for the end of a paragraph."""
    waiting: list[_Piece] = []
    last: RunInFlow | None = None
    for page, (head, body, foot) in zip(
        pages, parted({page.number: page.runs for page in pages}), strict=True
    ):
        waiting += _apart(head, page)
        for at, each in enumerate(_placed(body, page.borders)):
            gap = gap_across(last, each) if last and not at else each.gap
            if waiting and gap >= Gap.LINE:
                yield from waiting
                waiting, gap = [], Gap.BLOCK
            yield _Piece(each.run.text, gap, page.number)
            last = each
        for runs in foot, *page.apart:
            waiting += _apart(runs, page)
    yield from waiting


def _placed(runs: list[TextRun], borders: Sequence[Border] = ()) -> list[RunInFlow]:
    return placed_runs(rows_of(in_reading_order(runs)), borders)


def _apart(runs: list[TextRun], page: PageText) -> list[_Piece]:
    return [_Piece(each.run.text, each.gap, page.number) for each in _placed(runs)]


def _joined(text: str, following: _Piece) -> tuple[str, Gap]:
    """A line, without a hyphen that only breaks a word, and the gap after it."""
    broken = MARK.match(f"{text}\n{following.text}", len(text) - 1)
    if following.gap in (Gap.SPACE, Gap.LINE) and broken and broken.lastgroup == "broken_word":
        return text[:-1] + ("" if following.text[0] == "-" else plain(broken)), Gap.NONE
    return text, following.gap
