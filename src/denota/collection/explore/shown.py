"""Entities and stretches of text, in the shapes that the page's scripts take."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from denota.collection.database import Database, value
from denota.collection.mentions import Row, rows_of
from denota.collection.quoting import around
from denota.collection.stored_corrections import decisions
from denota.collection.wording import worded
from denota.documents import ocr_pages
from denota.support.safe import web_url

Shown = dict[str, Any]

PAGE_ROWS = 20
_OF_ENTITY = (
    *("id", "name", "type", "kind", "unknown", "listed", "mentions", "documents", "demonyms", "repeats"),
    *("description", "url", "lat", "lon", "region", "country"),
)
_MARGIN = 110
_EXCERPTS = 2


def entity(database: Database, key: int) -> Shown:
    row = database.execute(f"SELECT {', '.join(_OF_ENTITY)} FROM entities WHERE key = ?", (key,)).fetchone()
    shown = dict(zip(_OF_ENTITY, row, strict=True))
    return shown | {"url": web_url(shown["url"])}


def entities(database: Database, keys: Iterable[int]) -> list[Shown]:
    return [entity(database, key) for key in keys]


def own_columns(database: Database, key: int) -> list[tuple[str, str]]:
    """Of its list. As pairs, since JavaScript reorders an object's keys that are numbers."""
    return list(
        json.loads(value(database, "SELECT columns FROM entities WHERE key = ?", key) or "{}").items()
    )


def heading(database: Database, key: int) -> Shown:
    row = database.execute("SELECT id, title, date, lang FROM documents WHERE key = ?", (key,)).fetchone()
    return dict(zip(("id", "title", "date", "lang"), row, strict=True))


def text_of(database: Database, key: int) -> str:
    return str(database.execute("SELECT text FROM texts WHERE rowid = ?", (key,)).fetchone()[0])


def scanned_pages(database: Database, key: int) -> set[int]:
    return ocr_pages(json.loads(value(database, "SELECT fields FROM texts WHERE rowid = ?", key)))


def stretch(database: Database, document: int, text: str, start: int, end: int, rows: Sequence[Row]) -> Shown:
    """Offsets count from `offset`. A mention's `group` is its entity's key."""
    groups = {key: entity(database, key) for key in {row.entity for row in rows}}
    scanned = scanned_pages(database, document) if any(row.page for row in rows) else set()

    @cache
    def in_words(number: int) -> str:
        return str(worded(database, decisions(database, "number = ?", number)[number]))

    mentions = [
        {
            "start": row.start - start,
            "end": row.end - start,
            "text": row.text,
            "type": row.type if row.demonym or row.typed else groups[row.entity]["type"],
            "group": row.entity,
            **{
                field: getattr(row, field)
                for field in ("confidence", "page", "time", "correction", "repeated")
            },
            "ocr": row.page in scanned,
            "corrections": [
                (each, in_words(each)) for each in dict.fromkeys([row.correction, row.typed]) if each
            ],
        }
        for row in rows
    ]
    return {"text": text[start:end], "offset": start, "mentions": mentions, "entities": groups}


def mentions_of(database: Database, document: int, key: int) -> Shown:
    return in_context(database, document, [row for row in rows_of(database, document) if row.entity == key])


def in_context(database: Database, document: int, own: Sequence[Row]) -> Shown:
    """The first few of these mentions, demonyms and repeats last, and how many are left."""
    text, left = text_of(database, document), sorted(own, key=lambda row: row.demonym or row.repeated)
    excerpts: list[Shown] = []
    while left and len(excerpts) < _EXCERPTS:
        start, end = around(text, left[0].start, left[0].end, _MARGIN)
        inside = [row for row in own if start <= row.start and row.end <= end]
        excerpts.append(stretch(database, document, text, start, end, inside) | {"isCut": end < len(text)})
        left = [row for row in left if not (start <= row.start and row.end <= end)]
    return heading(database, document) | {"excerpts": excerpts, "more": len(left)}


def paged(rows: Sequence[Any], page: int, size: int = PAGE_ROWS) -> Shown:
    """`rows` has one more than a page, if there is another page."""
    return {"rows": rows[:size], "page": page, "hasMore": len(rows) > size}
