"""The airports that have an IATA code, from airportsdata, under the names that news gives them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import airportsdata
import numpy as np
from airportsdata import Airport
from babel import Locale

from denota.build.sources.gazetteer.aliases import Names
from denota.build.sources.gazetteer.world import unnumbered_place
from denota.build.sources.name_keys import name_keys
from denota.build.sources.records import Record
from denota.kb.schema import Level, NameKind
from denota.support.globe import distance_km, unit_vectors
from denota.text.languages import all_languages, all_particles
from denota.text.normalize import name_key, without_qualifier

_SHORTENED = {"Intl": "International", "Ntl": "National", "Rgnl": "Regional", "Muni": "Municipal"}
_KIND_WORDS = re.compile(
    r"\b(?:Air(?:port|field|park|strip| Base| Force Base)|Aerodrome|Field|Seaplane Base"
    r"|International|National|Regional|Municipal|Metropolitan|Executive)\b"
)
_BREAK = re.compile(r" - |[/()]")
_SAME_AREA_KM = 50
_LARGE_CITY = 500_000
_WELL_KNOWN = 50_000


def airports(places_by_country: dict[str, list[Record]]) -> Iterator[Record]:
    """`places_by_country` has, by ISO code, each country with its regions, districts and towns."""
    rows = defaultdict(list)
    for row in airportsdata.load("IATA").values():
        rows[row["country"]].append(row)
    well_known = {
        name_key(place.name)
        for places in places_by_country.values()
        for place in places
        if (place.population or 0) >= _WELL_KNOWN or place.level >= Level.REGION
    }
    well_known.update(name_key(word) for lang in all_languages() for word in (*lang.place_words, *lang.units))
    for code, places in places_by_country.items():
        country = _Country(places, well_known)
        yield from map(country.airport, rows[code])


@cache
def _one_of_several() -> set[str]:
    return {code for city in airportsdata.load_iata_macs().values() for code in city["airports"]}


def _keys(places: Sequence[Record]) -> set[str]:
    names = [place.name for place in places] + [name for place in places for name, _ in place.aliases]
    return set(name_keys(names))


class _Country:
    def __init__(self, places: Sequence[Record], well_known: set[str]) -> None:
        self._itself = next(place for place in places if place.level == Level.COUNTRY)
        self._towns = [place for place in places if place.level <= Level.CAPITAL]
        self._areas: dict[str | None, Record] = {
            place.id: place for place in places if place.level > Level.CAPITAL
        }
        self._points = unit_vectors(*np.array([(t.lat, t.lon) for t in self._towns]).reshape(-1, 2).T)
        self._cities = _keys([town for town in self._towns if (town.population or 0) >= _LARGE_CITY])
        self._taken, self._well_known = _keys(places), well_known

    def airport(self, row: Airport) -> Record:
        name = " ".join(_SHORTENED.get(word, word) for word in row["name"].replace(", ", " - ").split())
        # A build also indexes what stands before a comma or a last bracket.
        if not _KIND_WORDS.search(base := without_qualifier(name)) or not self._is_free(base):
            name += " Airport"
        record = unnumbered_place(f"iata:{row['iata']}", name, Level.FEATURE)
        record.lat, record.lon, record.parent = row["lat"], row["lon"], self._parent(row)
        record.aliases = [alias for alias in dict.fromkeys(self._names(name, row)) if alias[0] != name]
        return record

    def _is_free(self, name: str) -> bool:
        return name_key(name) not in self._taken and name_key(name) not in self._well_known

    def _parent(self, row: Airport) -> str:
        """The region of the nearest town. Its district would often be the wrong one."""
        if self._towns:
            here = unit_vectors(np.array(row["lat"]), np.array(row["lon"]))
            nearest = int(np.argmax(self._points @ here))
            if distance_km(self._points[nearest], here) <= _SAME_AREA_KM:
                area = self._areas[self._towns[nearest].parent]
                while area.level < Level.REGION:
                    area = self._areas[area.parent]
                return area.id
        return self._itself.id

    def _names(self, name: str, row: Airport) -> Names:
        city = row["city"]
        parts = [part for piece in _BREAK.split(name) if (part := _bare(_KIND_WORDS.sub("", piece)))]
        own = [rest for part in parts if (rest := _bare(_without(city, part)))]
        for part in dict.fromkeys([*parts, *own]):
            yield from _as_airport(part, NameKind.ALIAS)
        for served in filter(None, [city, *_translations(city, row["tz"])]):
            yield from _as_airport(served, NameKind.PART)
        # The codes and short names of thousands of airstrips would only capture acronyms and surnames.
        if name_key(city) in self._cities:
            yield row["iata"], NameKind.CODE
            yield from _as_airport(row["iata"], NameKind.PART)
            for part in own:
                if " " in part:  # Mostly a person's name, which alone means the person.
                    yield from _as_airport(part.split()[-1], NameKind.PART)
                elif self._is_free(part) and len(part) > 4:
                    # Where a city has several, they go by their own names.
                    yield part, NameKind.ALIAS if row["iata"] in _one_of_several() else NameKind.PART


def _bare(rest: str) -> str:
    """Without the particles that joined it to what was taken out."""
    words = rest.split()
    own = [at for at, word in enumerate(words) if word not in all_particles()]
    return " ".join(words[own[0] : own[-1] + 1]) if own else ""


def _without(city: str, name: str) -> str:
    """`London Heathrow` without London."""
    words, key = name.replace("-", " ").split(), name_key(city)
    for cut in range(1, len(words) + 1):
        if name_key("".join(words[:cut])) == key:
            return " ".join(words[cut:])
        if name_key("".join(words[-cut:])) == key:
            return " ".join(words[:-cut])
    return name


def _as_airport(name: str, kind: NameKind) -> Names:
    return ((form.replace("{}", name), kind) for lang in all_languages() for form in lang.airport_names)


def _translations(city: str, zone: str) -> Iterator[str]:
    """CLDR translates the cities that time zones are named after."""
    if name_key(zone.rpartition("/")[2]) == name_key(city):
        for lang in all_languages():
            for locale in lang.locales:
                yield Locale.parse(locale).time_zones.get(zone, {}).get("city", "")
