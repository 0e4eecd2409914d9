"""The routes behind a collection's explorer. They are the page's own, and no promise to programs."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from denota.collection.collecting import Collector
from denota.collection.correcting import Change, decide, undo_corrections
from denota.collection.database import Database, opened, reading
from denota.collection.entity_filter import EntityFilter
from denota.collection.explore import choices, listings, pages, review, screening, searching, shown
from denota.collection.hits import Status
from denota.collection.linking import Linking
from denota.collection.removing import erase, remove_documents
from denota.collection.scans import StoredScans
from denota.collection.stored_corrections import revision, stored_corrections
from denota.formats.write.assets import assemble
from denota.linker import Linker
from denota.resolve.correct.rules import Corrections
from denota.serve.api import json_response
from denota.serve.config import COLLECTION, Config
from denota.serve.uploads import Files

router = APIRouter(prefix=COLLECTION, include_in_schema=False)

_STYLES = ("base.css", "card.css", "charts.css", "hits.css", "explorer/explorer.css")
_SCRIPTS = (
    *("dom.js", "map.js", "card.js", "pointing.js", "text.js", "charts.js", "hits.js", "server.js"),
    *(
        f"explorer/{name}.js"
        for name in (
            "parts",
            "filters",
            "changes",
            "correcting",
            "lists",
            "screening",
            "entity",
            "document",
            "review",
            "router",
        )
    ),
)
_MOST_ROWS = 10**9


def page(config: Config) -> str:
    data = {"name": Path(config.collection or "").stem, "writable": config.writable, "marks": searching.MARKS}
    return assemble("explorer/explorer.html", _STYLES, _SCRIPTS, data)


class Explored:
    """Each request has a connection of its own, so it sees what other programs have written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._opened: tuple[str, Linker] | None = None
        self._corrections: tuple[object, Corrections] = None, Corrections()

    def corrections(self) -> Corrections:
        with opened(self.path) as database, reading(database):
            if (state := revision(database)) != self._corrections[0]:
                self._corrections = state, stored_corrections(database)
        return self._corrections[1]

    def linker(self, database: Database) -> Linker:
        linking = Linking.of(database)
        stamp = linking.stamp()
        if not self._opened or self._opened[0] != stamp:
            self._opened = stamp, linking.linker()
        return self._opened[1]

    def read(self, query: Callable[..., Any], *arguments: Any) -> Response:
        with opened(self.path) as database, reading(database):
            response = json_response(query(database, *arguments))
        response.headers["Cache-Control"] = "no-store"
        return response

    def ask(self, query: Callable[..., Any], *arguments: Any) -> Response:
        return self.read(lambda database: query(database, self.linker(database), *arguments))

    def correct(self, change: Callable[..., Change], given: Any) -> Response:
        with opened(self.path) as database:
            made = change(database, self.linker(database), given)
        return json_response(
            {"numbers": made.numbers, "mentions": made.mentions, "documents": made.documents}
        )


async def _explored(request: Request) -> Explored:
    explored: Explored = request.app.state.explored
    return explored


async def _changeable(request: Request) -> Explored:
    """A browser says where a request comes from, and no page can make it say otherwise."""
    headers = request.headers
    if not request.app.state.config.writable:
        raise HTTPException(403, "The collection is read-only here. To change it, serve it with --writable.")
    # Behind a proxy, Host may be another than the page's.
    is_own = urlsplit(headers.get("origin", "")).netloc == headers.get("host")
    if headers.get("sec-fetch-site", "same-origin" * is_own) != "same-origin":
        raise HTTPException(403, "Only the explorer's own page may change the collection.")
    return await _explored(request)


async def _fitting(request: Request) -> EntityFilter:
    """A list's column is chosen as in where.party=Green."""
    given = request.query_params
    return EntityFilter(
        types=given.getlist("type"),
        kinds=given.getlist("kind"),
        countries=given.getlist("country"),
        cells=[
            f"{name.removeprefix('where.')}={cell}"
            for name, cell in given.items()
            if name.startswith("where.")
        ],
    )


Fitting = Annotated[EntityFilter, Depends(_fitting)]
Read = Annotated[Explored, Depends(_explored)]
Written = Annotated[Explored, Depends(_changeable)]
Id = Annotated[str, Query(alias="id")]
Count = Annotated[int, Query(ge=0, le=_MOST_ROWS)]
Words = Annotated[str, Query(alias="q", max_length=200)]


@router.get("/overview")
def overview(explored: Read) -> Response:
    return explored.read(listings.overview)


@router.get("/entities")
def entities(explored: Read, fitting: Fitting, words: Words = "", page: Count = 0) -> Response:
    return explored.read(listings.entities_page, fitting, words, page)


@router.get("/list")
def entries(explored: Read, fitting: Fitting, status: Status | None = None, page: Count = 0) -> Response:
    return explored.read(screening.list_page, fitting, status, page)


@router.get("/documents")
def documents(explored: Read, period: str | None = None, page: Count = 0) -> Response:
    return explored.read(listings.documents, period, page)


@router.get("/search")
def search(explored: Read, words: Words = "", page: Count = 0) -> Response:
    return explored.read(searching.search, words, page)


@router.get("/entity")
def entity(
    explored: Read,
    entity_id: Id,
    period: str | None = None,
    companion: Annotated[str | None, Query(alias="with")] = None,
    page: Count = 0,
) -> Response:
    return explored.read(pages.entity_page, entity_id, period, companion, page)


@router.get("/document")
def document(
    explored: Read, document_id: Id, at: Annotated[int | None, Query(ge=0)] = None, words: Words = ""
) -> Response:
    return explored.read(pages.document_page, document_id, at, words)


@router.get("/review")
def doubts(explored: Read, skip: Count = 0) -> Response:
    return explored.read(review.review, skip)


@router.get("/corrections")
def corrections(explored: Read, page: Count = 0) -> Response:
    return explored.read(pages.corrections, page)


@router.get("/candidates")
def candidates(explored: Read, document: str, start: Count, end: Count) -> Response:
    return explored.ask(choices.weighed_again, document, start, end)


@router.get("/called")
def called(explored: Read, words: Words) -> Response:
    return explored.ask(choices.called, words)


@router.post("/corrections")
def correct(explored: Written, places: list[dict[str, Any]]) -> Response:
    return explored.correct(decide, places)


@router.post("/undo")
def undo(explored: Written, numbers: list[int]) -> Response:
    return explored.correct(undo_corrections, set(numbers))


@router.post("/files")
def add_files(explored: Written, upload: Files) -> Response:
    faults: list[str] = []
    with opened(explored.path) as database:
        collector = Collector(database, explored.linker(database), faults.append)
        collector.add(upload.read(StoredScans(explored.path)))
        stored = [shown.heading(database, key) | {"isNew": is_new} for key, is_new in collector.latest]
    return json_response({"counts": collector.counts, "faults": faults, "documents": stored})


@router.post("/remove")
def remove(explored: Written, ids: list[str]) -> Response:
    with opened(explored.path) as database:
        removal = remove_documents(database, explored.linker(database), ids)
        erase(database)
    return json_response(removal._asdict())
