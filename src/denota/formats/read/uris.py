"""The ids that the URIs of entities stand for."""

import re
from urllib.parse import unquote

WIKIPEDIA_URL = re.compile(r"https?://(?:simple|(\w+))\.wikipedia\.org/wiki/(.+)")
_DBPEDIA = re.compile(r"https?://(?:(\w+)\.)?dbpedia\.org/resource/(.+)")
_WIKIDATA = re.compile(r"(?:https?://(?:\w+\.)?wikidata\.org/(?:wiki|entity)/|wd:)?(Q[1-9]\d*)", re.I)
_GEONAMES = re.compile(r"https?://\w+\.geonames\.org/(\d+).*")
OWN_URI = "urn:denota:"


def entity_id(uri: str) -> str | None:
    """The id that a URI stands for, or None for one outside the known KBs."""
    if page := _DBPEDIA.fullmatch(uri) or WIKIPEDIA_URL.fullmatch(uri):
        return unquote(page[2]).replace("_", " ")
    if place := _GEONAMES.fullmatch(uri):
        return f"geonames:{place[1]}"
    return unquote(uri.removeprefix(OWN_URI)) if uri.startswith(OWN_URI) else None


def wikidata_id(text: str) -> str | None:
    """From the id itself, or from its address."""
    found = _WIKIDATA.fullmatch(text)
    return found[1].upper() if found else None
