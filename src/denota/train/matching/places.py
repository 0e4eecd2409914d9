"""Cells that name a gazetteer's places, with their regions and without."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from denota.kb.schema import ENTITY, Level
from denota.kb.space import Space
from denota.pipeline.recognize.crf import crf_for
from denota.resolve.match.candidates import Cell
from denota.text.languages import language
from denota.text.normalize import name_key
from denota.train.generation.atlas import TOWNS, Atlas
from denota.train.generation.fillers import Census, Pool, bearers
from denota.train.generation.frames import frames_of
from denota.train.matching.messes import Messer

# How often a column has a place of each Level, for its size.
_BY_LEVEL = np.array([0, 0.15, 1, 2, 0.03, 0.25, 0.8, 0.02])
_AREAS_GIVEN = (
    (Level.REGION,),
    (Level.COUNTRY,),
    (Level.REGION, Level.COUNTRY),
    (Level.DISTRICT, Level.COUNTRY),
)
_WITH_CONTEXT, _IN_THE_CELL, _LOST = 0.6, 0.25, 0.12
_AS_A_READER_WOULD, _BY_LETTERS = 0.95, 0.2
_MAIN_SHARE = 0.05


class PlaceCells:
    def __init__(self, gazetteer: Space, lang: str, chance: random.Random) -> None:
        lexicon = crf_for(lang).lexicon
        self._atlas, self._chance = (
            Atlas(gazetteer, Census.of(gazetteer), language(lang), lexicon, {}),
            chance,
        )
        frames = frames_of(language(lang))
        attention = [
            frames.attention.get(code, 1) if frames else 1 for code in self._atlas.countries.tolist()
        ]
        weights = _BY_LEVEL[self._atlas.facts["level"]] * np.sqrt(attention)
        # Those who add no region mostly mean a large place.
        self._bare, self._placed = (
            Pool[int](self._atlas.rows, weights * self._atlas.sizes**power) for power in (0.85, 0.6)
        )

    def labelled(self, messer: Messer, towns: Sequence[str]) -> Iterator[tuple[Cell, int]]:
        """Without end. -1 is for a town that the gazetteer lacks."""
        atlas, chance = self._atlas, self._chance
        while True:
            has_context = chance.random() < _WITH_CONTEXT
            row = int((self._placed if has_context else self._bare).draw(chance))
            levels = chance.choice(_AREAS_GIVEN) if has_context else ()
            name, areas = (
                self._name(row),
                [area for area in atlas.place(row).areas if atlas.place(area).level in levels],
            )
            if areas and chance.random() < _LOST:
                name, row = chance.choice(towns), -1
                namesakes = atlas.kb.named(name_key(name))[:, ENTITY]
                if areas[0] in namesakes or areas[0] in atlas.kb.ancestors(namesakes):
                    continue
            elif chance.random() < _AS_A_READER_WOULD:
                # Whoever means a district or a lesser namesake mostly says so.
                meant = atlas.meant_by(name, *areas[:1])
                row = self._main_town(name, row if meant is None else meant)
            name, context = messer.cell(name, "LOC", care=0.2), list(map(self._name, areas))
            if context and chance.random() < _IN_THE_CELL:
                name, context = ", ".join([name, *context]), []
            yield Cell(name, tuple(context)), row

    def _main_town(self, name: str, row: int) -> int:
        """The town that an area is named after, or else the place itself."""
        atlas = self._atlas
        towns = [
            each for each in bearers(atlas.kb, name)[:, ENTITY].tolist() if atlas.place(each).level in TOWNS
        ]
        inside = [town for town in towns if row in atlas.place(town).areas[:2]]
        main = max(inside, key=lambda town: atlas.place(town).size, default=row)
        is_main = (
            atlas.place(row).level < Level.COUNTRY
            and atlas.place(main).size > _MAIN_SHARE * atlas.place(row).size
        )
        return main if is_main else row

    def _name(self, row: int) -> str:
        place = self._atlas.place(row)
        if place.level == Level.COUNTRY and place.country and self._chance.random() < _BY_LETTERS:
            listed = self._atlas.lang.places.get(place.country)
            return self._chance.choice([place.country, *(listed.abbreviations if listed else ())])
        aliases = [alias for alias in self._atlas.kb.card(row).get("aliases", ()) if len(alias) > 1]
        is_alias = self._chance.random() < (0.35 if place.level >= Level.REGION else 0.08)
        return str(self._chance.choice(aliases if aliases and is_alias else self._atlas.names(row)))
