"""A file's visible text as it is put together, and what the file says of itself."""

import re
from datetime import datetime
from enum import IntEnum
from typing import Any

from denota.documents import MAX_CHARACTERS, Document, Position
from denota.errors import DenotaError

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)([T ]\d\d:\d\d.*)?)?)?")
# What programs write when they have no date, and the dates of the templates that libraries copy.
_NO_DATES = (
    *("0001-01-01", "1601-01-01", "1970-01-01T00:00", "1980-01-01T00:00", "2000-01-01T00:00:00"),
    "2013-12-23T23:15:00",
)
_NO_TITLES = {"untitled", "untitled document", "word document", "(anonymous)", "sem título", "sin título"}


class Gap(IntEnum):
    """What parts two pieces of text. Of several in a row, the widest stands."""

    NONE = 0
    SPACE = 1
    CELL = 2
    LINE = 3
    BLOCK = 4


_GAPS = ("", " ", "\t", "\n", "\n\n")


class Extracted:
    def __init__(self, name: str) -> None:
        self.name = name
        self._pieces: list[str] = []
        self._positions: list[Position] = []
        self._length, self._gap = 0, Gap.NONE

    def __len__(self) -> int:
        return self._length

    def part(self, gap: Gap) -> None:
        self._gap = max(self._gap, gap)

    def add(self, text: str) -> None:
        if text[:1].isspace():
            self.part(Gap.SPACE)
        if words := text.strip():
            self._pieces.append(_GAPS[self._gap] + words if self._length else words)
            self._length += len(self._pieces[-1])
            self._gap = Gap.SPACE if text[-1].isspace() else Gap.NONE
        if self._length > MAX_CHARACTERS:
            raise too_long(self.name)

    def add_block(self, text: str) -> None:
        self.part(Gap.BLOCK)
        self.add(text)
        self.part(Gap.BLOCK)

    def add_raised(self, text: str) -> None:
        self.add(raised(text))

    def mark(self, *, page: int | None = None, time: str | None = None) -> None:
        """Where the text that follows is."""
        self._positions.append(Position(self._length, page, time))

    @property
    def page(self) -> int | None:
        return self._positions[-1].page if self._positions else None

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def document(self, title: str | None = None, date: str | None = None, **others: Any) -> Document:
        title = " ".join((title or "").split())
        extra = {"title": title.lower() not in _NO_TITLES and title, "date": iso_date(date), **others}
        extra = {key: value for key, value in extra.items() if value}
        return Document(self.text, self.name, extra=extra, positions=self._positions)


def too_long(name: str) -> DenotaError:
    return DenotaError(
        f"{name} is past the limit of {MAX_CHARACTERS:,} characters. Split it into smaller files."
    )


def raised(text: str) -> str:
    """A footnote's number must not become part of the word before it."""
    return text if any(map(str.isalpha, text)) else text.translate(_RAISED)


def iso_date(text: str | None) -> str | None:
    """As precise as it was given. None for what is no date, or could be read in two ways."""
    found = _DATE.fullmatch((text or "").strip())
    if not found:
        return None
    *parts, time = found.groups()
    day = "-".join((part or "1").zfill(2) for part in parts)
    try:
        whole = datetime.fromisoformat(day + (time or "")).replace(microsecond=0).isoformat()
    except ValueError:
        return None
    given = whole if time else whole[: 1 + 3 * sum(map(bool, parts))]
    return None if given.startswith(_NO_DATES) else given
