"""Seas, islands and island groups, which none of the gazetteer's packages has."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from denota.build.sources.gazetteer.aliases import coded_names, table_rows
from denota.build.sources.gazetteer.world import unnumbered_place
from denota.build.sources.records import Record
from denota.kb.schema import Level

_TABLE = Path(__file__).with_name("natural.tsv")
_KINDS = {"sea": "Body of water", "island": "Island or island group"}
# The middle of a wider sea says as little of what is near as a continent's does.
_WIDE_SEA_KM2 = 100_000


def natural_places(areas: Mapping[str, Record]) -> Iterator[tuple[Record, str]]:
    """Each with the words for its kind. `areas` are by ISO 3166 or UN M49 code."""
    for place_id, name, parent, lat, lon, *sizes in table_rows(_TABLE):
        kind = place_id.partition(":")[0]
        area, population = (float(size) if size else None for size in [*sizes, "", ""][:2])
        is_wide_sea = kind == "sea" and (area or 0) >= _WIDE_SEA_KM2
        record = unnumbered_place(place_id, name, Level.WORLD_REGION if is_wide_sea else Level.FEATURE)
        record.lat, record.lon, record.area, record.population = float(lat), float(lon), area, population
        record.parent = areas[parent].id if parent else None
        record.aliases = list(coded_names(place_id, name))
        yield record, _KINDS[kind]
