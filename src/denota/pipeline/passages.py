"""One document's passages."""

from collections.abc import Iterator

from denota.documents import Document
from denota.kb.protocol import KnowledgeBase
from denota.pipeline.expand import stretches
from denota.pipeline.near import locate
from denota.pipeline.shapes import Passage, Point, Reading


def passages_of(reading: Reading, expansion: str, near: str | None = None) -> Iterator[Passage]:
    """Each has one stretch."""
    origin = origin_of(reading.document, near, reading.kb)
    return (Passage([each]) for each in stretches([reading], expansion, [origin]))


def origin_of(document: Document, near: str | None, kb: KnowledgeBase) -> Point | None:
    place = document.near or near
    return locate(place, kb) if place else None
