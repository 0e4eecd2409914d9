"""Where a document's pages start. It is one of its fields, so that it outlasts JSON Lines, but no table's column."""

import re
from collections.abc import Mapping
from typing import Any

from denota.documents import OCR_PAGES, Document, LinkedDocument, ocr_pages

_FIELD = "page_starts"
_SPACE = re.compile(r"\s*")


def with_page_starts(document: Document) -> Mapping[str, Any]:
    """Its fields, and the offset of each page's first word. A page with no text has the next one's."""
    starts: list[int] = []
    # Given spans know their own pages, and not where those start.
    for position in document.positions if document.spans is None else ():
        if (position.page or 0) > len(starts) and (space := _SPACE.match(document.text, position.start)):
            starts += [space.end()] * ((position.page or 0) - len(starts))
    return {**document.extra, _FIELD: starts} if starts else document.extra


def other_fields(document: LinkedDocument) -> dict[str, Any]:
    """Without those that have an item for each page, which every row of a table would repeat."""
    by_page = {_FIELD: _noted(document), OCR_PAGES: ocr_pages(document.extra)}
    return {name: value for name, value in document.extra.items() if not by_page.get(name)}


def page_starts(document: LinkedDocument) -> dict[int, int]:
    """By page. Failing a record of them, form feeds tell, and failing those, the first name on each."""
    if starts := _noted(document):
        return dict(enumerate(starts, 1))
    if "\f" in document.text.rstrip():
        return dict(enumerate([0, *(found.end() for found in re.finditer("\f", document.text.rstrip()))], 1))
    backwards = sorted(document.mentions, key=lambda mention: -mention.start)
    return {mention.page: mention.start for mention in backwards if mention.page}


def _noted(document: LinkedDocument) -> list[int]:
    """Users' own field of that name may hold anything."""
    starts = document.extra.get(_FIELD)
    if isinstance(starts, list) and all(type(at) is int and 0 <= at <= len(document.text) for at in starts):
        return starts
    return []
