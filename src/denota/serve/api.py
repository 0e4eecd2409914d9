"""Denota's own routes."""

import io
from dataclasses import asdict, replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Response

from denota.documents import Document, LinkedDocument
from denota.errors import DenotaError
from denota.formats.read.decoding import decode
from denota.formats.read.jsonl import parse_line
from denota.formats.read.nif import Nif
from denota.formats.write import nif
from denota.formats.write.formats import VIEW_CANDIDATES, writer
from denota.formats.write.html import view_data
from denota.kb.catalog.search import search
from denota.pipeline.mentions import Detail
from denota.serve.negotiation import accepted
from denota.serve.schemas import DOCUMENT, FILES, LINKED, described
from denota.serve.service import Body, Linkers, Service
from denota.serve.uploads import UNREAD, Files
from denota.support.safe import to_json
from denota.text.languages import language_code

router = APIRouter()

_MEDIA_TYPES = {"xml": "application/xml", "csv": "text/csv", "geojson": "application/geo+json"}
_FORMATS = {"application/json": "json", "text/xml": "xml"} | {
    each: name for name, each in _MEDIA_TYPES.items()
}
_REFUSED_HEADER = "Denota-Refused"
_MOST_REFUSALS = 500
_FOR_PAGE = Detail(top_k=VIEW_CANDIDATES, explain=True)


async def _detail(
    top_k: Annotated[int, Query(ge=0, le=50)] = 0,
    explain: bool = False,
    min_confidence: Annotated[float, Query(ge=0, le=1)] = 0.0,
) -> Detail:
    return Detail(min_confidence, top_k, explain)


async def _format(
    name: Annotated[str | None, Query(alias="format", pattern="^(json|xml|csv|geojson)$")] = None,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> str:
    return name or _FORMATS[accepted(accept, _FORMATS)]


Wanted = Annotated[Detail, Depends(_detail)]
Format = Annotated[str, Depends(_format)]


def _json(body: bytes) -> Any:
    return parse_line(decode(body, "The request"))


def json_response(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")


def _formatted(documents: list[LinkedDocument], name: str) -> Response:
    out = io.StringIO()
    writer(name)(documents, out)
    return Response(
        out.getvalue().encode("utf-8", "replace"), media_type=f"{_MEDIA_TYPES[name]}; charset=utf-8"
    )


@router.post("/api/link", **described(DOCUMENT, LINKED))
def link(service: Linkers, body: Body, detail: Wanted, name: Format) -> Response:
    """Link one document."""
    linked = service.link_one(Document.from_dict(_json(body)), detail)
    return json_response(linked.to_dict()) if name == "json" else _formatted([linked], name)


@router.post(
    "/api/batch", **described({"type": "array", "items": DOCUMENT}, {"type": "array", "items": LINKED})
)
def batch(service: Linkers, body: Body, detail: Wanted, name: Format) -> Response:
    """Link a list of documents, and cluster NILs across them."""
    values = _json(body)
    if not isinstance(values, list):
        raise DenotaError("A batch is a JSON list of documents.")
    documents = []
    for number, value in enumerate(values, 1):
        try:
            documents.append(Document.from_dict(value))
        except DenotaError as error:
            raise DenotaError(f"document {number}: {error}") from None
    return _listed(service.link(documents, detail), name)


@router.post("/api/files", **described(FILES, {"type": "array", "items": LINKED}, "multipart/form-data"))
def link_files(service: Linkers, upload: Files, detail: Wanted, name: Format) -> Response:
    """Link the documents in files of any kind that `denota link` reads, and cluster NILs across them."""
    return _listed(upload.link(service, detail), name)


def _listed(linked: list[LinkedDocument], name: str) -> Response:
    response = (
        json_response([each.to_dict() for each in linked]) if name == "json" else _formatted(linked, name)
    )
    return _naming_refused(response, linked)


def _naming_refused(response: Response, linked: list[LinkedDocument]) -> Response:
    """Only JSON has a place for a document's error."""
    if refused := [f"{number};lang={each.lang}" for number, each in enumerate(linked, 1) if each.error]:
        response.headers[_REFUSED_HEADER] = ", ".join(refused[:_MOST_REFUSALS])
    return response


@router.get("/api/entity")
def entity(
    service: Linkers, entity_id: Annotated[str, Query(alias="id")], lang: str | None = None
) -> Response:
    """Look an entity up by its id."""
    found = service.linker.entity(entity_id, lang=lang)
    if found is None:
        raise HTTPException(404, f"The KB has no entity with the id {entity_id!r}.")
    return json_response(asdict(found))


@router.get("/api/search")
def search_entities(
    service: Linkers,
    q: Annotated[str, Query(min_length=1, max_length=200)],
    lang: str | None = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
) -> Response:
    """Find entities by a name, as `denota match` does, and then by its start."""
    stacks = service.linker.stacks
    with stacks.blaming_damage():
        hits = search([stacks.for_language(language_code(lang))] if lang else list(stacks.each()), q, limit)
    return json_response([asdict(found) | {"score": score} for found, score in hits])


@router.post("/nif", openapi_extra={"requestBody": {"content": {"application/x-turtle": {}}}})
def link_nif(service: Linkers, body: Body, lang: str | None = None) -> Response:
    """Link NIF documents in Turtle, with or without spans, as GERBIL and ELEVANT send them."""
    request = Nif(decode(body, "The request"))
    linked = service.link([replace(each, lang=lang) for each in request.documents], Detail())
    if all(each.error for each in linked):
        raise DenotaError(linked[0].error)
    return _naming_refused(
        Response(nif.answer(request, linked), media_type="application/x-turtle; charset=utf-8"), linked
    )


@router.post("/page/link", include_in_schema=False)
def link_for_page(service: Linkers, body: Body) -> Response:
    return _for_page(service, [service.link_one(Document.from_dict(_json(body)), _FOR_PAGE)])


@router.post("/page/files", include_in_schema=False)
def files_for_page(service: Linkers, upload: Files) -> Response:
    return _for_page(service, upload.link(service, _FOR_PAGE))


def _for_page(service: Service, linked: list[LinkedDocument]) -> Response:
    shown = [service.linker.with_entities(each) for each in linked if not each.error]
    faults = [
        each.error if each.lang == UNREAD else f"{each.id}: {each.error}" for each in linked if each.error
    ]
    faults += [f"{each.id}: {each.extra['unread']}" for each in shown if each.extra.get("unread")]
    kbs = [
        {
            "lang": lang,
            "layers": service.layer_names(lang),
            "lacksWikipedia": service.linker.stacks.lacks_wikipedia(lang),
        }
        for lang in dict.fromkeys(each.lang for each in shown)
    ]
    return json_response({**view_data(shown), "kbs": kbs, "faults": faults})
