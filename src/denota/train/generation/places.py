"""Draws places for slots, and goes from one to its region, its neighbours or its namesake."""

import random
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from denota.kb.countries import world
from denota.kb.schema import ENTITY, KINDS, Level, NameKind
from denota.support.arrays import Array
from denota.text.lexicon import GIVEN_NAME
from denota.text.normalize import fold, name_key
from denota.train.generation.atlas import TOWNS, Atlas
from denota.train.generation.fillers import NIL, Filler, Pool, Unfilled, bearers
from denota.train.generation.frames import Frames
from denota.train.generation.words import OrdinaryWords

# Roles that stand for one of several, by their shares.
_MIXED: dict[str, dict[str, float]] = {
    "place": {"city": 5, "town": 2, "region": 1.2, "country": 2, "island": 0.2},
    "located": {"twin": 5, "city": 2, "town": 3},
    "lost": {"misplaced": 3, "withheld": 2},
}
# How the gazetteer's ids of these start.
_FEATURES = {"sea": "sea:", "island": "island:", "airport": "iata:", "hub": "iata:"}
ROLES = frozenset({"city", "town", "twin", "region", "country", "continent", *_FEATURES, *_MIXED})
_CITY, _SEAT = 100_000, 8000
_DRAWS = 12
# Names that the language's texts never had are drawn this much less often as well-known places.
_UNHEARD_OF = 0.15
_CARDS_READ = 12_000
_COMPOUND = re.compile(r"\w-\w| (?:and|y|e|&) |['’]s$")


class Places:
    def __init__(self, atlas: Atlas, frames: Frames, words: OrdinaryWords, chance: random.Random) -> None:
        self.atlas, self._frames, self._words, self._chance = atlas, frames, words, chance
        self._pool, self._abbreviations = cache(self._new_pool), cache(self._find_abbreviations)
        self._towns_in = cache(self._find_towns)
        self._is_town = np.isin(atlas.facts["level"], TOWNS)
        self._titles = atlas.kb.titles(atlas.rows)
        self._articles = {
            name.strip(): article for article, names in frames.articles.items() for name in names.split(",")
        }

    def draw(self, role: str, countries: tuple[str, ...] = (), among: str = "") -> Filler:
        """`among` narrows the draw to a class of names, each of which has an `_is_…` below."""
        is_bare = role not in ("located", "twin", "lost")
        if role in _MIXED:
            (role,) = self._chance.choices(list(_MIXED[role]), list(_MIXED[role].values()))
        if role in _MIXED["lost"]:
            return self._misplaced(countries) if role == "misplaced" else self._withheld(countries)
        pool = self._pool(role, countries, among)
        for _ in range(_DRAWS):
            place = self.named(int(pool.draw(self._chance)))
            is_unheard_of = role not in ("town", "twin") and not self.atlas.is_written(place.text)
            if is_unheard_of and self._chance.random() > _UNHEARD_OF:
                continue
            if not is_bare or self.atlas.meant_by(place.text) == place.row:
                return place
        raise Unfilled

    def named(self, row: int | None, name: str = "") -> Filler:
        if row is None:
            raise Unfilled
        name = name or self._chance.choice(self.atlas.names(row))
        if not name[0].isupper():
            raise Unfilled
        return Filler(name, "LOC", self.atlas.answer(row, name), row)

    def well_known(self, name: str) -> Filler:
        row = self.atlas.meant_by(name)
        return self.named(row if row is not None and self.atlas.place(row).size >= _CITY else None, name)

    def article(self, place: Filler) -> str:
        level, words = self.atlas.place(place.row).level, place.text.split()
        keys = [place.text, *([words[0], words[-1]] if level in (Level.FEATURE, Level.WORLD_REGION) else [])]
        listed = [self._articles[key] for key in keys if key in self._articles]
        endings = self._frames.country_articles if level >= Level.COUNTRY else {}
        return [*listed, *(endings[ending] for ending in endings if words[0].endswith(ending)), ""][0]

    def _new_pool(self, role: str, countries: tuple[str, ...], among: str) -> Pool[int]:
        atlas = self.atlas
        at = np.flatnonzero(np.isin(atlas.countries, countries)) if countries else np.arange(len(atlas.rows))
        levels, sizes, attention = atlas.facts["level"][at], atlas.sizes[at], atlas.attention[at]
        fame, is_town = (1.0 + atlas.facts["links"][at]) ** 0.3, self._is_town[at]
        if role == "city":
            weights = (
                is_town
                * (sizes >= (_SEAT if among in ("seat", "with_airport") else _CITY))
                * sizes**0.8
                * np.where(levels == Level.CAPITAL, 6, 1)
                * fame
            )
        elif role == "town":
            weights = is_town * sizes**0.75 * attention**0.4
        elif role == "twin":
            largest = self._largest_namesake[at]
            weights = is_town * (largest > 3 * sizes) * sizes**0.35 * largest**0.35 * attention**0.4
        elif role in (*_FEATURES, "continent"):
            weights = np.isin(levels, (Level.FEATURE, Level.WORLD_REGION)) * fame
            for each in np.flatnonzero(weights).tolist():
                ids = atlas.kb.ids(int(atlas.rows[at[each]]))
                kinds = [
                    kind for kind, start in _FEATURES.items() if any(one.startswith(start) for one in ids)
                ]
                weights[each] *= role in (kinds or ["continent"] * bool(levels[each] == Level.WORLD_REGION))
                if role == "hub" and weights[each]:
                    weights[each] = sum(
                        10 if name.istitle() else 1 for name in self._short_names(int(atlas.rows[at[each]]))
                    )
        else:
            weights = (levels == Level[role.upper()]) * sizes**0.5 * fame
        weights = weights * attention ** (0.4 if role == "country" else 1)
        if among:
            weights *= getattr(self, f"_is_{among}")[at]
        return Pool(atlas.rows[at[weights > 0]], weights[weights > 0])

    @cached_property
    def _largest_namesake(self) -> Array:
        numbers: dict[str, int] = {}
        groups = np.array([numbers.setdefault(title, len(numbers)) for title in self._titles], np.int64)
        largest = np.zeros(len(numbers))
        np.maximum.at(largest, groups, self.atlas.sizes * (self.atlas.facts["level"] != Level.DISTRICT))
        return np.asarray(largest[groups])

    @cached_property
    def _is_shortenable(self) -> Array:
        forms = self.atlas.lang.short_forms
        words = {*forms.values(), "st"}
        return np.array([" " in title and not words.isdisjoint(title.split()) for title in self._titles])

    @cached_property
    def _is_articled(self) -> Array:
        """As `o Porto` is, which reads like a club."""
        listed = [fold(name) for name, article in self._articles.items() if article]
        return np.asarray(np.isin(self._titles, listed) & (self.atlas.facts["level"] <= Level.REGION))

    @cached_property
    def _is_eponymous(self) -> Array:
        """A town whose district or region has its name."""
        return self._named_like(self.atlas.kb.ancestors(self.atlas.rows)[:, :2])

    def _named_like(self, areas: Array) -> Array:
        titles, holders = dict(zip(self.atlas.rows.tolist(), self._titles, strict=True)), areas.tolist()
        is_named = [title in map(titles.get, each) for title, each in zip(self._titles, holders, strict=True)]
        return np.asarray(self._is_town & np.array(is_named, bool))

    @cached_property
    def _is_seat(self) -> Array:
        """A small town that its region is named after."""
        holders = self.atlas.kb.ancestors(self.atlas.rows)[:, :2]
        is_region = self.atlas.kb.facts(np.maximum(holders, 0).ravel())["level"] == Level.REGION
        regions = np.where(is_region.reshape(holders.shape), holders, -1)
        return np.asarray(self._named_like(regions) & (self.atlas.sizes < 2 * _CITY))

    @cached_property
    def _is_with_airport(self) -> Array:
        """A lesser city whose bare name is also known to stand for an airport."""
        kb, words = (
            self.atlas.kb,
            {fold(each).split()[-1 if each.startswith("{") else 0] for each in self.atlas.lang.airport_names},
        )

        def has_airport(name: str) -> bool:
            titles = kb.titles(kb.named(name_key(name))[:, ENTITY])
            return any(" " in title and words.intersection(title.split()) for title in titles)

        is_lesser = self._is_town & (self.atlas.sizes < 4 * _CITY)
        return np.asarray(is_lesser & self._among_largest(bool, has_airport))

    @cached_property
    def _is_compound(self) -> Array:
        """With a hyphen, a conjunction or a closing 's."""
        return self._among_largest(lambda title: " " in title, _COMPOUND.search)

    @cached_property
    def _is_personal(self) -> Array:
        """As Jordan and Florence are."""
        return np.asarray(self.atlas.lexicon.lists_each(self._titles) & GIVEN_NAME > 0)

    @cached_property
    def _is_wordy(self) -> Array:
        return self._among_largest(str.isalpha, self._words.is_ordinary)

    def _among_largest(self, may_fit: Callable[[str], object], fits: Callable[[str], object]) -> Array:
        atlas, chosen = self.atlas, np.zeros(len(self._titles), bool)
        order = np.argsort(-atlas.sizes * atlas.attention, kind="stable")
        for at in order[atlas.facts["level"][order] != Level.DISTRICT][:_CARDS_READ].tolist():
            chosen[at] = may_fit(self._titles[at]) and fits(atlas.kb.card(int(atlas.rows[at]))["name"])
        return chosen

    def _misplaced(self, countries: tuple[str, ...]) -> Filler:
        """One town's name in the place of another's. Its region is checked when the frame states it."""
        if not self.atlas.has_gazetteer:
            raise Unfilled
        site = self.draw("town", countries)
        home = (self.atlas.place(site.row).country,)
        role, where = self._chance.choice([("city", ()), ("city", home), ("twin", home), ("town", home)])
        name = self.draw(role, where).text
        if self.atlas.stray_pages(name, site.row):
            raise Unfilled
        return Filler(name, "LOC", NIL, site.row)

    def _withheld(self, countries: tuple[str, ...]) -> Filler:
        town = self.draw("twin", countries)
        region = self.atlas.area(town.row, Level.REGION)
        if region is None or self.atlas.place(town.row).size >= _CITY:
            raise Unfilled
        gone = [town.row, *self._inside(town.text, region), *self.atlas.stray_pages(town.text, town.row)]
        return replace(town, answer=NIL, withheld=tuple(gone))

    def _inside(self, name: str, area: int) -> list[int]:
        rows = self.atlas.kb.named(name_key(name))[:, ENTITY].tolist()
        return [row for row in rows if row in self.atlas and area in (row, *self.atlas.place(row).areas)]

    def related(self, place: Filler, step: str) -> Filler:
        atlas, row = self.atlas, place.row
        match step:
            case "region":
                by_district = (
                    atlas.place(row).country in self._frames.by_district and self._chance.random() < 0.7
                )
                return self._stated(place, Level.DISTRICT if by_district else Level.REGION)
            case "state" | "district" | "country":
                return self._stated(place, Level.REGION if step == "state" else Level[step.upper()])
            case "county":
                district = self._stated(place, Level.DISTRICT)
                if (name := atlas.kb.card(district.row)["name"].partition(", ")[0]) == district.text:
                    raise Unfilled
                return replace(district, text=name)
            case "code" | "press":
                region = self._stated(place, Level.REGION, may_share_name=True)
                forms = [
                    each for each in self._abbreviations(region.row) if ("." in each) == (step == "press")
                ]
                return replace(region, text=self._one_of(forms))
            case "area":
                areas = [area for area in atlas.place(row).areas[:2] if place.text in atlas.names(area)]
                return self.named(areas[-1] if areas else None, place.text)
            case "famous":
                famous = self.well_known(place.text)
                if famous.row in (row, *atlas.place(row).areas):
                    raise Unfilled
                return famous
            case "short":
                return replace(place, text=self._one_of(self._short_names(row)))
            case "namesake":
                return Filler(place.text, "LOC", NIL)
            case "tag":
                return replace(place, text=re.sub(r"\W+(\w?)", lambda gap: gap[1].upper(), place.text))
            case "near":
                return self._neighbour(place)
        return self._of_country(place, step)

    def _stated(self, place: Filler, level: Level, may_share_name: bool = False) -> Filler:
        """The area that holds a place, provided that naming it makes the place's answer the true one."""
        area = self.named(self.atlas.area(place.row, level))
        if place.answer.entity is None:
            is_true = set(self._inside(place.text, area.row)) <= set(place.withheld) - {area.row}
        else:
            is_true = self.atlas.meant_by(place.text, area.row) == place.row
        if (
            not is_true
            or area.row in place.withheld
            or (fold(area.text) == fold(place.text) and not may_share_name)
        ):
            raise Unfilled
        return area

    def _neighbour(self, place: Filler) -> Filler:
        atlas, region = self.atlas, self.atlas.area(place.row, Level.REGION)
        if region is None or (position := atlas.answer(place.row, place.text).position) is None:
            raise Unfilled
        at = self._towns_in(region)
        degrees = np.hypot(atlas.facts["lat"][at] - position[0], atlas.facts["lon"][at] - position[1])
        pool: Pool[int] = Pool(atlas.rows[at], np.nan_to_num(atlas.sizes[at] ** 0.7 / (0.2 + degrees) ** 3))
        town = self.named(int(pool.draw(self._chance)))
        meant = atlas.meant_by(town.text)
        # A reader would still think of the famous one.
        is_outshone = meant not in (None, town.row) and atlas.place(meant).size > 5 * _CITY
        if town.text == place.text or is_outshone or atlas.meant_by(town.text, region) != town.row:
            raise Unfilled
        return town

    def _find_towns(self, region: int) -> Array:
        parents = self.atlas.facts["parent"]
        return np.flatnonzero(self._is_town & np.isin(parents, [region, *self.atlas.rows[parents == region]]))

    def _of_country(self, country: Filler, step: str) -> Filler:
        code, lang = self.atlas.place(country.row).country, self.atlas.lang
        if step == "demonym":
            listed = lang.places[code].demonyms[:1] if code in lang.places else ()
            adjective = world()["countries"].get(code, {}).get("demonym", "")
            word = self._one_of(adjective.split(",")[:1] if adjective else [*listed])
            if country.row not in bearers(self.atlas.kb, word)[:, ENTITY]:
                raise Unfilled
            return replace(country, text=word, type="MISC")
        if step == "letters":
            return replace(
                country, text=self._one_of([*lang.places[code].abbreviations] if code in lang.places else [])
            )
        if step == "inverted":
            return replace(country, text=self._one_of(self._inverted_names(country)))
        raise Unfilled

    def _inverted_names(self, country: Filler) -> list[str]:
        """`Korea, Republic of`, from an official name that ends in the everyday one."""
        last, particles = country.text.split()[-1], self.atlas.lang.particles
        names = self.atlas.kb.card(country.row).get("aliases", ())
        heads = [name.removesuffix(f" {last}") for name in names if name.endswith(f" {last}")]
        return [
            f"{last}, {head}"
            for head in heads
            if head.split()[-1] in particles and self.atlas.is_written(head)
        ]

    def _find_abbreviations(self, region: int) -> list[str]:
        def is_abbreviation(name: str) -> bool:
            postings = self.atlas.kb.named(name_key(name))
            return bool((postings[postings[:, ENTITY] == region, KINDS] & NameKind.ABBREVIATION).any())

        names = self.atlas.kb.card(region).get("aliases", ())
        return [name for name in names if (name.isupper() or "." in name) and is_abbreviation(name)]

    def _short_names(self, row: int) -> list[str]:
        """`Heathrow`, and the airport's code if texts use it."""
        codes = filter(self.atlas.is_written, (each.removeprefix("iata:") for each in self.atlas.kb.ids(row)))
        names = (*self.atlas.kb.card(row).get("aliases", ()), *codes)
        return [
            name for name in names if name.isalpha() and row in self.atlas.kb.named(name_key(name))[:, ENTITY]
        ]

    def _one_of(self, names: list[str]) -> str:
        if not any(names):
            raise Unfilled
        return self._chance.choice(names)
