"""DBpedia Spotlight's routes, so that its clients can be pointed here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from lxml import etree

from denota.documents import Document, LinkedDocument, Mention, Span
from denota.errors import DenotaError
from denota.formats.read.decoding import STRAY_BYTES, decode
from denota.formats.read.xml import parse_xml
from denota.formats.write.nif import as_turtle
from denota.formats.write.uris import entity_uri
from denota.kb.schema import Entity
from denota.linker import Linker
from denota.pipeline.mentions import Detail
from denota.serve.api import json_response
from denota.serve.negotiation import accepted
from denota.serve.service import Body, Linkers
from denota.support.safe import xml_text

router = APIRouter()

_MEDIA_TYPES = "application/json", "text/xml", "application/xml", "text/turtle", "application/x-turtle"
_TYPES = {
    "PER": "DBpedia:Person,Schema:Person,Http://xmlns.com/foaf/0.1/Person",
    "ORG": "DBpedia:Organisation,Schema:Organization",
    "LOC": "DBpedia:Place,DBpedia:Location,Schema:Place",
}


@dataclass(frozen=True)
class _Filter:
    confidence: float
    support: int
    types: str
    policy: str

    def passes(self, mention: Mention, support: int, types: str) -> bool:
        is_named = bool(_class_names(self.types) & _class_names(types))
        by_type = not self.types.strip() or is_named == (self.policy == "whitelist")
        return by_type and mention.confidence >= self.confidence and support >= self.support


def _class_names(types: str) -> set[str]:
    return {re.split("[:/#]", name)[-1].strip().lower() for name in types.split(",") if name.strip()}


def _fields(encoded: bytes) -> dict[str, str]:
    return dict(parse_qsl(decode(encoded, "The request"), keep_blank_values=True, errors=STRAY_BYTES))


def _read_filter(form: dict[str, str]) -> _Filter:
    for refused in "url", "sparql":
        if form.get(refused):
            raise DenotaError(
                f"`{refused}` is not supported: this server never fetches anything for a caller."
            )
    try:
        confidence, support = float(form.get("confidence") or 0.5), int(form.get("support") or 0)
    except ValueError:
        raise DenotaError(
            "`confidence` must be a number from 0 to 1, and `support` a whole number."
        ) from None
    policy = (form.get("policy") or "whitelist").lower()
    if not 0 <= confidence <= 1 or policy not in ("whitelist", "blacklist"):
        raise DenotaError("`confidence` must be from 0 to 1, and `policy` whitelist or blacklist.")
    return _Filter(confidence, support, form.get("types", ""), policy)


def _spotted(xml: str, lang: str | None) -> Document:
    root = parse_xml(xml.encode("utf-8", "replace"), "`text`", "utf-8")
    text = root.get("text")
    forms = [(form.get("name", ""), form.get("offset", "")) for form in root.iter("surfaceForm")]
    if text is None or not all(name and offset.isdecimal() and len(offset) < 10 for name, offset in forms):
        raise DenotaError(
            '`text` must be <annotation text="…"> with <surfaceForm name="…" offset="…"/> inside.'
        )
    for name, offset in forms:
        if not text.startswith(name, int(offset)):
            raise DenotaError(f"{name!r} is not at offset {offset}. Offsets count code points.")
    return Document(
        text, lang=lang, spans=[Span(int(offset), int(offset) + len(name)) for name, offset in forms]
    )


def _spot(mention: Mention) -> dict[str, Any]:
    return {"@name": mention.text, "@offset": mention.start}


@dataclass(frozen=True)
class _Link:
    mention: Mention
    entity: Entity

    @property
    def types(self) -> str:
        return _TYPES.get(self.entity.type or self.mention.type, "")

    def as_resource(self) -> dict[str, Any]:
        mention = self.mention
        place = {"@surfaceForm": mention.text, "@offset": mention.start}
        return {
            "@URI": entity_uri(mention),
            **place,
            "@similarityScore": mention.confidence,
            **self._shared(),
        }

    def as_candidate(self, all_links: int) -> dict[str, Any]:
        uri = entity_uri(self.mention)
        resource = {
            "@label": self.entity.label,
            "@uri": uri.partition("dbpedia.org/resource/")[2] or uri,
            "@contextualScore": self.mention.confidence,
            "@finalScore": self.mention.confidence,
            "@priorScore": self.entity.links / max(all_links, 1),
        }
        return {**_spot(self.mention), "resource": resource | self._shared()}

    def _shared(self) -> dict[str, Any]:
        second = sum(each.probability for each in (self.mention.candidates or ())[1:])
        share = round(second / self.mention.confidence, 4)
        return {"@support": self.entity.links, "@types": self.types, "@percentageOfSecondRank": share}


def _links(linker: Linker, linked: LinkedDocument, wanted: _Filter) -> Iterator[_Link]:
    for mention in linked.mentions:
        if mention.entity is not None and (entity := linker.entity(mention.entity, lang=linked.lang)):
            link = _Link(mention, entity)
            if wanted.passes(mention, entity.links, link.types):
                yield link


def spotlight(
    action: Literal["annotate", "spot", "candidates", "disambiguate"],
    request: Request,
    service: Linkers,
    body: Body,
) -> Response:
    """Takes `text`, `confidence`, `support`, `types`, `policy` and `lang`, in the query or as a form."""
    media_type = accepted(request.headers.get("accept", ""), _MEDIA_TYPES)
    form = _fields(request.scope["query_string"]) | _fields(body)
    wanted = _read_filter(form)
    if "text" not in form:
        raise DenotaError("`text` is missing. Send it in the query, or in a URL-encoded form.")
    lang = form.get("lang") or None
    document = _spotted(form["text"], lang) if action == "disambiguate" else Document(form["text"], lang=lang)
    linked = service.link_one(document, Detail(top_k=2))
    if action == "spot":
        kept, found = list(linked.mentions), list(map(_spot, linked.mentions))
    else:
        links = list(_links(service.linker, linked, wanted))
        kept = [each.mention for each in links]
        all_links = service.linker.stacks.for_language(linked.lang).kb.counts["links"]
        found = [
            each.as_candidate(all_links) if action == "candidates" else each.as_resource() for each in links
        ]

    if media_type.endswith("turtle"):
        turtle = as_turtle(linked.text, kept, identified=action != "spot")
        return Response(turtle, media_type=f"{media_type}; charset=utf-8")
    as_xml = media_type.endswith("xml")
    if action in ("spot", "candidates"):
        annotation = _strings({"@text": linked.text, **({"surfaceForm": found} if found else {})})
        return (
            _xml_response("annotation", annotation) if as_xml else json_response({"annotation": annotation})
        )
    asked = {f"@{name}": value for name, value in vars(wanted).items()}
    resources = {"Resources": {"Resource": found} if as_xml else found} if found else {}
    annotation = _strings({"@text": linked.text, **asked, "@sparql": "", **resources})
    return _xml_response("Annotation", annotation) if as_xml else json_response(annotation)


for _method in "GET", "POST":
    router.add_api_route("/rest/{action}", spotlight, methods=[_method])


def _strings(value: Any) -> Any:
    """Spotlight writes every scalar as a string."""
    if isinstance(value, dict):
        return {key: _strings(item) for key, item in value.items()}
    return [_strings(item) for item in value] if isinstance(value, list) else str(value)


def _element(tag: str, content: dict[str, Any]) -> etree._Element:
    element = etree.Element(tag)
    for key, value in content.items():
        if key.startswith("@"):
            element.set(key[1:], xml_text(value))
        else:
            element.extend(_element(key, item) for item in (value if isinstance(value, list) else [value]))
    return element


def _xml_response(tag: str, content: dict[str, Any]) -> Response:
    return Response(
        etree.tostring(_element(tag, content), encoding="utf-8", xml_declaration=True), media_type="text/xml"
    )
