"""A report as one offline page. It holds names and counts, and none of the texts."""

from collections import Counter
from typing import Any

from denota.collection.entities import key_with_id
from denota.collection.report import tables
from denota.collection.report.selection import Selection
from denota.collection.timeline import bars, timeline
from denota.formats.write.assets import assemble

_STYLES = ("base.css", "charts.css", "report.css")
_SCRIPTS = ("dom.js", "map.js", "charts.js", "network.js", "report.js")
_OF_A_TYPE, _IN_NETWORK, _ON_MAP = 15, 45, 400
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
    ranked: list[dict[str, Any]] = []
    on_map: list[dict[str, Any]] = []
    totals = Counter[str]()
    for each in tables.entities(selection, None, max(least, 1)).records():
        totals[each["type"]] += 1
        if totals[each["type"]] <= (top or _OF_A_TYPE):
            ranked.append(_shown(each))
        if each["lat"] is not None and len(on_map) < _ON_MAP:
            on_map.append(_shown(each))
    whole = timeline({date: count for date, _, count in tables.counts_by_date(selection, "day").rows}, by)
    for each in ranked:
        each["counts"] = bars(_dates_of(selection, each["id"]), whole["periods"])

    pairs = list(tables.pairs(selection, None, least, _IN_NETWORK).records())
    counts = tables.counts_by_id(selection)
    data = {
        "title": title,
        "filters": selection.in_words(),
        "totals": totals,
        "timeline": whole,
        "entities": ranked,
        "places": on_map,
        "pairs": pairs,
        "networked": {
            pair[end]: counts[pair[end]]["documents"] for pair in pairs for end in ("id_1", "id_2")
        },
    }
    return assemble("report.html", _STYLES, _SCRIPTS, data)


def _shown(entity: dict[str, Any]) -> dict[str, Any]:
    own = {"id": entity["entity"] or entity["cluster"], "unknown": not entity["entity"]}
    return own | {name: entity[name] for name in _SHOWN}


def _dates_of(selection: Selection, entity_id: str) -> dict[str | None, int]:
    key = key_with_id(selection.database, entity_id)
    query = """SELECT date, count(*) FROM appearances a CROSS JOIN counted c USING (document, entity)
    CROSS JOIN dated USING (document) WHERE entity = ? AND c.mentions GROUP BY date"""
    return dict(selection.database.execute(query, (key,)))
