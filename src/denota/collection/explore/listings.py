"""The overview, the lists and the search."""

import re

from denota.collection.database import Database, column, value
from denota.collection.explore.shown import PAGE_ROWS, Shown, entities, heading, paged
from denota.collection.timeline import timeline
from denota.kb.schema import TYPES

_OF_A_TYPE, _ON_MAP, _LATEST, _LISTED = 10, 300, 5, 100
_MOST_COUNTED = 10_000
_OPENING = 220
_WORDS = re.compile(r'["“”]([^"“”]+)["“”]|([^\s"“”]+)')
_COMMONEST = "SELECT key FROM entities WHERE type = ? AND documents > 0"
_IN_ORDER = "ORDER BY documents DESC, mentions DESC LIMIT ? OFFSET ?"
MARKS = "\ue000", "\ue001"
"""Around each word that a search found."""


def overview(database: Database) -> Shown:
    dates = dict(database.execute("SELECT date, count(*) FROM documents GROUP BY date"))
    total = "SELECT count(*) FROM entities WHERE type = ? AND documents > 0"
    located = f"{_COMMONEST} AND lat NOT NULL {_IN_ORDER}"
    return {
        "documents": sum(dates.values()),
        "totals": {kind: value(database, total, kind) for kind in TYPES},
        "timeline": timeline(dates),
        "entities": {kind: _commonest(database, kind, _OF_A_TYPE, 0) for kind in TYPES},
        "places": entities(database, column(database, located, "LOC", _ON_MAP, 0)),
        "latest": documents(database, None, 0)["rows"][:_LATEST],
    }


def _commonest(database: Database, kind: str, count: int, skipped: int) -> list[Shown]:
    return entities(database, column(database, f"{_COMMONEST} {_IN_ORDER}", kind, count, skipped))


def entities_of_type(database: Database, kind: str, page: int) -> Shown:
    return paged(_commonest(database, kind, _LISTED + 1, page * _LISTED), page, _LISTED)


def documents(database: Database, period: str | None, page: int) -> Shown:
    """The latest first."""
    within = "WHERE date BETWEEN ?3 AND ?3 || '~'" if period else "WHERE ?3 IS NULL"
    query = f"SELECT key FROM documents {within} ORDER BY date DESC, key DESC LIMIT ?1 OFFSET ?2"
    opening = f"SELECT substr(text, 1, {_OPENING}) FROM texts WHERE rowid = ?"
    keys = column(database, query, PAGE_ROWS + 1, page * PAGE_ROWS, period or None)
    return paged([heading(database, key) | {"snippet": value(database, opening, key)} for key in keys], page)


def search(database: Database, words: str, page: int) -> Shown:
    """Documents that have all the words, the last to be collected first."""
    if not (wanted := _phrases(words)):
        return paged([], page) | {"entities": [], "count": 0}
    query = """SELECT rowid, snippet(texts, 1, ?, ?, '…', 32) FROM texts WHERE texts MATCH ?
    ORDER BY rowid DESC LIMIT ? OFFSET ?"""
    found = database.execute(query, (*MARKS, wanted, PAGE_ROWS + 1, page * PAGE_ROWS))
    count = value(
        database,
        "SELECT count(*) FROM (SELECT 1 FROM texts WHERE texts MATCH ? LIMIT ?)",
        wanted,
        _MOST_COUNTED,
    )
    return paged([heading(database, key) | {"snippet": snippet} for key, snippet in found], page) | {
        "entities": [] if page else entities_called(database, words, 12),
        "count": count,
        "isCapped": count == _MOST_COUNTED,
    }


def entities_called(database: Database, words: str, count: int) -> list[Shown]:
    """By an id, or by any words of their names. The last may be only begun."""
    keys = column(database, "SELECT key FROM entities WHERE id = ? AND mentions + demonyms", words.strip())
    if wanted := _phrases(words):
        query = """SELECT key FROM entity_words JOIN entities ON key = entity_words.rowid
        WHERE words MATCH ? AND mentions + demonyms ORDER BY documents DESC, mentions DESC LIMIT ?"""
        keys += column(database, query, wanted + "*" * (len(words.split()[-1]) > 1), count)
    return entities(database, dict.fromkeys(keys))


def _phrases(words: str) -> str:
    """Each is quoted, so that nothing in it is an operator."""
    found = (phrase or word for phrase, word in _WORDS.findall(words.replace("\0", " ")))
    return " ".join(f'"{each}"' for each in found if any(map(str.isalnum, each)))
