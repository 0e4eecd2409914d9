"""The page of an entity, that of a document, and the list of corrections."""

import json
from collections import Counter
from dataclasses import asdict

from denota.collection.database import Database
from denota.collection.documents import key_of
from denota.collection.explore import shown
from denota.collection.explore.review import suggestions_for
from denota.collection.explore.searching import spans_found
from denota.collection.explore.shown import PAGE_ROWS, Shown
from denota.collection.finding import key_now
from denota.collection.mentions import rows_of
from denota.collection.stored_corrections import decisions
from denota.collection.timeline import timeline, within
from denota.collection.wording import worded
from denota.errors import DenotaError

_COMPANIONS, _SPELLINGS, _ROLES = 15, 12, 3
_APPEARANCES_READ = 60_000  # for companions, however many documents name an entity
_PART = 40_000  # characters of a document


class NotFound(DenotaError):
    status_code = 404


def entity_key(database: Database, entity_id: str) -> int:
    if not (key := key_now(database, entity_id)):
        raise NotFound(f"The collection has no entity with the id {entity_id!r}.")
    return key


def document_key(database: Database, document_id: str) -> int:
    if not (key := key_of(database, document_id)):
        raise NotFound(f"The collection has no document with the id {document_id!r}.")
    return key


def entity_page(
    database: Database, entity_id: str, period: str | None, companion: str | None, page: int
) -> Shown:
    key = entity_key(database, entity_id)
    other = entity_key(database, companion) if companion else None
    is_within, arguments = within(period)
    query = f"""SELECT document, date, a.mentions > 0 FROM appearances a CROSS JOIN documents ON key = document
    WHERE entity = :key AND {is_within}
    AND (:other IS NULL OR (a.mentions AND (
        SELECT mentions FROM appearances WHERE document = a.document AND entity = :other
    )))
    ORDER BY a.mentions = 0, date DESC, document DESC"""
    found = database.execute(query, arguments | {"key": key, "other": other}).fetchall()
    naming = {document: date for document, date, is_named in found if is_named}
    rows = [shown.mentions_of(database, each[0], key) for each in found[page * PAGE_ROWS :][: PAGE_ROWS + 1]]
    spellings = "SELECT name, sum(mentions) FROM names WHERE entity = ? GROUP BY name ORDER BY 2 DESC LIMIT ?"
    roles = """SELECT role, count(*) FROM mentions WHERE entity = ? AND role NOT NULL AND NOT repeated
    GROUP BY role ORDER BY 2 DESC, length(role) DESC, role LIMIT ?"""
    return shown.paged(rows, page) | {
        "entity": shown.entity(database, key),
        "columns": shown.own_columns(database, key),
        "companion": other and shown.entity(database, other),
        "spellings": database.execute(spellings, (key, _SPELLINGS)).fetchall(),
        "roles": database.execute(roles, (key, _ROLES)).fetchall(),
        "count": len(naming),
        "timeline": timeline(Counter(naming.values())),
        "suggestions": suggestions_for(database, key),
        **_companions(database, key, list(naming)),
    }


def _companions(database: Database, key: int, documents: list[int]) -> Shown:
    """In the first of those documents, if there are too many."""
    query = f"""SELECT entity, count(*) FROM (
        SELECT entity, mentions FROM json_each(?1) CROSS JOIN appearances ON document = value
        WHERE mentions LIMIT {_APPEARANCES_READ}
    ) GROUP BY entity ORDER BY entity != ?2, 2 DESC, sum(mentions) DESC LIMIT {_COMPANIONS + 1}"""
    found = database.execute(query, (json.dumps(documents), key)).fetchall()
    return {
        "companions": [shown.entity(database, each) | {"together": count} for each, count in found[1:]],
        "companionsFrom": found[0][1] if found else 0,
    }


def document_page(database: Database, document_id: str, at: int | None, words: str) -> Shown:
    """A long one comes in parts. This is the one that holds the offset, or else the first of a search's words."""
    key = document_key(database, document_id)
    text, rows = shown.text_of(database, key), rows_of(database, key)
    found, cuts = spans_found(database, key, words), [0]
    at = min(found, default=(0,))[0] if at is None else at
    while cuts[-1] + _PART < len(text):
        cuts.append(text.rfind("\n", cuts[-1] + _PART // 2, cuts[-1] + _PART) + 1 or cuts[-1] + _PART)
    part = max(number for number, cut in enumerate(cuts) if cut <= at)
    start, end = [*cuts, len(text)][part : part + 2]
    inside = [row for row in rows if start <= row.start < end]
    stretch = shown.stretch(database, key, text, start, max([end, *(row.end for row in inside)]), inside)
    here = [(first - start, min(last, end) - start) for first, last in found if start <= first < end]
    return shown.heading(database, key) | stretch | {"parts": cuts, "part": part, "found": here}


def corrections(database: Database, page: int) -> Shown:
    latest = "number IN (SELECT number FROM corrections ORDER BY number DESC LIMIT ? OFFSET ?)"
    found = decisions(database, latest, PAGE_ROWS + 1, page * PAGE_ROWS)
    words = (worded(database, rows) for rows in reversed(found.values()))
    # As a list, since JavaScript reorders an object's keys that are numbers.
    return shown.paged([asdict(each) | {"documents": list(each.documents.items())} for each in words], page)
