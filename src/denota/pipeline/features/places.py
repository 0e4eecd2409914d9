"""A place's size, its namesakes, and where it lies."""

import numpy as np

from denota.kb.schema import PLACE, Level
from denota.kb.search import lies_in_own
from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.features.hierarchy import AREAS, HIERARCHY, areas_of, hierarchy_evidence
from denota.pipeline.shapes import Candidates, Passage
from denota.support.arrays import Array, among, group_ranks, ratio
from denota.support.globe import distance_km, unit_vectors

_AROUND_KM = 150
_MAIN_TOWN_PULL = 15
_UNITS = {"town": Level.TOWN, **AREAS}
FEATURES = {
    "level": "its administrative level",
    "population": "its population",
    "population_gap": "how much more populous another candidate is",
    "population_rank": "its rank by population",
    "area": "its area",
    "in_qualifier": "it lies in the place named right after it",
    "any_in_qualifier": "some candidate lies in the place named right after it",
    "holds_qualified": "it holds the place named right before it",
    "is_unit_named": "it is the kind of place that the text says: town, district or region",
    "in_country_of_language": "it lies in a country of the text's language",
    "holds_namesake": "it holds another candidate for the name",
    "inside_namesake": "it lies in another candidate for the name",
    "main_town_share": "share of its people that live in a town of the same name",
    "town_population_gap": "how much more populous a town is whose whole name this is",
    "bare_main_town_share": "share of its people in a town of the same name, where nothing says that an area is meant",
    "unplaced_town_gap": "how much more populous a namesake town is, where nothing says where it lies",
    "near_km": "its distance from where the text comes from, in log km",
    "near_gap": "how much nearer another candidate is to where the text comes from",
    "region_could_hold": "other names that could be places in its region",
    **HIERARCHY,
}


def in_own_region(passage: Passage, candidates: Candidates) -> Array:
    """Whether each row lies in the region that is stated for its name, here or elsewhere. NaN where none is."""
    inside, (regions, region) = np.full(len(candidates), np.nan), passage.regions
    if len(rows := (region[candidates.query] >= 0).nonzero()[0]):
        inside[rows] = lies_in_own(
            passage.kb, candidates.ancestors[rows], regions, region[candidates.query[rows]]
        )
    return inside


def holds_qualified(passage: Passage, candidates: Candidates) -> Array:
    """Whether each row holds a candidate of a name that it is the qualifier of. NaN where it is of none."""
    has, is_one = (each[candidates.query] for each in passage.qualifiers)
    holders = has[has >= 0, None] << 32 | candidates.ancestors[has >= 0]
    return unless(is_one < 0, among(is_one << 32 | candidates.entity, holders))


def _largest_towns(candidates: Candidates) -> tuple[Array, Array]:
    """For each row, the row of the largest town whose whole name its query is, and that town's people, if there is one."""
    facts, query = candidates.facts, candidates.query
    is_town = (
        (candidates.directness.max(axis=1) >= 3)
        & (facts["level"] >= Level.TOWN)
        & (facts["level"] <= Level.CAPITAL)
    )
    people = unless(~is_town, np.nan_to_num(facts["population"]))
    largest = np.zeros(candidates.queries, np.int64)
    rows = (group_ranks(query, people) == 0).nonzero()[0]
    largest[query[rows]] = rows
    return largest[query], people[largest[query]]


def namesake_towns(passage: Passage, candidates: Candidates, holds: Array) -> dict[str, Array]:
    """Each row against its query's largest town. `holds` is their `holds_qualified`."""
    facts, (town, people) = candidates.facts, _largest_towns(candidates)
    points = unit_vectors(facts["lat"], facts["lon"])
    is_around = (facts["level"] >= Level.DISTRICT) & (distance_km(points, points[town]) < _AROUND_KM)
    share = unless(~is_around, ratio(people, facts["population"]))
    gap = np.log10((1 + facts["population"]) / (1 + people))
    has_unit, is_placed = np.array(
        [
            (each.unit not in (None, "town"), bool(each.region or each.region_elsewhere or stretch.near))
            for stretch in passage.stretches
            for each in stretch.queries
        ]
    )[candidates.query].T
    is_bare = ~has_unit & (holds != 1)
    return {
        "main_town_share": share,
        "bare_main_town_share": np.nan_to_num(share * (is_bare & (facts["level"] <= Level.REGION))),
        "town_population_gap": gap,
        "unplaced_town_gap": np.nan_to_num(
            np.minimum(gap, 0) * (~is_placed & (facts["level"] <= Level.CAPITAL))
        ),
    }


def as_area(towns: dict[str, Array]) -> Array:
    """Before any ranking, how far an area counts when its main town may be meant."""
    return np.asarray(np.exp(-_MAIN_TOWN_PULL * towns["bare_main_town_share"]))


def _in_country_of_language(passage: Passage, country: Array) -> Array:
    named = passage.kb.named_each(passage.lang.country_keys).entities
    return unless((country < 0) | (not len(named)), among(country, named))


def compute(passage: Passage, candidates: Candidates) -> Table:
    facts = candidates.facts
    is_place = ~np.isnan(facts["lat"]) | (facts["level"] > 0) | (facts["parent"] >= 0)
    population = np.log10(1 + facts["population"])
    match = candidates.directness.max(axis=1)
    inside = unless(passage.qualifiers[0][candidates.query] < 0, in_own_region(passage, candidates))
    holds = holds_qualified(passage, candidates)
    towns = namesake_towns(passage, candidates, holds)
    # Before any ranking, a name's candidates count by size, and a name by how much it reads as a place.
    size = (
        np.where(is_place, np.nan_to_num(population) + 1, 0) ** 3
        * np.exp(candidates.gap(match))
        * as_area(towns)
    )
    weights = np.nan_to_num(candidates.share(size)) * passage.odds[candidates.query, PLACE:].sum(axis=1)
    near = np.full(len(candidates), np.nan)
    if any(stretch.near for stretch in passage.stretches):
        origins = np.array([stretch.near or (np.nan, np.nan) for stretch in passage.stretches])
        origin = unit_vectors(*origins[passage.stretch_of[candidates.query]].T)
        near = np.log(10 + distance_km(unit_vectors(facts["lat"], facts["lon"]), origin))
    itself, holders = (
        candidates.query << 32 | candidates.entity,
        candidates.query[:, None] << 32 | candidates.ancestors,
    )
    said = np.array([_UNITS.get(query.unit or "", 0) for query in passage.queries])[candidates.query]
    table = {
        "level": unless(facts["level"] == 0, facts["level"]),
        "population": population,
        "population_gap": candidates.gap(population),
        "population_rank": candidates.rank(population),
        "area": np.log10(1 + facts["area"]),
        "is_unit_named": unless(
            (said == 0) | (facts["level"] == 0),
            said == np.where(facts["level"] == Level.CAPITAL, Level.TOWN, facts["level"]),
        ),
        "holds_namesake": among(itself, holders[holders >= 0]),
        "inside_namesake": among(holders, itself).any(axis=1),
        **towns,
        "near_km": near,
        "near_gap": candidates.gap(-near),
        "in_qualifier": inside,
        "any_in_qualifier": inside - candidates.gap(inside),
        "holds_qualified": holds,
    }
    if (has_levels := passage.any_beside(candidates.query, facts["level"] > 0)).any():
        areas = areas_of(passage.kb, candidates)
        evidence = hierarchy_evidence(candidates, areas, weights)
        evidence["in_country_of_language"] = _in_country_of_language(passage, areas["country"])
        table |= {name: unless(~has_levels, values) for name, values in evidence.items()}
    return {name: unless(~is_place, table.get(name, np.nan)) for name in FEATURES}


GROUP = FeatureGroup("places", "geography", FEATURES, compute)
