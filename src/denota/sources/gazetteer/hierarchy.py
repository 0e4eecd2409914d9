"""Join places to their regions, and work out where a region is from the places in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import cos, radians, sin

import numpy as np

from denota.kb.schema import Level
from denota.sources.gazetteer.aliases import bare_names
from denota.sources.gazetteer.world import World
from denota.sources.records import Record
from denota.support.globe import position

_KINDS = {
    Level.FEATURE: "Place",
    Level.TOWN: "Town",
    Level.CAPITAL: "Capital city",
    Level.WORLD_REGION: "World region",
}


class Hierarchy:
    def __init__(self, world: World, divisions: Iterable[Record]) -> None:
        self._areas = {
            area.id: area for area in [*world.regions.values(), *world.countries.values(), *divisions]
        }
        self._totals: dict[str, list[float]] = defaultdict(lambda: [0.0] * 4)

    def area(self, place_id: str) -> Record | None:
        return self._areas.get(place_id)

    def _ancestors(self, record: Record) -> Iterator[Record]:
        while parent := self._areas.get(record.parent or ""):
            yield parent
            record = parent

    def add(self, record: Record) -> Record:
        """Count a town towards its regions, and describe it."""
        if record.level != Level.FEATURE and record.lat is not None and record.lon is not None:
            lat, lon = radians(record.lat), radians(record.lon)
            values = cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat), record.population or 0
            for area in self._ancestors(record):
                self._totals[area.id] = [
                    total + value for total, value in zip(self._totals[area.id], values, strict=True)
                ]
        return self.described(record)

    def areas(self) -> Iterator[Record]:
        """After every town was added. An area with no town takes its parent's position."""
        for area in self._areas.values():
            if area.id in self._totals:
                *vector, population = self._totals[area.id]
                area.population = area.population or population
                if area.lat is None:
                    area.lat, area.lon = position(np.array(vector))
        for area in self._areas.values():
            located = next(other for other in [area, *self._ancestors(area)] if other.lat is not None)
            area.lat, area.lon = located.lat, located.lon
            if area.level in (Level.DISTRICT, Level.REGION):
                area.aliases = [*area.aliases, *bare_names(area.name)]
            yield self.described(area)

    def described(self, record: Record, kind: str | None = None) -> Record:
        kind = kind or _KINDS.get(Level(record.level)) or Level(record.level).name.title()
        within = [
            area.name
            for area in self._ancestors(record)
            if area.level <= max(Level.COUNTRY, record.level + 1)
        ]
        record.description = f"{kind} in {', '.join(within)}" if within else kind
        return record
