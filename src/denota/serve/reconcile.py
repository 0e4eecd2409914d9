"""The Reconciliation Service API 0.2, which OpenRefine speaks."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qsl, unquote, unquote_plus

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from denota.documents import standard_type
from denota.errors import DenotaError
from denota.formats.read.decoding import decode
from denota.kb.catalog.search import Hit, ranked, search
from denota.kb.schema import TYPE_WORDS, Entity
from denota.resolve.correct.matches import corrected_match
from denota.resolve.correct.obey import Obeyer
from denota.resolve.match.answers import Match
from denota.resolve.match.candidates import Cell
from denota.serve.api import json_response
from denota.serve.service import Body, Linkers, Service
from denota.support.safe import web_url

PREFIX = "/reconcile"
router = APIRouter(prefix=PREFIX, include_in_schema=False)

_SURE = 0.9
_MOST_QUERIES, _MOST_IDS = 1000, 10_000
_SUGGESTED = 10
_ANY_TYPE = {"id": "ANY", "name": "Anything"}
# By the Entity's field.
_PROPERTIES = {
    "lat": "Latitude",
    "lon": "Longitude",
    "region": "Region",
    "country": "Country",
    "country_code": "Country code",
    "qid": "Wikidata id",
    "population": "Population",
    "type": "Type",
    "kind": "Kind",
    "description": "Description",
    "url": "URL",
}
_CONTEXT = {"city": "City", "date": "Date or year", "context": "Any other context"}
_CARD = """<div style="font:13px/1.4 system-ui,sans-serif;color:#222;overflow-wrap:anywhere">
<strong>{name}</strong> <span style="color:#666">{facts}</span><p style="margin:4px 0">{description}</p></div>"""


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


class _Property(BaseModel):
    v: Annotated[list[Any], BeforeValidator(_as_list)] = []


class _Query(BaseModel, coerce_numbers_to_str=True):
    query: str | None = None
    type: Annotated[list[str], BeforeValidator(_as_list)] = []
    limit: int | None = Field(None, ge=0)
    properties: list[_Property] = []

    @property
    def cell(self) -> Cell:
        values = (value for each in self.properties for value in each.v)
        said = (
            value.get("name") or value.get("id") if isinstance(value, dict) else value for value in values
        )
        return Cell(self.query or "", tuple(str(each) for each in said if each is not None))


class _Wanted(BaseModel):
    id: str


class _Extension(BaseModel):
    ids: list[str] = Field(max_length=_MOST_IDS)
    properties: list[_Wanted] = Field(max_length=100)


_Queries: TypeAdapter[dict[str, _Query]] = TypeAdapter(
    Annotated[dict[str, _Query], Field(max_length=_MOST_QUERIES)]
)


@router.api_route("", methods=["GET", "POST"])
@router.api_route("/", methods=["GET", "POST"])
def reconcile(service: Linkers, request: Request, body: Body) -> Response:
    given = {**request.query_params, **dict(parse_qsl(decode(body, "The request")))}
    try:
        if "queries" in given:
            return json_response(_answers(service, _Queries.validate_json(given["queries"])))
        if "extend" in given:
            return json_response(_extended(service, _Extension.model_validate_json(given["extend"])))
    except ValidationError as error:
        fault = error.errors()[0]
        raise DenotaError(f"{'.'.join(map(str, fault['loc'])) or 'The request'}: {fault['msg']}.") from None
    if body:
        raise DenotaError(
            "Send a form with `queries` or `extend`, as the Reconciliation Service API 0.2 has it."
        )
    return json_response(_manifest(service, str(request.base_url).rstrip("/") + PREFIX))


def _manifest(service: Service, url: str) -> dict[str, Any]:
    return {
        "versions": ["0.2"],
        "name": f"Denota: {' over '.join(Path(part.address.name).name for part in service.linker.stack.parts)}",
        "identifierSpace": f"{url}/entity",
        "schemaSpace": f"{url}/schema",
        "defaultTypes": [_ANY_TYPE, *_named(TYPE_WORDS)],
        "view": {"url": url + "/view?id={{id}}"},
        "preview": {"url": url + "/preview?id={{id}}", "width": 400, "height": 120},
        "suggest": {
            kind: {
                "service_url": url,
                "service_path": f"/suggest/{kind}",
                "flyout_service_path": f"/flyout/{kind}?id=${{id}}",
            }
            for kind in ("entity", "type", "property")
        },
        "extend": {"propose_properties": {"service_url": url, "service_path": "/properties"}},
        "batchSize": 50,
    }


def _named(names: dict[str, str], prefix: str = "") -> list[dict[str, str]]:
    start = prefix.strip().lower()
    return [{"id": key, "name": name} for key, name in names.items() if start in f"{key} {name}".lower()]


def _types(labels: list[str]) -> frozenset[str]:
    """One that we do not have, such as a Wikidata class, narrows nothing."""
    types = frozenset(standard_type(label) or "" for label in labels)
    return frozenset() if "" in types else types


def _answers(service: Service, queries: dict[str, _Query]) -> dict[str, Any]:
    by_types, found = defaultdict(list), dict[str, list[Hit]]()
    for key, query in queries.items():
        by_types[_types(query.type)].append(key)
    for types, keys in by_types.items():
        cells = [queries[key].cell for key in keys]
        found |= dict(zip(keys, ranked([service.linker.stack], cells, types), strict=True))
    obeyer, lang = service.obeyer(), service.linker.stacks.lang
    found = {key: _corrected(obeyer, lang, queries[key].cell.name, hits) for key, hits in found.items()}
    return {
        key: {"result": list(map(_candidate, found[key][: query.limit or 5]))}
        for key, query in queries.items()
    }


def _corrected(obeyer: Obeyer, lang: str, name: str, hits: list[Hit]) -> list[Hit]:
    """Where a correction decides a name, its answer is the only candidate."""
    best = next((hit.entity.id for hit in hits[:1] if hit.score > 0.5), None)
    match = corrected_match(obeyer, lang, Match(name, best))
    if match.confidence != 1:
        return hits
    entity = match.entity and obeyer.entity_of(match.entity, lang)
    return [Hit(entity, 1.0)] if entity else []


def _candidate(hit: Hit) -> dict[str, Any]:
    return {
        **_summary(hit.entity),
        "type": _types_of(hit.entity),
        "score": round(100 * hit.score, 1),
        "match": hit.score >= _SURE,
    }


def _summary(entity: Entity) -> dict[str, Any]:
    return {"id": entity.id, "name": entity.label} | (
        {"description": entity.description} if entity.description else {}
    )


def _types_of(entity: Entity) -> list[dict[str, str]]:
    return [{"id": entity.type, "name": TYPE_WORDS[entity.type]} if entity.type else _ANY_TYPE]


def _extended(service: Service, extension: _Extension) -> dict[str, Any]:
    wanted = [each.id for each in extension.properties]

    def values(entity: Entity | None, name: str) -> Iterator[dict[str, Any]]:
        if entity and name in _PROPERTIES and (value := getattr(entity, name)) is not None:
            yield {type(value).__name__: value}  # The protocol's keys are str, int and float too.

    entities = {key: service.linker.entity(key) for key in extension.ids}
    return {
        "meta": [{"id": name, "name": (_PROPERTIES | _CONTEXT).get(name, name)} for name in wanted],
        "rows": {
            key: {name: list(values(entity, name)) for name in wanted} for key, entity in entities.items()
        },
    }


@router.get("/suggest/entity")
def suggest_entity(
    service: Linkers,
    prefix: Annotated[str, Query(max_length=200)] = "",
    cursor: Annotated[int, Query(ge=0, le=200)] = 0,
    types: Annotated[list[str] | None, Query(alias="type")] = None,
) -> Response:
    hits = (
        search([service.linker.stack], prefix, cursor + _SUGGESTED, _types(types or []))
        if prefix.strip()
        else []
    )
    return json_response(
        {"result": [_summary(each) | {"notable": _types_of(each)} for each, _ in hits[cursor:]]}
    )


@router.get("/suggest/type")
def suggest_type(prefix: str = "", cursor: Annotated[int, Query(ge=0)] = 0) -> Response:
    return json_response({"result": _named(TYPE_WORDS, prefix)[cursor:]})


@router.get("/suggest/property")
def suggest_property(prefix: str = "", cursor: Annotated[int, Query(ge=0)] = 0) -> Response:
    known = _PROPERTIES | _CONTEXT
    # Any column can be context, whatever it is called.
    return json_response({"result": (_named(known, prefix) or _named(known, "context"))[cursor:]})


@router.get("/properties")
def propose_properties(
    kind: Annotated[str, Query(alias="type")] = "", limit: Annotated[int | None, Query(ge=0)] = None
) -> Response:
    return json_response(
        {"type": kind, "properties": _named(_PROPERTIES)[:limit]} | ({"limit": limit} if limit else {})
    )


def _entity(service: Service, request: Request) -> Entity:
    # In a cell's link, OpenRefine leaves an id's `&` and `+` as they are, so the whole query is the id.
    # In a column of URLs, it writes a space as `+`.
    written = request.url.query.removeprefix("id=")
    for entity_id in unquote(written), unquote_plus(written):
        if entity := service.linker.entity(entity_id):
            return entity
    raise HTTPException(404, f"The KB has no entity with the id {unquote(written)!r}.")


def _card(entity: Entity) -> str:
    facts = " · ".join(filter(None, [TYPE_WORDS.get(entity.type or ""), entity.id, entity.qid]))
    return _CARD.format(
        name=escape(entity.label), facts=escape(facts), description=escape(entity.description or "")
    )


@router.get("/flyout/{kind}")
def flyout(service: Linkers, request: Request, kind: str, key: Annotated[str, Query(alias="id")]) -> Response:
    """What OpenRefine shows beside a suggestion."""
    html = (
        _card(_entity(service, request))
        if kind == "entity"
        else (TYPE_WORDS | _PROPERTIES | _CONTEXT).get(key, "")
    )
    return json_response({"id": key, "html": html})


@router.get("/preview")
def preview(service: Linkers, request: Request) -> Response:
    page = f'<!doctype html><title>Denota</title><body style="background:#fff">{_card(_entity(service, request))}'
    return HTMLResponse(
        page, headers={"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    )


@router.get("/view")
def view(service: Linkers, request: Request) -> Response:
    """Its own page, if it has one."""
    url = web_url(_entity(service, request).url)
    return RedirectResponse(url) if url else preview(service, request)
