"""TAC-KBP's queries and answers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from denota.documents import Document, Span
from denota.errors import DenotaError
from denota.formats.read.containers.opening import opened
from denota.formats.read.text_files import read_text
from denota.formats.read.xml import parse_xml

_TAG = re.compile(r"<[^<>]*+>")
_TYPES = {"PER", "ORG", "GPE", "LOC", "FAC", "UKN", "MISC"}


@dataclass(frozen=True)
class TacQuery:
    id: str
    name: str
    document: str
    start: int | None
    last: int | None


def read_queries(path: Path) -> list[TacQuery]:
    with opened(path) as file:
        root = parse_xml(file.read(), path)
    queries = []
    for element in root.iter("query"):
        name, document, *offsets = (
            (element.findtext(tag) or "").strip() for tag in ("name", "docid", "beg", "end")
        )
        if not (element.get("id") and name and document) or not all(
            offset.isdecimal() for offset in offsets if offset
        ):
            raise DenotaError(
                f"{path}, line {element.sourceline}: a query needs an id, a name and a docid, and whole offsets if any."
            )
        start, last = (int(offset) if offset else None for offset in offsets)
        queries.append(TacQuery(element.get("id"), name, document, start, last))
    if not queries:
        raise DenotaError(f"{path} has no TAC queries.")
    return queries


def source_files(folder: Path, queries: Iterable[TacQuery]) -> dict[str, Path]:
    """A document's file is named by its id, with or without a suffix, anywhere under the folder."""
    if not folder.is_dir():
        raise DenotaError(f"There is no folder {folder} of source documents.")
    wanted = {query.document for query in queries}
    names = (
        (name, path)
        for path in sorted(folder.rglob("*"))
        for name in (path.name, path.stem, Path(path.stem).stem)
    )
    return {name: path for name, path in names if name in wanted and path.is_file()}


def query_document(query: TacQuery, file: Path | None) -> Document:
    if file is None:
        raise DenotaError(f"its source document {query.document} was not found.")
    text = read_text(file)
    span = _locate(query, text)
    if span is None:
        # Early query sets have names that their document never spells out.
        text, span = f"{text}\n{query.name}", Span(len(text) + 1, len(text) + 1 + len(query.name))
    return Document(text, query.document, spans=[span], extra={"query": query.id})


def _locate(query: TacQuery, text: str) -> Span | None:
    """Offsets include their end, except in 2011. Where they fit neither way, the nearest occurrence is taken."""
    if query.start is not None and query.last is not None:
        for end in query.last + 1, query.last:
            if text[query.start : end].split() == query.name.split() and not text[end - 1 : end].isspace():
                return Span(query.start, end)
    outside_tags = _TAG.sub(lambda tag: " " * len(tag[0]), text)
    pattern = r"\s+".join(re.escape(word).replace(r"\&", "&(?:amp;)?") for word in query.name.split())
    for flags in re.NOFLAG, re.IGNORECASE:
        found = [
            Span(*match.span()) for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", outside_tags, flags)
        ]
        if found:
            return min(found, key=lambda span: abs(span.start - (query.start or 0)))
    return None


def read_answers(path: Path) -> dict[str, tuple[str, str | None, float]]:
    """By query: the link or NIL id, the type and the score."""
    answers: dict[str, tuple[str, str | None, float]] = {}
    for number, line in enumerate(read_text(path).splitlines(), 1):
        query, *cells = line.split("\t") if "\t" in line else line.split() or [""]
        query, *cells = (cell.strip().strip('"') for cell in (query, *cells))
        if line.strip() and not line.lower().startswith(("query_id", "#")):
            if not cells or not cells[0]:
                raise DenotaError(f"{path}, line {number}: expected a query's id, a tab and its answer.")
            kind = next((cell.upper() for cell in cells[1:] if cell.upper() in _TYPES), None)
            score = next((float(cell) for cell in cells[1:] if re.fullmatch(r"[01](\.\d+)?", cell)), 1.0)
            if query not in answers or score > answers[query][2]:
                answers[query] = cells[0], kind, score
    return answers
