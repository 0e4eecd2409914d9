"""Wikidata's JSON dump: types, positions, sizes and other names for a wiki's articles."""

import json
from collections.abc import Iterator
from typing import Any

from denota.build.sources.records import Fact, Item, SideName, Skipped
from denota.kb.schema import NameKind

_EARTH = "/Q2"
_KM2 = {"Q712226": 1.0, "Q25343": 1e-6, "Q35852": 0.01, "Q232291": 2.589988, "Q81292": 0.004046856}
# The commonest classes. Following every subclass would take a second pass over 100 GB.
_PLACES = frozenset(
    [
        "Q2221906",
        "Q6256",
        "Q3624078",
        "Q3024240",
        "Q515",
        "Q3957",
        "Q532",
        "Q486972",
        "Q15284",
        "Q56061",
        "Q5107",
        "Q82794",
        "Q4022",
        "Q8502",
        "Q23442",
        "Q23397",
        "Q165",
    ]
)
_ORGANISATIONS = frozenset(
    [
        "Q43229",
        "Q4830453",
        "Q783794",
        "Q6881511",
        "Q891723",
        "Q7278",
        "Q3918",
        "Q3914",
        "Q476028",
        "Q847017",
        "Q12973014",
        "Q215380",
        "Q327333",
        "Q484652",
        "Q163740",
    ]
)
_HEADQUARTERS, _LEGAL_FORM = "P159", "P1454"


def read_items(lines: bytes, lang: str) -> Iterator[Item]:
    site = f"{lang}wiki"
    for line in lines.split(b"\n"):
        # Most items have no article in this wiki, and parsing them would be most of the work.
        if f'"{site}"'.encode() in line:
            try:
                item = json.loads(line.rstrip(b", \r"))
                if site in item["sitelinks"]:
                    yield from list(_describe(item, item["sitelinks"][site]["title"], lang))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                yield Skipped(line[:40].decode("utf-8", "replace"), f"not a Wikidata item ({error!r})")


def _values(item: dict[str, Any], property_id: str, *, current: bool = False) -> list[Any]:
    """Of the preferred statements if there are any, else the normal ones; the latest first."""
    statements = (item.get("claims") or {}).get(property_id, [])
    if current:
        statements = [each for each in statements if not _has_ended(each)]
    for rank in "preferred", "normal":
        if ranked := [each for each in statements if each["rank"] == rank]:
            snaks = [each["mainsnak"] for each in sorted(ranked, key=_date, reverse=True)]
            return [snak["datavalue"]["value"] for snak in snaks if snak["snaktype"] == "value"]
    return []


def _has_ended(statement: dict[str, Any]) -> bool:
    """An unknown end date is an end too."""
    return any(each["snaktype"] != "novalue" for each in (statement.get("qualifiers") or {}).get("P582", []))


def _date(statement: dict[str, Any]) -> str:
    dates = (statement.get("qualifiers") or {}).get("P585", [])
    return next(
        (str(each["datavalue"]["value"]["time"]) for each in dates if each["snaktype"] == "value"), ""
    )


def _describe(item: dict[str, Any], title: str, lang: str) -> Iterator[Item]:
    position: dict[str, Any] = next(
        (each for each in _values(item, "P625") if each["globe"].endswith(_EARTH)), {}
    )
    areas = ((each["amount"], _KM2.get(each["unit"].rpartition("/")[2])) for each in _values(item, "P2046"))
    parents = _values(item, "P131", current=True) + _values(item, "P17", current=True)
    yield Fact(
        id=title,
        qid=item["id"],
        type=_type(item, located=bool(position)),
        lat=position.get("latitude"),
        lon=position.get("longitude"),
        population=next((float(each["amount"]) for each in _values(item, "P1082")), None),
        area=next((float(amount) * unit for amount, unit in areas if unit), None),
        image=next(iter(_values(item, "P18")), None),
        parent_qid=parents[0]["id"] if parents and position else None,
    )
    labels, aliases = item.get("labels") or {}, item.get("aliases") or {}
    label = [labels[code] for code in (lang, "mul", "en") if code in labels][:1]
    for name in [*label, *aliases.get(lang, ()), *aliases.get("mul", ())]:
        yield SideName(title, name["value"], NameKind.ALIAS)


def _type(item: dict[str, Any], *, located: bool) -> str | None:
    classes = {each["id"] for each in _values(item, "P31")}
    if "Q5" in classes:
        return "PER"
    # Places first, since a country is an organisation too.
    if classes & _PLACES or (located and _values(item, "P1082")):
        return "LOC"
    return (
        "ORG"
        if classes & _ORGANISATIONS or _values(item, _HEADQUARTERS) or _values(item, _LEGAL_FORM)
        else None
    )
