"""Twins in a gazetteer: the place of the same name that lies where an article or an entry says."""

from collections.abc import Callable, Container, Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from denota.align.rows import qids_differ, rows_where
from denota.align.subjects import Subject, SubjectReader
from denota.kb.additions import GENERATED_PREFIX
from denota.kb.layer import Layer
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, Level, NameKind, type_code
from denota.support.arrays import Array
from denota.support.globe import FARTHEST_KM, distance_km, unit_vectors

# How far apart two sources may put the same place, by Level.
_REACH_KM = np.array([0, 30, 30, 30, 150, 900, FARTHEST_KM, FARTHEST_KM])
_UNIT_LEVELS: dict[str | None, int] = {"town": Level.TOWN, "district": Level.DISTRICT, "region": Level.REGION}
_CITY = 100_000
_DWARFS = 5
_NAMED_AFTER_KM = 100


class Proof(IntEnum):
    """What shows that two are one place, from the weakest."""

    NAME = 0
    COUNTRY = 1
    REGION = 2
    TITLE = 3
    POSITION = 4


class Match(NamedTuple):
    place: int
    proof: Proof
    is_own_name: bool  # of the place, and not one of its other names


def by_place(
    layer: Layer,
    gazetteer: Layer,
    taken: Container[int],
    taken_places: Container[int],
    report: Callable[[float], None],
) -> Iterator[tuple[int, int]]:
    if not any(rows_where(gazetteer, lambda facts: facts["level"] > 0)):
        return
    finder = PlaceFinder(layer, gazetteer)
    best: dict[int, tuple[tuple[int, ...], int]] = {}
    for row, key in rows_where(layer, _may_be_place):
        if row in taken or not len(postings := gazetteer.named(key)):
            continue
        report(row / len(layer))
        subject = finder.reader.subject(row)
        match, facts = finder.twin_of(subject, postings), subject.facts
        if not match or qids_differ(layer, row, gazetteer, match.place):
            continue
        if match.proof < Proof.TITLE and layer.id(row).startswith(GENERATED_PREFIX):
            continue  # Linking found it to be none of its namesakes.
        if facts["outside"] and (match.proof == Proof.TITLE or match.is_own_name):
            # `Houston, Texas` may be a redirect that the dump lacks, beside the article.
            yield row, match.place
        elif match.place not in taken_places:
            merit = (not facts["outside"], facts["type"] > 0, match.is_own_name, facts["links"], match.proof)
            claim = merit, row
            best[match.place] = max(best.get(match.place, claim), claim)
    yield from ((row, place) for place, (_, row) in best.items())


def _may_be_place(facts: Array) -> Array:
    """A wiki leaves most of its pages without a type, where a list's maker would have said."""
    is_place = (facts["type"] == type_code("LOC")) | ((facts["type"] == 0) & ~facts["from_list"])
    return np.asarray(is_place & (facts["level"] == Level.NONE))


def _is_sea(facts: Array) -> Array:
    return np.asarray((facts["level"] == Level.WORLD_REGION) & np.isnan(facts["population"]))


def _reach_km(facts: Array) -> Array:
    """A sea or an island has no agreed middle, so its size counts."""
    by_size = np.fmax(_REACH_KM[Level.FEATURE], np.sqrt(facts["area"]))
    has_size = (facts["level"] == Level.FEATURE) | _is_sea(facts)
    return np.asarray(np.where(has_size, by_size, _REACH_KM[facts["level"]]))


def _is_named_after_town(places: Array, facts: Array, ancestors: Array, is_town: Array) -> Array:
    points = unit_vectors(facts["lat"], facts["lon"])
    is_near = (distance_km(points[:, None], points[is_town]) < _NAMED_AFTER_KM).any(axis=1)
    return np.asarray((facts["level"] >= Level.DISTRICT) & (is_near | np.isin(places, ancestors[is_town])))


class PlaceFinder:
    def __init__(self, layer: Layer, gazetteer: Layer) -> None:
        self.reader, self._gazetteer = SubjectReader(layer, gazetteer), gazetteer

    def twin_of(self, subject: Subject, postings: Array) -> Match | None:
        # `Lamar County` is only a form of the name that the gazetteer has.
        unit = self.reader.unit_in(subject.name.lower().split()) if " " in subject.name else None
        postings = postings[postings[:, KINDS] & (FULL_NAME | NameKind.PART * bool(unit)) > 0]
        facts = self._gazetteer.facts(postings[:, ENTITY])
        level = np.where(facts["level"] == Level.CAPITAL, Level.TOWN, facts["level"])
        possible = level > Level.NONE
        if qualified := self.reader.unit_in(subject.kinds):
            possible &= (level == Level.TOWN) == (qualified == "town")
        postings, facts, level = postings[possible], facts[possible], level[possible]
        if not len(postings):
            return None
        places, is_own = postings[:, ENTITY].astype(np.int64), postings[:, KINDS] & NameKind.TITLE > 0
        ancestors = self._gazetteer.ancestors(places)
        proofs = self._proofs(subject, places, facts, ancestors, is_own)
        if proofs.max() < 0:
            return None

        # `Mobile, Alabama` is a town, though its text may begin with "county seat".
        unit = unit or qualified or (None if subject.regions else self.reader.unit_in(subject.said_to_be[:1]))
        is_kind = level == _UNIT_LEVELS.get(unit, -1)
        if not (is_kind & (proofs >= 0)).any():
            is_kind = ~_is_named_after_town(places, facts, ancestors, (level == Level.TOWN) & (proofs >= 0))
        is_country = (level >= Level.COUNTRY) & (is_own | (unit is None)) & (not qualified)
        is_country &= is_own | ~_is_sea(facts)  # Pacific is also a town.
        size = np.nan_to_num(facts["population"]) * np.where(is_own, _DWARFS, 1)
        standing = np.column_stack([proofs >= 0, is_country, is_kind, proofs]).tolist()
        first, *others = sorted(range(len(places)), key=lambda at: (standing[at], size[at]), reverse=True)
        if proofs[first] <= Proof.REGION and any(
            standing[other] == standing[first] and _DWARFS * size[other] > size[first] for other in others[:1]
        ):
            return None
        return Match(int(places[first]), Proof(proofs[first]), bool(is_own[first]))

    def _proofs(
        self, subject: Subject, places: Array, facts: Array, ancestors: Array, is_own: Array
    ) -> Array:
        """For each place its Proof, or -1."""
        level = facts["level"]
        if not np.isnan(subject.facts["lat"]):
            here = unit_vectors(subject.facts["lat"], subject.facts["lon"])
            km = distance_km(unit_vectors(facts["lat"], facts["lon"]), here)
            return np.where(km <= _reach_km(facts), Proof.POSITION, -1)
        if subject.regions:
            inside = [
                np.isin(ancestors, self.reader.areas_called(region)).any(axis=1) for region in subject.regions
            ]
            return np.where(np.all(inside, axis=0), Proof.TITLE, -1)

        is_great = (level >= Level.REGION) | ((facts["population"] >= _CITY) & (level <= Level.CAPITAL))
        if subject.description:
            is_place = bool(subject.facts["type"] or subject.kinds or subject.said_to_be)
            areas = self.reader.areas_in(subject.description)
            named = np.isin(ancestors, areas) & is_place
            # A text that names no other area has nothing against a great city or a region.
            is_silent = set(areas).issubset(self.reader.areas_called(subject.name))
            by_name = ((level >= Level.COUNTRY) & (is_place | is_own)) | (
                is_great & is_own & is_place & is_silent
            )
        elif subject.hashed_words:  # They may name some other area, so a name alone is not enough.
            is_place = bool(subject.facts["type"] or subject.kinds)
            named = np.isin(ancestors, self.reader.areas_among(subject.hashed_words, ancestors)) & is_place
            by_name = (level >= Level.COUNTRY) & (is_place | is_own)
        elif self.reader.is_common_word(subject):
            return np.full(len(places), -1)
        else:
            named = self.reader.named_around_links(subject.row, ancestors) & (is_own | is_great)[:, None]
            by_name = is_great & (
                is_own | (level >= Level.COUNTRY) | (subject.facts["links"] > 2) | (subject.facts["type"] > 0)
            )
            # The town that such a region is named after.
            by_name |= is_own & np.isin(ancestors, places[by_name]).any(axis=1) & (level <= Level.CAPITAL)
        above = self._gazetteer.facts(np.maximum(ancestors, 0).ravel())["level"].reshape(ancestors.shape)
        # The step above a region is its country, and above a country a part of the world.
        is_close = (above < Level.COUNTRY) | (level >= Level.REGION)[:, None]
        in_region, in_country = (named & is_close).any(axis=1), (named & (above == Level.COUNTRY)).any(axis=1)
        return np.select([in_region, in_country, by_name], [Proof.REGION, Proof.COUNTRY, Proof.NAME], -1)
