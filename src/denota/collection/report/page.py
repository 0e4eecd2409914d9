"""A report as one offline page. It holds names and counts, and none of the texts unless it is of the lists."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice
from operator import attrgetter
from typing import Any

from denota.collection.entities import key_with_id
from denota.collection.explore.screening import shown_hit, with_evidence
from denota.collection.hits import ListHit
from denota.collection.quoting import Quoter
from denota.collection.report import screening, tables
from denota.collection.report.pairs import pairs as pairs_among
from denota.collection.report.selection import Selection
from denota.collection.timeline import bars, timeline
from denota.formats.write.assets import assemble

_STYLES = ("base.css", "charts.css", "hits.css", "report.css")
_SCRIPTS = ("dom.js", "map.js", "charts.js", "network.js", "hits.js", "report.js")
_OF_A_TYPE, _IN_NETWORK, _ON_MAP, _OF_A_STATUS = 15, 45, 400, 30
_SHOWN = (
    "name",
    "type",
    "mentions",
    "documents",
    "demonyms",
    "description",
    "lat",
    "lon",
    "region",
    "country",
)


def report_page(selection: Selection, title: str, by: str | None, least: int, top: int | None) -> str:
    """With entities that were asked for, it is of their documents."""
    selection.widen_to_companions()
    ranked: list[dict[str, Any]] = []
    on_map: list[dict[str, Any]] = []
    totals = Counter[str]()
    for each in tables.entities(selection, None, max(least, 1)).records():
        totals[each["type"]] += 1
        if totals[each["type"]] <= (top or _OF_A_TYPE):
            ranked.append(_shown(each))
        if each["lat"] is not None:
            on_map.append(each)
    whole = timeline({date: count for date, _, count in tables.counts_by_date(selection, "day").rows}, by)
    for each in ranked:
        dates = _dates_of(selection, each["id"])
        heights = bars(dates, whole["periods"])
        each["timeline"] = {"counts": heights, "undated": sum(dates.values()) - sum(heights)}

    pairs = [
        {name: cell for name, cell in pair.items() if name not in ("evidence", "document")}
        for pair in pairs_among(selection, None, least, _IN_NETWORK).records()
    ]
    hits = screening.hits(selection, None, least)
    first_hits = (
        hit for _, own in groupby(hits, attrgetter("status")) for hit in islice(own, top or _OF_A_STATUS)
    )
    counts = tables.counts_by_id(selection)
    data = {
        "title": title,
        "filters": selection.in_words(),
        "totals": totals,
        "timeline": whole,
        "entities": ranked,
        "places": list(map(_shown, on_map[:_ON_MAP])),
        "placeCount": len(on_map),
        "hits": [shown_hit(selection.database, hit) for hit in first_hits],
        "hitCounts": Counter(hit.status for hit in hits),
        "pairs": pairs,
        "networked": {
            pair[end]: counts[pair[end]]["documents"] for pair in pairs for end in ("id_1", "id_2")
        },
    }
    return assemble("report.html", _STYLES, _SCRIPTS, data)


def list_page(selection: Selection, title: str, hits: Sequence[ListHit]) -> str:
    database, quoter = selection.database, Quoter(selection.database)
    data = {
        "title": title,
        "filters": selection.in_words(),
        "hits": [with_evidence(database, hit, quoter) for hit in hits],
        "hitCounts": Counter(hit.status for hit in hits),
    }
    return assemble("report.html", _STYLES, ("dom.js", "charts.js", "hits.js", "screening.js"), data)


def _shown(entity: dict[str, Any]) -> dict[str, Any]:
    own = {"id": entity["entity"] or entity["cluster"], "unknown": not entity["entity"]}
    return own | {name: entity[name] for name in _SHOWN}


def _dates_of(selection: Selection, entity_id: str) -> dict[str | None, int]:
    key = key_with_id(selection.database, entity_id)
    query = """SELECT date, count(*) FROM appearances a CROSS JOIN counted c USING (document, entity)
    CROSS JOIN dated USING (document) WHERE entity = ? AND c.mentions GROUP BY date"""
    return dict(selection.database.execute(query, (key,)))
