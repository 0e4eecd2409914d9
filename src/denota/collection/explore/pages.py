"""The page of an entity, that of a document, and the list of corrections."""

from dataclasses import asdict

from denota.collection.database import Database, column, value
from denota.collection.documents import key_of
from denota.collection.explore import shown
from denota.collection.explore.review import suggestions_for
from denota.collection.explore.shown import PAGE_ROWS, Shown
from denota.collection.finding import key_now
from denota.collection.mentions import rows_of
from denota.collection.stored_corrections import decisions
from denota.collection.timeline import timeline
from denota.collection.wording import worded
from denota.errors import DenotaError

_COMPANIONS, _SPELLINGS = 15, 12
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
    own = "FROM appearances a CROSS JOIN documents ON key = document WHERE entity = ?1"
    dates = dict(database.execute(f"SELECT date, count(*) {own} AND a.mentions GROUP BY date", (key,)))
    query = f"""SELECT document {own} AND (?2 IS NULL OR (a.mentions AND date BETWEEN ?2 AND ?2 || '~'))
    AND (?3 IS NULL OR (a.mentions AND (SELECT mentions FROM appearances WHERE document = a.document AND entity = ?3)))
    ORDER BY a.mentions = 0, date DESC, document DESC LIMIT ?4 OFFSET ?5"""
    documents = column(database, query, key, period or None, other, PAGE_ROWS + 1, page * PAGE_ROWS)
    spellings = "SELECT name, sum(mentions) FROM names WHERE entity = ? GROUP BY name ORDER BY 2 DESC LIMIT ?"
    return shown.paged([shown.mentions_of(database, each, key) for each in documents], page) | {
        "entity": shown.entity(database, key),
        "companion": other and shown.entity(database, other),
        "spellings": database.execute(spellings, (key, _SPELLINGS)).fetchall(),
        "timeline": timeline(dates),
        "suggestions": suggestions_for(database, key),
        **_companions(database, key),
    }


def _companions(database: Database, key: int) -> Shown:
    beside = """SELECT b.document, b.entity FROM appearances a CROSS JOIN appearances b USING (document)
    WHERE a.entity = ?1 AND a.mentions AND b.mentions ORDER BY a.document DESC"""
    earliest = value(database, f"{beside} LIMIT 1 OFFSET ?2", key, _APPEARANCES_READ) or 0
    query = """SELECT b.entity, count(*) FROM appearances a CROSS JOIN appearances b USING (document)
    WHERE a.entity = ?1 AND a.document >= ?2 AND a.mentions AND b.mentions
    GROUP BY b.entity ORDER BY b.entity != ?1, 2 DESC, sum(b.mentions) DESC LIMIT ?3"""
    found = database.execute(query, (key, earliest, _COMPANIONS + 1)).fetchall()
    return {
        "companions": [shown.entity(database, each) | {"together": count} for each, count in found[1:]],
        "companionsFrom": found[0][1] if found else 0,
    }


def document_page(database: Database, document_id: str, at: int) -> Shown:
    """A long one comes in parts. This is the one that holds the offset."""
    key = document_key(database, document_id)
    text, rows = shown.text_of(database, key), rows_of(database, key)
    cuts = [0]
    while cuts[-1] + _PART < len(text):
        cuts.append(text.rfind("\n", cuts[-1] + _PART // 2, cuts[-1] + _PART) + 1 or cuts[-1] + _PART)
    part = max(number for number, cut in enumerate(cuts) if cut <= at)
    start, end = [*cuts, len(text)][part : part + 2]
    inside = [row for row in rows if start <= row.start < end]
    stretch = shown.stretch(database, key, text, start, max([end, *(row.end for row in inside)]), inside)
    return shown.heading(database, key) | stretch | {"parts": cuts, "part": part}


def corrections(database: Database, page: int) -> Shown:
    latest = "number IN (SELECT number FROM corrections ORDER BY number DESC LIMIT ? OFFSET ?)"
    found = decisions(database, latest, PAGE_ROWS + 1, page * PAGE_ROWS)
    words = (worded(database, rows) for rows in reversed(found.values()))
    # As a list, since JavaScript reorders an object's keys that are numbers.
    return shown.paged([asdict(each) | {"documents": list(each.documents.items())} for each in words], page)
