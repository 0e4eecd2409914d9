"""What shows that an article or an entry is one of the places that have its name."""

import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from rapidfuzz.distance import Indel

from denota.kb.align.gazetteer import Gazetteer, GazetteerPlace
from denota.kb.align.subjects import Subject, SubjectReader
from denota.kb.schema import Level
from denota.support.globe import FARTHEST_KM
from denota.text.normalize import fold

# How far apart two sources may put the same place, by Level.
_REACH_KM = (0, 30, 30, 30, 150, 900, FARTHEST_KM, FARTHEST_KM)
_CITY = 100_000
_LIKE_NAMES = 0.6  # the share of letters that they have in common


class Proof(IntEnum):
    """From the weakest."""

    NAME = 0
    COUNTRY = 1
    REGION = 2
    TITLE = 3
    POSITION = 4


@dataclass(eq=False, slots=True)
class NamedPlace:
    place: GazetteerPlace
    name: str
    is_own_name: bool  # of the place, and not one of its other names
    gazetteer: Gazetteer

    @property
    def is_like_own_name(self) -> bool:
        """As Londres is like London. A gazetteer also calls a capital by its state's name."""
        if self.is_own_name:
            return True
        return (
            Indel.normalized_similarity(fold(self.name), self.gazetteer.title(self.place.row)) >= _LIKE_NAMES
        )

    @property
    def is_great(self) -> bool:
        level = self.place.level
        return level >= Level.REGION or (level <= Level.TOWN and self.place.population >= _CITY)


Proofs = dict[NamedPlace, Proof]


class Prover:
    def __init__(self, reader: SubjectReader, gazetteer: Gazetteer) -> None:
        self._reader, self._gazetteer = reader, gazetteer

    def proofs(self, subject: Subject, namesakes: Sequence[NamedPlace]) -> Proofs:
        """Of those that it may be, by the best kind of evidence that it has."""
        if not math.isnan(subject.lat):
            near = (
                each
                for each in namesakes
                if each.place.km_from(subject.lat, subject.lon) <= _reach_km(each.place)
            )
            return dict.fromkeys(near, Proof.POSITION)
        if subject.regions:
            return self._by_title(subject, namesakes)
        if subject.description:
            return self._by_description(subject, namesakes)
        if subject.hashed_words:
            return self._by_hashed_words(subject, namesakes)
        return {} if self._reader.is_common_word(subject) else self._by_links(subject, namesakes)

    def _by_title(self, subject: Subject, namesakes: Sequence[NamedPlace]) -> Proofs:
        regions = list(map(self._gazetteer.areas_called, subject.regions))
        if inside := [each for each in namesakes if all(map(each.place.lies_in, regions))]:
            return dict.fromkeys(inside, Proof.TITLE)
        if not (subject.type and subject.description and all(each[0].isupper() for each in subject.regions)):
            return {}
        # The title may name an island or an old county, whose namesake in the gazetteer is in another country.
        countries = self._countries(area for each in regions for area in each)
        others = [each for each in namesakes if each.is_own_name and each.place.country not in countries]
        if not others or countries & self._countries(
            self._reader.areas_in_description(subject) - set().union(*regions)
        ):
            return {}
        proofs = self._by_description(subject, others)
        return {
            each: proof
            for each, proof in proofs.items()
            if each.place.level == Level.TOWN and proof >= (Proof.COUNTRY if each.is_great else Proof.REGION)
        }

    def _by_description(self, subject: Subject, namesakes: Sequence[NamedPlace]) -> Proofs:
        if not subject.is_said_to_be_place:
            return {each: Proof.NAME for each in namesakes if _is_country(each) and each.is_own_name}
        areas = self._reader.areas_in_description(subject)
        # A text has nothing against a great city or a region, unless all the areas that it names are abroad.
        countries = self._countries(areas)
        by_name = {
            each
            for each in namesakes
            if _is_country(each)
            or (each.is_great and each.is_own_name and (not countries or each.place.country in countries))
        }
        return _by_areas(namesakes, areas, by_name)

    def _countries(self, areas: Iterable[int]) -> set[int]:
        countries = (self._gazetteer.place(area).country for area in areas)
        return {each for each in countries if each is not None}

    def _by_hashed_words(self, subject: Subject, namesakes: Sequence[NamedPlace]) -> Proofs:
        """They may name some other area, so a name alone is not enough."""
        is_place = subject.is_said_to_be_place
        areas = self._reader.areas_among(subject.hashed_words, (each.place for each in namesakes if is_place))
        by_name = {each for each in namesakes if _is_country(each) and (is_place or each.is_own_name)}
        return _by_areas(namesakes, areas, by_name)

    def _by_links(self, subject: Subject, namesakes: Sequence[NamedPlace]) -> Proofs:
        namesakes = [each for each in namesakes if each.is_own_name or each.is_great]
        by_name = {
            each
            for each in namesakes
            if each.is_great
            and (
                each.is_own_name
                or _is_country(each)
                or subject.links > 2
                or (subject.type and each.is_like_own_name)
            )
        }
        regions = [each.place.row for each in by_name]
        # The town that such a region is named after.
        by_name |= {
            each
            for each in namesakes
            if each.is_own_name and each.place.level <= Level.TOWN and each.place.lies_in(regions)
        }
        areas = self._reader.areas_around_links(subject, (each.place for each in namesakes))
        return _by_areas(namesakes, areas, by_name)


def _by_areas(
    namesakes: Sequence[NamedPlace], areas: Container[int], by_name: Container[NamedPlace]
) -> Proofs:
    proofs = {}
    for each in namesakes:
        named = [holder.level for holder in each.place.holders if holder.row in areas]
        # The step above a region is its country, and above a country a part of the world.
        if named and (min(named) < Level.COUNTRY or each.place.level >= Level.REGION):
            proofs[each] = Proof.REGION
        elif Level.COUNTRY in named:
            proofs[each] = Proof.COUNTRY
        elif each in by_name:
            proofs[each] = Proof.NAME
    return proofs


def _is_country(namesake: NamedPlace) -> bool:
    return namesake.place.level >= Level.COUNTRY


def _reach_km(place: GazetteerPlace) -> float:
    """A sea or an island has no agreed middle, so its size counts."""
    if place.level != Level.FEATURE and not place.is_sea:
        return _REACH_KM[place.level]
    return max(_REACH_KM[Level.FEATURE], math.sqrt(place.area) if place.area > 0 else 0)
