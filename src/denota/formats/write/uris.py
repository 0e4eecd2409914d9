"""Entities as URIs, for the protocols of the Semantic Web."""

import re
from urllib.parse import quote, unquote

from denota.documents import Mention
from denota.formats.read.uris import OWN_URI, WIKIPEDIA_URL
from denota.support.safe import web_url

_NOT_IN_WIKI = "http://aksw.org/notInWiki/"


def as_iri(text: str, also: str = "") -> str:
    """Letters with accents stay as they are."""
    return re.sub(
        rf'[\x00-\x20"<>\\^`{{|}}\x7f-\x9f\ud800-\udfff{also}]',
        lambda found: quote(found[0], errors="replace"),
        text,
    )


def entity_uri(mention: Mention) -> str:
    """DBpedia's for a Wikipedia page, else the entity's own URL."""
    if mention.entity is None:
        return _NOT_IN_WIKI + quote("_".join(mention.text.split()), errors="replace")
    url = web_url(mention.url)
    if page := WIKIPEDIA_URL.fullmatch(url or ""):
        host = "dbpedia.org" if page[1] in (None, "en") else f"{page[1]}.dbpedia.org"
        return f"http://{host}/resource/{as_iri(unquote(page[2]), '%?#')}"
    return as_iri(url) if url else OWN_URI + quote(mention.entity, errors="replace")
