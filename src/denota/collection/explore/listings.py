"""The overview and the lists."""

import json

from denota.collection.database import Database, column, value
from denota.collection.entity_filter import EntityFilter, headers_of_lists
from denota.collection.explore.searching import keys_named
from denota.collection.explore.shown import PAGE_ROWS, Shown, entities, heading, paged
from denota.collection.timeline import timeline, within
from denota.kb.countries import country_name
from denota.kb.schema import TYPES

_OF_A_TYPE, _ON_MAP, _LATEST, _LISTED = 10, 300, 5, 100
_MOST_COLUMNS, _MOST_CHOICES = 8, 60  # A column with more values is no filter.
_OPENING = 220
_IN_ORDER = "ORDER BY documents DESC, mentions DESC, key"


def overview(database: Database) -> Shown:
    dates = dict(database.execute("SELECT date, count(*) FROM documents GROUP BY date"))
    named = "FROM entities WHERE type = ? AND documents > 0"
    commonest = f"SELECT key {named} ORDER BY documents DESC, mentions DESC LIMIT {_OF_A_TYPE}"
    located = column(database, f"SELECT key {named} AND lat NOT NULL {_IN_ORDER}", "LOC")
    return {
        "documents": sum(dates.values()),
        "totals": {each: value(database, f"SELECT count(*) {named}", each) for each in TYPES},
        "listed": value(database, "SELECT count(*) FROM entities WHERE listed AND documents > 0"),
        "timeline": timeline(dates),
        "entities": {each: entities(database, column(database, commonest, each)) for each in TYPES},
        "places": entities(database, located[:_ON_MAP]),
        "placeCount": len(located),
        "latest": _documents(database, None, _LATEST, 0),
    }


def entities_page(database: Database, fitting: EntityFilter, words: str, page: int) -> Shown:
    """The commonest first, or with words, as a search has them."""
    fits, arguments = fitting.sql(database)
    if words:
        query = f"SELECT e.key FROM json_each(:named) named CROSS JOIN entities e ON e.key = named.value WHERE {fits}"
        arguments["named"] = json.dumps(keys_named(database, words))
    else:
        query = f"SELECT key FROM entities e WHERE documents > 0 AND {fits} {_IN_ORDER}"
    found = database.execute(f"{query} LIMIT {_LISTED + 1} OFFSET {page * _LISTED}", arguments)
    return paged(entities(database, (key for (key,) in found)), page, _LISTED) | {
        "choices": choices(database)
    }


def choices(database: Database) -> Shown:
    """What the entities can be filtered by."""
    distinct = "SELECT DISTINCT {0} FROM entities WHERE {0} NOT NULL ORDER BY 1"
    query = f"SELECT min(cell) FROM entry_cells WHERE header = ? GROUP BY folded LIMIT {_MOST_CHOICES + 1}"
    columns = ((header, column(database, query, header)) for header in headers_of_lists(database))
    codes = column(database, distinct.format("country_code"))
    return {
        "kinds": column(database, distinct.format("kind")),
        "countries": sorted(((code, country_name(code)) for code in codes), key=lambda each: each[1]),
        "columns": [each for each in columns if len(each[1]) <= _MOST_CHOICES][:_MOST_COLUMNS],
    }


def documents(database: Database, period: str | None, page: int) -> Shown:
    condition, arguments = within(period)
    dates = dict(
        database.execute(f"SELECT date, count(*) FROM documents WHERE {condition} GROUP BY date", arguments)
    )
    rows = _documents(database, period, PAGE_ROWS + 1, page * PAGE_ROWS)
    return paged(rows, page) | {"timeline": timeline(dates), "count": sum(dates.values())}


def _documents(database: Database, period: str | None, count: int, skipped: int) -> list[Shown]:
    """The latest first."""
    condition, arguments = within(period)
    query = f"SELECT key FROM documents WHERE {condition} ORDER BY date DESC, key DESC LIMIT {count} OFFSET {skipped}"
    opening = f"SELECT substr(text, 1, {_OPENING}) FROM texts WHERE rowid = ?"
    return [
        heading(database, key) | {"snippet": value(database, opening, key)}
        for (key,) in database.execute(query, arguments).fetchall()
    ]
