"""A document that is put together from its pages, however each was read."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from denota.documents import OCR_PAGES, Document
from denota.errors import DenotaError
from denota.formats.read.extracted import Extracted
from denota.formats.read.layout.page import Border, PageText, WordBox
from denota.formats.read.layout.runs import runs_of
from denota.formats.read.layout.text import add_pages

_RANGES_NAMED = 20


def page_of(number: int, words: dict[int, list[WordBox]], borders: Sequence[Border] = ()) -> PageText:
    """`words` are by their angle. Those that run another way than most do stand apart."""
    main, *others = sorted(words, key=lambda angle: -len(words[angle])) or [0]
    apart = [runs_of(words[angle]) for angle in others]
    return PageText(number, runs_of(words.get(main, [])), apart, () if main else borders)


def paged_document(
    name: str,
    sha256: str,
    pages: Sequence[PageText],
    faults: dict[int, str],
    title: str | None = None,
    date: str | None = None,
) -> Document:
    """`faults` says why each page that has one was not read."""
    add_pages(pages, out := Extracted(name))
    by_fault = defaultdict(list)
    for number, fault in faults.items():
        by_fault[fault].append(number)
    unread = " ".join(
        f"These pages were not read: {_ranges(own)}. {fault}" for fault, own in by_fault.items()
    )
    if unread and not len(out):
        raise DenotaError(f"{name} gave no text. {unread}")
    by_ocr = [page.number for page in pages if page.is_ocr]
    return out.document(
        title, date, unread=unread, **({OCR_PAGES: by_ocr, "sha256": sha256} if by_ocr else {})
    )


def _ranges(numbers: list[int]) -> str:
    streaks = [
        [number for _, number in own]
        for _, own in groupby(enumerate(numbers), lambda each: each[1] - each[0])
    ]
    named = ", ".join(f"{own[0]}–{own[-1]}" if own[1:] else str(own[0]) for own in streaks[:_RANGES_NAMED])
    return named + (f" and {more} more" if (more := sum(map(len, streaks[_RANGES_NAMED:]))) else "")
