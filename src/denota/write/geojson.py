"""GeoJSON (RFC 7946): a point for each place in each document."""

from collections.abc import Iterable
from typing import TextIO

from denota.documents import LinkedDocument, Mention
from denota.support.safe import to_json


def write_geojson(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    out.write('{"type": "FeatureCollection", "features": [')
    separator = "\n"
    for document in documents:
        places: dict[str | None, list[Mention]] = {}
        for mention in document.mentions:
            if mention.lat is not None:
                places.setdefault(mention.entity, []).append(mention)
        for mentions in places.values():
            first = mentions[0]
            properties = {
                "document": document.id,
                **{
                    field: getattr(first, field)
                    for field in ("entity", "ids", "name", "region", "country", "url")
                },
                "count": len(mentions),
                "confidence": max(mention.confidence for mention in mentions),
                "mentions": [{"start": each.start, "end": each.end, "text": each.text} for each in mentions],
            }
            point = {"type": "Point", "coordinates": [first.lon, first.lat]}
            out.write(separator + to_json({"type": "Feature", "geometry": point, "properties": properties}))
            separator = ",\n"
    out.write("\n]}\n")
