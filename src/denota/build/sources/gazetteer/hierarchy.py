"""Join places to their regions, and work out where a region is from the places in it."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from math import cos, radians, sin

import numpy as np

from denota.build.sources.gazetteer.aliases import bare_names
from denota.build.sources.gazetteer.world import World
from denota.build.sources.records import Record
from denota.kb.schema import CITY, Level
from denota.support.arrays import Array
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
        # The direction and the population of each town, by its parent.
        self._towns: dict[str | None, array[float]] = defaultdict(lambda: array("d"))
        self._description = cache(self._describe)

    def area(self, place_id: str) -> Record | None:
        return self._areas.get(place_id)

    def _upwards(self, place_id: str | None) -> Iterator[Record]:
        while area := self._areas.get(place_id or ""):
            yield area
            place_id = area.parent

    def add(self, record: Record) -> Record:
        """Count a town towards its regions, and describe it."""
        if record.level != Level.FEATURE and record.lat is not None and record.lon is not None:
            lat, lon = radians(record.lat), radians(record.lon)
            self._towns[record.parent].extend(
                (cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat), record.population or 0)
            )
        return self.described(record)

    def areas(self) -> Iterator[Record]:
        """After every town was added. An area with no town takes its parent's position."""
        totals: dict[str, Array] = defaultdict(lambda: np.zeros(4))
        for parent, towns in self._towns.items():
            total = np.reshape(towns, (-1, 4)).sum(axis=0)
            for area in self._upwards(parent):
                totals[area.id] += total
        for place_id, total in totals.items():
            area = self._areas[place_id]
            area.population = area.population or float(total[3])
            if area.lat is None:
                area.lat, area.lon = position(total[:3])
        for area in self._areas.values():
            located = next(other for other in self._upwards(area.id) if other.lat is not None)
            area.lat, area.lon = located.lat, located.lon
            if area.level in (Level.DISTRICT, Level.REGION):
                area.aliases = [*area.aliases, *bare_names(area.name)]
            yield self.described(area)

    def described(self, record: Record, kind: str | None = None) -> Record:
        is_city = record.level == Level.TOWN and (record.population or 0) >= CITY
        record.description = self._description(record.parent, record.level, "City" if is_city else kind)
        return record

    def _describe(self, parent: str | None, level: int, kind: str | None) -> str:
        kind = kind or _KINDS.get(Level(level)) or Level(level).name.title()
        within = [area.name for area in self._upwards(parent) if area.level <= max(Level.COUNTRY, level + 1)]
        return f"{kind} in {', '.join(within)}" if within else kind
