"""A place's size, its namesakes, and where it lies."""

from functools import partial

import numpy as np

from denota.kb.schema import PLACE, Level
from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    as_count,
    as_km,
    as_rank,
    as_size,
    flag,
    rising,
    unless,
    yes_or_no,
)
from denota.pipeline.features.hierarchy import HIERARCHY, areas_of, hierarchy_evidence
from denota.pipeline.features.qualifiers import in_own_region
from denota.pipeline.tables import Batch, Candidates, Lookup
from denota.support.arrays import Array, among, gaps_to_nearest, group_max, ratio
from denota.support.globe import distance_km, unit_vectors
from denota.support.joins import KeyIndex
from denota.support.packing import grouped, pairs_among

_AROUND_KM = 150
_LIKELY_AREA = 0.3
_FAR_APART = np.log(2000)  # in words
_MAIN_TOWN_PULL = 15
FEATURES = {
    Ground.SIZE: {
        "population": Feature("its population", as_size),
        "population_gap": rising("how much more populous another candidate is"),
        "population_rank": Feature("its rank by population", as_rank),
        "area": Feature("its area", as_size),
        "town_population_gap": rising("how much more populous a town is whose whole name this is"),
        "unplaced_town_gap": rising(
            "how much more populous a namesake town is, where nothing says where it lies"
        ),
    },
    Ground.LEVEL: {
        "level": Feature(
            "its administrative level", lambda level: Level(int(level)).name.lower().replace("_", " ")
        ),
    },
    Ground.TOWN_BEFORE_AREA: {
        "holds_namesake": flag("it holds another candidate for the name"),
        "inside_namesake": flag("it lies in another candidate for the name"),
        "main_town_share": Feature("share of its people that live in a town of the same name"),
        "bare_main_town_share": Feature(
            "share of its people in a town of the same name, where nothing says that an area is meant"
        ),
    },
    Ground.STATED_REGION: {"in_qualifier": rising("it lies in the place named right after it", yes_or_no)},
    Ground.UNIT_NAMED: {
        "is_unit_named": rising(
            "it is the kind of place that the text says: town, district or region", yes_or_no
        ),
    },
    Ground.COUNTRY_OF_LANGUAGE: {
        "in_country_of_language": rising("it lies in a country of the text's language", yes_or_no),
    },
    Ground.NEAR_SOURCE: {
        "near_km": Feature("its distance from where the text comes from", as_km),
        "near_gap": rising("how much nearer another candidate is to where the text comes from"),
    },
    Ground.HOLDER_NAMED: {
        **HIERARCHY[Ground.HOLDER_NAMED],
        "words_to_holder": Feature(
            "words between the name and the nearest name of a place that could hold it", as_count
        ),
        "words_to_holder_gap": rising(
            "how much nearer the name stands to a place that could hold another candidate"
        ),
    },
    Ground.SAME_AREA: {
        **HIERARCHY[Ground.SAME_AREA],
        "region_could_hold": Feature("other names that could be places in its region"),
        "holds_qualified": rising("it holds the place named right before it", yes_or_no),
    },
}


def _holds_qualified(batch: Batch, candidates: Candidates) -> Array:
    """Whether each row holds a candidate of a name that it is the region of. NaN where it is of none."""
    has_one, is_one = (each[candidates.query] for each in batch.qualifiers)
    stated = has_one >= 0
    return unless(
        is_one < 0,
        pairs_among(is_one, candidates.entity, has_one[stated, None], candidates.ancestors[stated]),
    )


def _namesake_towns(batch: Batch, candidates: Candidates, points: Array, holds: Array) -> dict[str, Array]:
    """Each row against the largest town whose whole name its query is. `holds` is their `holds_qualified`."""
    facts, query, level = candidates.facts, candidates.query, candidates.facts["level"]
    is_town = candidates.has_name(*Lookup) & (level >= Level.TOWN.value) & (level <= Level.CAPITAL.value)
    own_people = unless(~is_town, np.nan_to_num(facts["population"]))
    people, town = candidates.best(own_people), np.zeros(len(batch.queries), np.intp)
    largest = (own_people == people).nonzero()[0][::-1]
    town[query[largest]] = largest
    is_around = (level >= Level.DISTRICT.value) & (distance_km(points, points[town[query]]) < _AROUND_KM)
    share = unless(~is_around, ratio(people, facts["population"]))
    gap = np.log10((1 + facts["population"]) / (1 + people))
    is_bare = (batch.queries.unit[query] <= Level.TOWN.value) & (holds != 1)
    is_placed = (batch.regions[1][query] >= 0) | ~np.isnan(batch.sections.near[candidates.section, 0])
    return {
        "main_town_share": share,
        "bare_main_town_share": np.nan_to_num(share * (is_bare & (level <= Level.REGION.value))),
        "town_population_gap": gap,
        "unplaced_town_gap": np.nan_to_num(
            np.minimum(gap, 0) * (~is_placed & (level <= Level.CAPITAL.value))
        ),
    }


def _words_to_holder(batch: Batch, candidates: Candidates, is_area: Array) -> Array:
    """By the candidates of the other names, which nothing has ranked yet."""
    areas = KeyIndex(grouped(candidates.section, candidates.entity)[is_area])
    cell, area = areas.matches(grouped(candidates.section[:, None], candidates.ancestors).ravel())
    row, holder = cell // candidates.ancestors.shape[1], candidates.query[is_area][area]
    is_heard = batch.heard(candidates.query[row], holder) > 0
    row, holder = row[is_heard], holder[is_heard]
    # From each occurrence of the row's name, to the nearest of its holder's.
    query, word = batch.spans.query, batch.section_terms.first
    pair, occurrence = KeyIndex(query).matches(candidates.query[row])
    words = gaps_to_nearest(grouped(holder[pair], word[occurrence]), grouped(query, word))
    return np.asarray(np.log1p(-group_max(row[pair], -words, len(candidates))))


def compute(batch: Batch, candidates: Candidates) -> Table:
    facts = candidates.facts
    is_place = ~np.isnan(facts["lat"]) | (facts["level"] > 0) | (facts["parent"] >= 0)
    return candidates.only_for(is_place, partial(_of_places, batch), GROUP.features)


def _of_places(batch: Batch, places: Candidates) -> Table:
    facts, query, level = places.facts, places.query, places.facts["level"]
    population, points = np.log10(1 + facts["population"]), unit_vectors(facts["lat"], facts["lon"])
    holds = _holds_qualified(batch, places)
    towns = _namesake_towns(batch, places, points, holds)
    # Before any ranking, an area counts for less when its main town may be meant.
    as_area = np.exp(-_MAIN_TOWN_PULL * towns["bare_main_town_share"])
    is_area = (level >= Level.DISTRICT.value) & places.has_name(Lookup.FOLDED) & (as_area > _LIKELY_AREA)
    words = _words_to_holder(batch, places, is_area)
    near = np.log(10 + distance_km(points, unit_vectors(*batch.sections.near.T)[places.section]))
    said, own_unit = (
        batch.queries.unit[query],
        np.where(level == Level.CAPITAL.value, Level.TOWN.value, level),
    )
    table = {
        "level": unless(level == 0, level),
        "population": population,
        "population_gap": places.gap(population),
        "population_rank": places.rank(population),
        "area": np.log10(1 + facts["area"]),
        "is_unit_named": unless((said == 0) | (level == 0), said == own_unit),
        "holds_namesake": pairs_among(query, places.entity, query[:, None], places.ancestors),
        "inside_namesake": pairs_among(query[:, None], places.ancestors, query, places.entity).any(axis=1),
        **towns,
        "near_km": near,
        "near_gap": places.gap(-near),
        "in_qualifier": unless(batch.qualifiers[0][query] < 0, in_own_region(batch, places)),
        "holds_qualified": holds,
        "words_to_holder": words,
        "words_to_holder_gap": unless(facts["parent"] < 0, places.gap(-np.nan_to_num(words, nan=_FAR_APART))),
    }
    if (has_levels := batch.any_in_section(places.section, level > 0)).any():
        # A name's candidates count by size, and a name by how much it reads as a place.
        size = (
            (np.nan_to_num(population) + 1) ** 3 * np.exp(places.gap(places.directness.max(axis=1))) * as_area
        )
        weights = np.nan_to_num(places.share(size)) * batch.type_probabilities[query, PLACE:].sum(axis=1)
        areas, at_home = areas_of(batch.kb, places), batch.kb.named_each(batch.lang.country_keys).entities
        evidence = hierarchy_evidence(batch, places, areas, weights)
        country = areas["country"]
        evidence["in_country_of_language"] = unless(
            (country < 0) | (not len(at_home)), among(country, at_home)
        )
        table |= {name: unless(~has_levels, values) for name, values in evidence.items()}
    return table


GROUP = FeatureGroup("places", "geography", FEATURES, compute)
