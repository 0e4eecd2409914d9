"""TEI's lists of people, places and organisations, as rows of an entity file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from denota.formats.read.containers.opening import MOST_BYTES, read_bytes
from denota.formats.read.tei.edition import parse_tei, plain_text
from denota.formats.read.tei.text import NAME_TYPES
from denota.formats.read.tei.tree import Element
from denota.formats.read.uris import entity_id, wikidata_id
from denota.kb.additions import LONGEST_NAME
from denota.support.safe import web_url

_TYPES = {"person": "PER", "personGrp": "ORG", "org": "ORG", "place": "LOC"}
_MAIN = {"main", "primary", "preferred", "pref", "reg", "standard", "std", "display", "index"}
_NAME_PARTS = ("forename", "nameLink", "surname", "genName")  # in the order in which they are said
_DATE_ATTRIBUTES = ("when", "when-iso", "notBefore", "from")


def tei_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its line."""
    file, line, counted = parse_tei(read_bytes(path, MOST_BYTES), str(path)), 1, 0
    for entry in file.root.descendants(*_TYPES):
        line, counted = line + file.source.count(b"\n", counted, entry.start), entry.start
        if names := _names(entry):
            own_id = {"id": entry.attributes["xml:id"]} if "xml:id" in entry.attributes else {}
            yield (
                line,
                own_id | {"name": names[0], "aliases": names[1:], "type": _TYPES[entry.tag]} | _facts(entry),
            )


def _names(entry: Element) -> list[str]:
    """The main one first. Beside a name, a place's `country` or `region` says where it is."""
    own = [each for each in entry.elements() if each.tag in ("name", "geogName") or each.tag.endswith("Name")]
    own = [each for each in own if NAME_TYPES.get(each.tag) in (None, _TYPES[entry.tag])]
    own = own or [each for each in entry.elements(*NAME_TYPES, "label", "head") if entry.tag == "place"][:1]
    own.sort(key=lambda each: each.attributes.get("type", "").lower() not in _MAIN)
    nicknames = [part for each in own for part in each.elements("addName")]
    names = [*map(_as_said, own), *map(plain_text, nicknames)]
    return list(dict.fromkeys(each for each in names if 0 < len(each) <= LONGEST_NAME))


def _as_said(name: Element) -> str:
    """Lists often have the surname first, and nothing between the parts."""
    if not (name.elements("surname") and name.elements("forename")):
        return plain_text(name)
    return " ".join(plain_text(part) for tag in _NAME_PARTS for part in name.elements(tag))


def _facts(entry: Element) -> dict[str, Any]:
    within = [entry, *entry.elements("location")]
    said = [entry.attributes.get(each, "") for each in ("sameAs", "corresp", "ref")]
    ids = [*" ".join(said).split(), *map(plain_text, entry.elements("idno"))]
    position = " ".join(plain_text(geo) for each in within for geo in each.elements("geo"))
    degrees = position.replace(", ", " ").split()
    degrees = degrees[0].split(",") if len(degrees) == 1 else degrees
    return {
        "description": "; ".join(map(plain_text, entry.elements("occupation", "desc", "note", "p"))),
        "contexts": [
            plain_text(area) for each in within for area in each.elements("settlement", "region", "country")
        ],
        "born": _date(entry.elements("birth")),
        "died": _date(entry.elements("death")),
        "same_as": list(filter(None, (wikidata_id(each) or entity_id(each) for each in ids))),
        "url": next(filter(None, map(web_url, ids)), ""),
        **(dict(zip(("lat", "lon"), degrees, strict=False)) if len(degrees) > 1 else {}),
    }


def _date(events: list[Element]) -> str:
    dated = [each for event in events for each in (event, *event.elements("date"))]
    given = (each.attributes[key] for each in dated for key in _DATE_ATTRIBUTES if key in each.attributes)
    return next(given, "") or "".join(map(plain_text, events[:1]))
