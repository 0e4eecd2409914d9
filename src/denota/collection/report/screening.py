"""Who on the user's lists is named: a row for each entry, and a row for each of its mentions."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from denota.collection.database import value
from denota.collection.hits import Counted, ListHit, Status, hits_of
from denota.collection.quoting import Quoter
from denota.collection.report.selection import Selection
from denota.collection.report.tables import ReportTable, period_of
from denota.formats.write.mentions import beside
from denota.formats.write.names import as_name

_OF_HIT = (
    "status",
    "mentions",
    "documents",
    "first",
    "last",
    "confidence",
    "evidence",
    "document",
    "near_misses",
)
_OF_MENTION = (
    "entity",
    "name",
    "status",
    "document",
    "date",
    "start",
    "end",
    "text",
    "confidence",
    "context",
)


def hits(selection: Selection, by: str | None, least: int) -> list[ListHit]:
    database, (fits, arguments) = selection.database, selection.filters.sql(selection.database)
    entries = {
        key for (key,) in database.execute(f"SELECT key FROM entities e WHERE listed AND {fits}", arguments)
    }
    database.execute("CREATE INDEX temp.counted_by_entity ON counted (entity)")
    found = hits_of(
        database, entries & set(selection.wanted or entries), Counted("counted", "chosen", period_of(by))
    )
    return [hit for hit in found if hit.documents >= least]


def entries_table(selection: Selection, found: Sequence[ListHit], by: str | None) -> ReportTable:
    database, quoter = selection.database, Quoter(selection.database)
    query = """SELECT key, id, name, description, coalesce(columns, '{}') FROM entities
    WHERE key IN (SELECT value FROM json_each(?))"""
    entries = {
        key: (entry_id, name, json.loads(cells) | {"description": description})
        for key, entry_id, name, description, cells in database.execute(
            query, (json.dumps([hit.entry for hit in found]),)
        )
    }
    # The fullest row has the columns in the list's order.
    rows_cells = sorted((cells for *_, cells in entries.values()), key=len, reverse=True)
    own = list(dict.fromkeys(header for cells in rows_cells for header, cell in cells.items() if cell))
    # In the documents' order, so that each text is read once.
    quoted = {where: str(quoter.quote(*where)) for where in sorted({hit.evidence for hit in found})}

    def row(hit: ListHit) -> list[Any]:
        entry_id, name, cells = entries[hit.entry]
        return [
            *[hit.period] * bool(by),
            *(entry_id, name, *map(cells.get, own)),
            *(hit.status.value, hit.mentions, hit.documents, hit.first, hit.last, hit.confidence),
            quoted[hit.evidence],
            value(database, "SELECT id FROM documents WHERE key = ?", hit.evidence.document),
            [f"{spelling} ({count})" for spelling, count in hit.near_spellings] or None,
        ]

    first = [*["date"] * bool(by), "entity", "name"]
    return ReportTable([*first, *beside([*first, *_OF_HIT], own), *_OF_HIT], map(row, found))


def mentions_table(selection: Selection, found: Sequence[ListHit]) -> ReportTable:
    """Each entry's mentions and then its near misses, in the order of the other table."""
    database, quoter = selection.database, Quoter(selection.database)
    places = {entry: at for at, entry in enumerate(dict.fromkeys(hit.entry for hit in found))}
    resembled: dict[tuple[int, str], set[int]] = {}
    for hit in found:
        for near in hit.near_misses:
            resembled.setdefault((near.entity, near.spelling), set()).add(hit.entry)

    def rows() -> Iterator[tuple[tuple[Any, ...], list[Any]]]:
        query = """SELECT entity, document, id, date, start, "end", text, confidence
        FROM chosen CROSS JOIN documents ON key = document
        WHERE +entity IN (SELECT value FROM json_each(?)) AND NOT demonym"""
        entities = json.dumps([*places, *(entity for entity, _ in resembled)])
        for entity, key, document, date, start, end, text, confidence in database.execute(query, (entities,)):
            answers = [
                (entry, None) for entry in resembled.get((entity, as_name(text)), ()) if confidence < 1
            ]
            for entry, sureness in [*[(entity, confidence)] * (entity in places), *answers]:
                named = database.execute("SELECT id, name FROM entities WHERE key = ?", (entry,)).fetchone()
                cells = [Status.of(sureness).value, document, date, start, end, text, sureness]
                order = places[entry], sureness is None, date or "~", key, start
                yield order, [*named, *cells, str(quoter.quote(key, start, end))]

    return ReportTable(_OF_MENTION, (row for _, row in sorted(rows(), key=lambda each: each[0])))
