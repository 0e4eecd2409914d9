"""Corpora of place names: LGL's XML, and SpatialML. A name without a position is not scored."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from denota.documents import Document, Span
from denota.errors import DenotaError
from denota.formats.labelled.gold import GoldDocument, Label

_NUMBER = r"(\d{1,3}(?:\.\d+)?)"
_ANGLE = re.compile(
    rf"(-?){_NUMBER}\s*(?:[°º]\s*(?:{_NUMBER}\s*['′]\s*(?:{_NUMBER}\s*(?:[\"″]|'')\s*)?)?)?([NSEW]?)"
)


def read_lgl(root: etree._Element, path: Path) -> Iterator[GoldDocument]:
    for article in root.iter("article"):
        try:
            located = [toponym for toponym in article.iter("toponym") if toponym.findtext("gaztag/lat")]
            spans = [
                Span(int(toponym.findtext("start")), int(toponym.findtext("end"))) for toponym in located
            ]
            labels = [_gazetteer_label(toponym.find("gaztag")) for toponym in located]
            yield GoldDocument(Document(article.findtext("text"), article.get("docid"), spans=spans), labels)
        except (DenotaError, ValueError, TypeError) as error:
            raise DenotaError(f"{path}, article at line {article.sourceline}: {error}") from None


def _gazetteer_label(tag: etree._Element) -> Label:
    number = tag.get("geonameid")
    position = float(tag.findtext("lat")), float(tag.findtext("lon"))
    return Label(True, f"geonames:{number}" if number else None, position=position)


def read_spatialml(root: etree._Element, path: Path) -> Iterator[GoldDocument]:
    pieces, starts, spans, labels = [], [], [], []
    length = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            starts.append(length)
        else:
            start = starts.pop()
            position = parse_position(element.get("latLong", "")) if element.tag == "PLACE" else None
            if position and length > start:
                spans.append(Span(start, length))
                labels.append(Label(True, position=position))
        pieces.append((element.text if event == "start" else element.tail) or "")
        length += len(pieces[-1])
    yield GoldDocument(Document("".join(pieces), path.name, spans=spans), labels)


def parse_position(text: str) -> tuple[float, float] | None:
    """`37.020°N 7.930°W`, `37.020, -7.930` or degrees, minutes and seconds, whatever stands around them."""
    angles = [
        (-1 if minus or side in ("S", "W") else 1)
        * sum(float(part or 0) / 60**step for step, part in enumerate(parts))
        for minus, *parts, side in _ANGLE.findall(text[:200])
    ]
    return (
        (angles[0], angles[1])
        if len(angles) == 2 and abs(angles[0]) <= 90 and abs(angles[1]) <= 180
        else None
    )
