"""GeoJSON (RFC 7946): a point for each place in each document, with that document's other fields."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from denota.documents import LinkedDocument, Mention
from denota.formats.write.mentions import PLACES, beside
from denota.formats.write.pages import other_fields
from denota.support.safe import to_json


def write_points(points: Iterable[tuple[Any, Any, Mapping[str, Any]]], out: TextIO) -> None:
    """Each is a latitude, a longitude and properties."""
    out.write('{"type": "FeatureCollection", "features": [')
    separator = "\n"
    for lat, lon, properties in points:
        point = {"type": "Point", "coordinates": [lon, lat]}
        out.write(separator + to_json({"type": "Feature", "geometry": point, "properties": properties}))
        separator = ",\n"
    out.write("\n]}\n")


def write_geojson(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    write_points(_points(documents), out)


def _points(documents: Iterable[LinkedDocument]) -> Iterator[tuple[Any, Any, Mapping[str, Any]]]:
    for document in documents:
        places: dict[str | None, list[Mention]] = {}
        for mention in document.mentions:
            if mention.lat is not None and mention.lon is not None:
                places.setdefault(mention.entity, []).append(mention)
        fields = other_fields(document)
        for mentions in places.values():
            first = mentions[0]
            properties = {
                "document": document.id,
                **{
                    field: getattr(first, field)
                    for field in ("entity", "ids", "name", "region", "country", "country_code", "kind", "url")
                },
                "count": len(mentions),
                "confidence": max(mention.confidence for mention in mentions),
                "mentions": list(map(_where, mentions)),
            }
            properties |= zip(beside(properties, fields), fields.values(), strict=True)
            yield first.lat, first.lon, properties


def _where(mention: Mention) -> dict[str, Any]:
    fields = {field: getattr(mention, field) for field in ("start", "end", "text", *PLACES)}
    return {field: value for field, value in fields.items() if value is not None}
