"""A place's size, and the administrative hierarchy that it shares with the text's other places."""

import numpy as np

from denota.features.group import Group, unless
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, NO_POSTINGS, PLACE, Level
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Table
from denota.support.arrays import Array, group_ranks, ratio
from denota.support.bags import Bags
from denota.support.globe import distance_km, unit_vectors
from denota.text.normalize import name_key

_AREAS = {"district": Level.DISTRICT, "region": Level.REGION, "country": Level.COUNTRY}
_AROUND_KM = 150
_MAIN_TOWN_PULL = 15
_UNITS = {"town": Level.TOWN, **_AREAS}
HIERARCHY = {
    **{f"same_{area}": f"other places of the text in its {area}" for area in _AREAS},
    **{f"{area}_named": f"the text names its {area}" for area in _AREAS},
    "same_region_gap": "how many more of the text's places are in another candidate's region",
    "holds_places": "other places of the text that lie in it",
}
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


def lineage(passage: Passage, candidates: Candidates) -> Array:
    """Each row's entity, then the places that hold it."""
    return np.column_stack([candidates.entity, passage.kb.ancestors(candidates.entity)])


def lies_in(kb: KnowledgeBase, ancestors: Array, area: str) -> Array:
    """For each row of ancestors, whether one has this name."""
    return np.asarray(
        (ancestors[..., None] == kb.named(name_key(area))[:, ENTITY].astype(np.int64)).any(axis=(1, 2))
    )


def _area_of(passage: Passage, lineages: Array) -> dict[str, Array]:
    levels = np.where(
        lineages >= 0, passage.kb.facts(np.maximum(lineages, 0).ravel())["level"].reshape(lineages.shape), 0
    )
    return {name: np.where(levels == level, lineages, -1).max(axis=1) for name, level in _AREAS.items()}


def _support(candidates: Candidates, own: Array, theirs: Array, weights: Array) -> Array:
    """For each row and each other query, the weight of that query's rows whose key equals this row's."""
    mine = Bags(len(own), np.arange(len(own)), own.astype(np.uint32), np.ones(len(own))).where(own >= 0)
    support: Array = mine.dot(candidates.by_query(theirs, weights)) * candidates.heard
    return support


def hierarchy_evidence(
    passage: Passage, candidates: Candidates, lineages: Array, weights: Array
) -> dict[str, Array]:
    """`HIERARCHY`, with each row counting as much as its weight."""
    table = {}
    entity, is_place = candidates.entity, candidates.facts["level"] > 0
    # A place says nothing about itself, under whatever name.
    itself = _support(candidates, entity, entity, weights)
    for name, area in _area_of(passage, lineages).items():
        others = _support(candidates, area, area, weights) - itself
        table[f"same_{name}"] = unless(area < 0, others.sum(axis=1))
        table[f"{name}_named"] = unless(area < 0, _support(candidates, area, entity, weights).max(axis=1))
        if name == "region":
            table["region_could_hold"] = unless(area < 0, (others > 1e-6).sum(axis=1))
    held = sum(
        _support(candidates, entity, lineages[:, step], weights) for step in range(1, lineages.shape[1])
    )
    table["holds_places"] = unless(~is_place, np.sum(held, axis=1))
    table["same_region_gap"] = candidates.gap(table["same_region"])
    return table


def qualifier_evidence(passage: Passage, candidates: Candidates, lineages: Array) -> dict[str, Array]:
    inside, holds = np.full((2, len(candidates)), np.nan)
    keys = np.array([query.key for query in passage.queries], object)
    for number, query in enumerate(passage.queries):
        if query.qualifier:
            key, rows = name_key(query.qualifier), candidates.query == number
            inside[rows] = lies_in(passage.kb, lineages[rows, 1:], query.qualifier)
            qualifying = ((keys == key) & (passage.stretch_of == passage.stretch_of[number]))[
                candidates.query
            ]
            holds[qualifying] = np.fmax(
                holds[qualifying], np.isin(candidates.entity[qualifying], lineages[rows, 1:])
            )
    return {
        "in_qualifier": inside,
        "any_in_qualifier": inside - candidates.gap(inside),
        "holds_qualified": holds,
    }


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


def namesake_towns(passage: Passage, candidates: Candidates, qualified: Table) -> dict[str, Array]:
    """Each row against its query's largest town. `qualified` is their `qualifier_evidence`."""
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
    is_bare = ~has_unit & (qualified["holds_qualified"] != 1)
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


def _in_country_of_language(passage: Passage, lineages: Array) -> Array:
    named = np.concatenate([NO_POSTINGS, *map(passage.kb.named, passage.lang.country_keys)])[:, ENTITY]
    country = _area_of(passage, lineages)["country"]
    return unless((country < 0) | (not len(named)), (country[:, None] == named).any(axis=1))


def compute(passage: Passage, candidates: Candidates) -> Table:
    facts = candidates.facts
    is_place = ~np.isnan(facts["lat"]) | (facts["level"] > 0) | (facts["parent"] >= 0)
    lineages = lineage(passage, candidates)
    population = np.log10(1 + facts["population"])
    match = candidates.directness.max(axis=1)
    qualified = qualifier_evidence(passage, candidates, lineages)
    towns = namesake_towns(passage, candidates, qualified)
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
    pairs = np.where(lineages >= 0, candidates.query[:, None] << 32 | lineages, -1)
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
        "holds_namesake": np.isin(pairs[:, 0], pairs[:, 1:]),
        "inside_namesake": np.isin(pairs[:, 1:], pairs[:, 0]).any(axis=1),
        **towns,
        "near_km": near,
        "near_gap": candidates.gap(-near),
        **qualified,
    }
    if (has_levels := passage.any_beside(candidates.query, facts["level"] > 0)).any():
        evidence = hierarchy_evidence(passage, candidates, lineages, weights)
        evidence["in_country_of_language"] = _in_country_of_language(passage, lineages)
        table |= {name: unless(~has_levels, values) for name, values in evidence.items()}
    return {name: unless(~is_place, table.get(name, np.nan)) for name in FEATURES}


GROUP = Group("places", "geography", FEATURES, compute)
