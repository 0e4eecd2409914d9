"""W3C Web Annotations in JSON-LD: one page, with an annotation for each mention."""

import uuid
from collections.abc import Iterable
from typing import Any, TextIO
from urllib.parse import quote

from denota.documents import LinkedDocument, Mention, id_text
from denota.formats.read.uris import OWN_URI
from denota.formats.write.uris import as_iri
from denota.support.safe import to_json, web_url

# The model has no word for a confidence, and lets a context add one.
_CONTEXT = [
    "http://www.w3.org/ns/anno.jsonld",
    {"confidence": "http://www.w3.org/2005/11/its/rdf#taConfidence"},
]
_QUOTED_CHARACTERS = 32


def write_annotations(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    out.write(f'{{"@context": {to_json(_CONTEXT)}, "type": "AnnotationPage", "items": [')
    page = uuid.NAMESPACE_URL
    for number, item in enumerate(
        _annotation(each, mention) for each in documents for mention in each.mentions
    ):
        out.write(f"{',' if number else ''}\n{to_json(item)}")
        page = uuid.uuid5(page, item["id"])
    out.write(f'\n], "id": "{page.urn}"}}\n')


def _annotation(document: LinkedDocument, mention: Mention) -> dict[str, Any]:
    source, start, end = _source(document), mention.start, mention.end
    quoted = {
        "exact": mention.text,
        "prefix": document.text[max(start - _QUOTED_CHARACTERS, 0) : start],
        "suffix": document.text[end : end + _QUOTED_CHARACTERS],
    }
    bodies = [{"type": "TextualBody", "purpose": "tagging", "value": mention.type}]
    if identity := _identity(mention):
        bodies.insert(0, {"type": "SpecificResource", "purpose": "identifying", "source": identity})
    return {
        "id": uuid.uuid5(uuid.NAMESPACE_URL, f"{source}#char={start},{end}").urn,
        "type": "Annotation",
        "motivation": "identifying",
        "body": bodies,
        "target": {
            "type": "SpecificResource",
            "source": source,
            "selector": [
                {"type": "TextQuoteSelector", **quoted},
                {"type": "TextPositionSelector", "start": start, "end": end},
            ],
        },
        "confidence": mention.confidence,
    }


def _source(document: LinkedDocument) -> str:
    own_id, url = id_text(document.id), document.extra.get("url")
    address = web_url(own_id) or (web_url(url) if isinstance(url, str) else None)
    return as_iri(address) if address else f"{OWN_URI}document:{quote(own_id, errors='replace')}"


def _identity(mention: Mention) -> str | None:
    if url := web_url(mention.url):
        return as_iri(url)
    if mention.qid:
        return f"http://www.wikidata.org/entity/{quote(mention.qid)}"
    key = mention.entity or mention.cluster
    return key and OWN_URI + quote(key, errors="replace")
