"""Labelled documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.labelled.elevant import Benchmark, is_elevant, read_benchmark
from denota.formats.read.jsonl import numbered_lines, parse_line


@dataclass(frozen=True, slots=True)
class Label:
    linked: bool = False  # whether the corpus says what the span means, be it NIL
    entity: str | None = None
    cluster: str | None = None
    position: tuple[float, float] | None = None


@dataclass(frozen=True)
class GoldDocument:
    document: Document
    labels: list[Label]  # one for each of the document's spans
    benchmark: Benchmark | None = None  # ELEVANT's labels, which stand in place of spans

    @property
    def origin(self) -> str:
        """Pieces of one text, with ids such as `Title#2`, must not be split between training and testing."""
        return str(self.document.id).partition("#")[0]


def read_labelled_lines(path: Path) -> Iterator[GoldDocument]:
    for number, line in numbered_lines(path):
        try:
            value = parse_line(line)
            document = Document.from_dict({"id": number, **value} if isinstance(value, dict) else value)
            if is_elevant(value):
                yield GoldDocument(document, [], read_benchmark(value, document.text))
            elif document.spans is None:
                raise DenotaError("a labelled document needs `mentions`, or ELEVANT's `labels`.")
            else:
                yield GoldDocument(document, [_label(mention) for mention in value["mentions"]])
        except (DenotaError, ValueError, TypeError) as error:
            raise DenotaError(f"{path}, line {number}: {error}") from None


def _label(mention: Any) -> Label:
    if not isinstance(mention, dict):  # a bare span, such as [0, 5, "PER"]
        return Label()
    entity, cluster, lat, lon = (mention.get(key) for key in ("entity", "cluster", "lat", "lon"))
    return Label(
        linked="entity" in mention or lat is not None,
        entity=None if entity is None else str(entity),
        cluster=None if cluster is None else str(cluster),
        position=None if lat is None and lon is None else _position(lat, lon),
    )


def _position(lat: Any, lon: Any) -> tuple[float, float]:
    if lat is None or lon is None or not (abs(float(lat)) <= 90 and abs(float(lon)) <= 180):
        raise DenotaError("a position needs a `lat` from -90 to 90 and a `lon` from -180 to 180.")
    return float(lat), float(lon)
