"""Continents, world regions and countries: the top of every gazetteer's hierarchy."""

import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from denota.build.sources.gazetteer.aliases import coded_names, written_names
from denota.build.sources.records import Record
from denota.kb.countries import world
from denota.kb.schema import Level
from denota.support.globe import midpoint

# GeoNames' continent codes as UN M49 numbers. Antarctica is listed as a country too.
_CONTINENTS = {"AF": "002", "AS": "142", "EU": "150", "NA": "003", "OC": "009", "SA": "005", "AN": "AQ"}
_GROUPS = Path(__file__).with_name("regions.toml")


def place(geonames_id: int | str, name: str, level: Level, **fields: Any) -> Record:
    url = f"https://www.geonames.org/{geonames_id}"
    return Record(f"geonames:{geonames_id}", name, from_list=True, type="LOC", level=level, url=url, **fields)


def unnumbered_place(place_id: str, name: str, level: Level) -> Record:
    return Record(place_id, name, from_list=True, type="LOC", level=level)


def _area(row: dict[str, Any], level: Level) -> Record:
    lat, lon = row["position"] or (None, None)
    return place(
        row["number"],
        row["name"],
        level,
        lat=lat,
        lon=lon,
        population=row["population"],
        area=row.get("area"),
    )


class World:
    def __init__(self) -> None:
        self.countries: dict[str, Record] = {}
        self.regions: dict[str, Record] = {}
        self._members: dict[str, list[Record]] = defaultdict(list)
        for code, row in world()["continents"].items():
            self.regions[_CONTINENTS[code]] = _area(row, Level.WORLD_REGION)
        for code, row in world()["countries"].items():
            self._add_country(code, row)
        for code, region in self.regions.items():
            region.aliases = list(coded_names(code))
        for key, (name, members) in tomllib.loads(_GROUPS.read_text("utf-8")).items():
            self.regions[key] = unnumbered_place(f"region:{key}", name, Level.WORLD_REGION)
            self.regions[key].aliases = list(coded_names(key))
            self._members[key] = [self.countries[code] for code in members.split()]
        for key, members in self._members.items():
            self._locate(self.regions[key], members)

    def _add_country(self, code: str, row: dict[str, Any]) -> None:
        self.countries[code] = country = _area(row, Level.COUNTRY)
        country.aliases = [*written_names(row["aliases"]), *coded_names(code)]
        country.parent = continent = self.regions[_CONTINENTS[row["continent"]]].id
        for group, name, is_subregion in row["groups"]:
            region = self.regions.setdefault(
                group, unnumbered_place(f"m49:{group}", name, Level.WORLD_REGION)
            )
            self._members[group].append(country)
            if is_subregion and region.id != continent:
                country.parent = region.id
                if group not in _CONTINENTS.values():  # To M49, South America is a subregion.
                    region.parent = region.parent or continent

    @staticmethod
    def _locate(region: Record, members: list[Record]) -> None:
        located = np.array([(member.lat, member.lon) for member in members if member.lat is not None])
        if region.lat is None:
            region.lat, region.lon = midpoint(located[:, 0], located[:, 1])
            region.population = sum(member.population or 0 for member in members)
