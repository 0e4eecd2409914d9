"""The documents that are read for a collection, each with what tells it from others."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, groupby
from pathlib import Path, PurePath
from typing import NamedTuple

from denota.collection.dates import Date, date_of, day_orders
from denota.documents import Document, Span, id_text
from denota.formats.read.containers.opening import Source
from denota.formats.write.pages import with_page_starts
from denota.run.reading import Read, Unread
from denota.support.on_disk import kept_on_disk
from denota.text.normalize import without_surrogates


class DocumentKind(StrEnum):
    WITH_ID = "id"
    FILE = "file"  # a whole one
    ROW = "row"  # or a message, or a piped text. Its line says nothing, since tomorrow's export has another text there


class SourceFile(NamedTuple):
    """A file, as it is read once."""

    number: int  # in its run
    address: str  # its resolved path, or what names an upload or a pipe
    modified: float | None  # None for an upload or a pipe

    @property
    def is_on_disk(self) -> bool:
        return self.modified is not None


@dataclass(frozen=True)
class Arrival:
    where: str
    document: Document
    origin: SourceFile
    kind: DocumentKind
    called: str | None  # the id that it came with, or its file's name
    date: Date
    digest: bytes
    content: bytes


def arrivals(read: Iterable[Read | Unread]) -> Iterator[Arrival | Unread]:
    # By identity, since two uploads may be alike in name and bytes, and a path may be given twice.
    for number, (_, of_file) in enumerate(groupby(read, lambda each: id(each.file))):
        origin = None
        for each, day_first in _with_day_order(of_file):
            if isinstance(each, Unread):
                yield each
            else:
                origin = origin or _origin(number, each.file)
                yield _arrival(each, origin, day_first)


def as_stored(spans: Iterable[Span]) -> list[tuple[int, int, str | None]]:
    return [(span.start, span.end, span.type) for span in spans]


def digest_of(document: Document) -> bytes:
    """Of all that is stored of it but its id and its language."""
    spans = None if document.spans is None else as_stored(document.spans)
    # What a reader could not read is no change to the document, and neither is its container's new place.
    is_inner = id_text(document.id).startswith(f"{document.extra.get('parent')}/")
    passed_over = ("unread", "parent") if is_inner else ("unread",)
    fields = sorted(
        (name, cell) for name, cell in with_page_starts(document).items() if name not in passed_over
    )
    marked = as_stored(document.marked)
    return _digest(
        without_surrogates(document.text), fields, spans, document.near, document.positions, *marked
    )


def content_of(document: Document) -> bytes:
    """Of its text and its date. That is the same whichever way 03/04/2024 is read, which a longer export may settle."""
    year, *month_and_day = (date_of(document.extra, day_first=True).iso or "").split("-")
    return _digest(without_surrogates(document.text).split(), year, sorted(month_and_day))


def _digest(*values: object) -> bytes:
    return hashlib.blake2b(json.dumps(values).encode(), digest_size=16).digest()


def _origin(number: int, file: Source) -> SourceFile:
    if isinstance(file, Path) and file.is_file():
        return SourceFile(number, without_surrogates(str(file.resolve())), file.stat().st_mtime)
    return SourceFile(number, without_surrogates(f"sent as {file}"), None)


def _arrival(read: Read, origin: SourceFile, day_first: bool | None) -> Arrival:
    document, given = read.document, id_text(read.document.id)
    file_name = without_surrogates(str(read.file))
    called: str | None
    is_piped = not origin.is_on_disk and isinstance(read.file, Path)
    # An attachment or a member has its container's id, a slash and its own name.
    within = (
        given.removeprefix(file_name) if f"{given}/".startswith((f"{file_name}/", f"{file_name}:")) else None
    )
    if within is not None and ":" not in within and not is_piped:
        kind, called = DocumentKind.FILE, PurePath(file_name).name + within
    elif within is not None:
        kind, called = DocumentKind.ROW, None
    else:
        kind, called = DocumentKind.WITH_ID, given
    date = date_of(document.extra, day_first)
    return Arrival(
        read.where, document, origin, kind, called, date, digest_of(document), content_of(document)
    )


def _with_day_order(of_file: Iterator[Read | Unread]) -> Iterator[tuple[Read | Unread, bool | None]]:
    """Each with whether its file puts days first. From the first date that needs to know, the rest wait on disk."""
    possible = {True, False}

    def orders_of(each: Read | Unread) -> set[bool]:
        """Also narrows what is possible."""
        orders = day_orders(each.document.extra) if isinstance(each, Read) else set()
        if orders:
            possible.intersection_update(orders)
        return orders

    def rest_from(first: Read | Unread) -> Iterator[Read | Unread]:
        for each in chain([first], of_file):
            orders_of(each)
            yield each._replace(file=Path())  # which may be a large upload

    for first in of_file:
        if orders_of(first) != {True, False}:
            yield first, None
            continue
        with kept_on_disk(rest_from(first)) as waiting:
            day_first = next(iter(possible)) if len(possible) == 1 else None
            yield from ((each._replace(file=first.file), day_first) for each in waiting())
