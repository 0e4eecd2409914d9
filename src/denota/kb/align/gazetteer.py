"""A gazetteer's places as plain objects. A name has few of them, too few for arrays to pay."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from denota.kb.described import term_counts
from denota.kb.layer import Layer
from denota.kb.protocol import ANCESTORS
from denota.kb.schema import FULL_NAME, Level, NameKind, fact_getter
from denota.support.globe import RADIUS_KM
from denota.support.recent import Recent
from denota.text.languages import language
from denota.text.normalize import name_key

_REMEMBERED = 100_000
_PLACE_FACTS = fact_getter("level", "population", "area", "lat", "lon", "parent")


class GazetteerPlace(NamedTuple):
    row: int
    level: int  # a capital is a town here
    population: float  # 0 where it is not known
    area: float
    lat: float
    lon: float
    holders: tuple["GazetteerPlace", ...]  # the areas that it lies in, nearest first

    @property
    def is_sea(self) -> bool:
        return self.level == Level.WORLD_REGION and not self.population

    @property
    def country(self) -> int | None:
        return next((each.row for each in (self, *self.holders) if each.level == Level.COUNTRY), None)

    def lies_in(self, rows: Iterable[int]) -> bool:
        return not {each.row for each in self.holders}.isdisjoint(rows)

    def km_from(self, lat: float, lon: float) -> float:
        """NaN where either has no position."""
        own, other = math.radians(self.lat), math.radians(lat)
        across = math.cos(own) * math.cos(other) * math.sin(math.radians(self.lon - lon) / 2) ** 2
        return 2 * RADIUS_KM * math.asin(min(math.sqrt(math.sin((own - other) / 2) ** 2 + across), 1.0))


class Gazetteer:
    """As a layer whose texts are in `lang` would name its areas."""

    def __init__(self, layer: Layer, lang: str) -> None:
        self.layer, self._lang = layer, lang
        self._places: Recent[int, GazetteerPlace] = Recent(_REMEMBERED)
        self._areas: Recent[str, list[tuple[int, int]]] = Recent(_REMEMBERED)
        self._terms: Recent[int, list[frozenset[int]]] = Recent(_REMEMBERED)

    def place(self, row: int, depth: int = ANCESTORS) -> GazetteerPlace:
        if place := self._places.get(row):
            return place
        level, population, area, lat, lon, parent_row = _PLACE_FACTS(self.layer.facts(np.array([row])).item())
        parent = self.place(parent_row, depth - 1) if parent_row >= 0 and depth else None
        holders = (parent, *parent.holders) if parent else ()
        level = Level.TOWN if level == Level.CAPITAL else level
        population = 0.0 if math.isnan(population) else population
        return self._places.keep(row, GazetteerPlace(row, level, population, area, lat, lon, holders))

    def title(self, row: int) -> str:
        return self.layer.titles(np.array([row]))[0]

    def areas_called(self, name: str) -> list[int]:
        """Indiana is the state, though it is Portuguese for Indian too."""
        postings = self._area_postings(name)
        named = [row for row, kinds in postings if kinds & FULL_NAME]
        return [row for row, kinds in postings if not named or kinds != NameKind.DEMONYM]

    def areas_of_demonym(self, word: str) -> list[int]:
        return [row for row, kinds in self._area_postings(word) if kinds & int(NameKind.DEMONYM)]

    def _area_postings(self, name: str) -> list[tuple[int, int]]:
        if (areas := self._areas.get(name)) is None:
            postings = self.layer.named(name_key(name)).tolist()
            areas = [(row, kinds) for row, _, kinds, _ in postings if self.place(row).level >= Level.DISTRICT]
            self._areas.keep(name, areas)
        return areas

    def name_terms(self, area: int) -> list[frozenset[int]]:
        """The terms of its title, and of each name that the language has for it."""
        if (terms := self._terms.get(area)) is None:
            names = [self.title(area), *self._translations.get(area, ())]
            terms = [frozenset(term_counts(self._lang, [name]).keys.tolist()) for name in names]
            self._terms.keep(area, terms)
        return terms

    @cached_property
    def _translations(self) -> dict[int, list[str]]:
        from babel import Locale

        lang = language(self._lang)
        names = {name for locale in lang.locales for name in Locale.parse(locale).territories.values()}
        found: dict[int, list[str]] = {}
        for name in sorted(names.union(*(each[0] for each in lang.places.values()))):
            if areas := self.areas_called(name):
                found.setdefault(max(areas, key=lambda row: self.place(row).level), []).append(name)
        return found
