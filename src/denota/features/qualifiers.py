"""How the text states a name's region, and whether the candidate lies in it."""

import numpy as np

from denota.features.group import Group, unless
from denota.features.places import as_area, lies_in, lineage, namesake_towns, qualifier_evidence
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import Level, type_code
from denota.kb.search import leading
from denota.link.shapes import Candidates, Lookup, Passage, Query, Stretch
from denota.models.scorers import Table
from denota.support.arrays import Array, gaps_to_nearest, run_starts
from denota.text.normalize import name_key

_LIKELY_AREA = 0.3
_CITY = 5  # in powers of ten of people
_OF_QUERY = {
    "region_joint": "what stands between it and its region: a comma, a mark or words",
    "region_in_list": "other places are listed before it or after its region",
    "region_is_short": "its region is abbreviated",
    "region_level": "the administrative level of its region",
    "region_as_town": "population of the largest town with its region's name",
    "region_came_first": "the mention of the name that has a region is an earlier one",
}
FEATURES = {
    **_OF_QUERY,
    "is_stated_region": "the name is the region stated for another",
    "could_be_stated_region": "it is a place whose whole name is the region stated for another",
    "in_stated_region": "it lies in the region stated for the name, or its title says so",
    "any_in_stated_region": "how directly the name leads to a candidate in that region",
    "stated_region_gap": "how much more directly the name leads to another candidate that lies in that region",
    "outside_stated_region": "it lies elsewhere, though that region is of a higher level, is no city, and is in no list",
    "levels_below_region": "how many administrative levels it lies below that region",
    "in_region_elsewhere": "it lies in the region stated for another mention of the name",
    "any_in_region_elsewhere": "some candidate lies in the region stated for another mention of the name",
    "words_to_holder": "words between the name and the nearest name of a place that could hold it",
    "words_to_holder_gap": "how much nearer the name stands to a place that could hold another candidate",
}


def _of_query(query: Query, kb: KnowledgeBase) -> tuple[float, ...]:
    if not query.region:
        return (
            *[np.nan] * (len(_OF_QUERY) - 1),
            query.region_came_first if query.region_elsewhere else np.nan,
        )
    name, joint, in_list = query.region
    _, facts = leading(kb, kb.named(name_key(name)), 4)
    towns = facts["population"][(facts["level"] >= Level.TOWN) & (facts["level"] <= Level.CAPITAL)]
    is_short = (name.isupper() and len(name) < 4) or "." in name
    level = facts["level"].max(initial=0) or np.nan
    return joint, in_list, is_short, level, np.log10(1 + np.nan_to_num(towns).max(initial=0)), np.nan


def _words_to_holder(passage: Passage, candidates: Candidates, lineages: Array) -> Array:
    """By the candidates of the other names, which nothing has ranked yet."""
    is_area = (candidates.facts["level"] >= Level.DISTRICT) & (candidates.directness[:, Lookup.FOLDED] >= 3)
    if is_area.any():
        qualified = qualifier_evidence(passage, candidates, lineages)
        is_area &= as_area(namesake_towns(passage, candidates, qualified)) > _LIKELY_AREA
    if not len(areas := is_area.nonzero()[0]):
        return np.full(len(candidates), np.nan)
    query, first = passage.occurrences[:, 0], passage.words.edges[:, 0]
    apart = np.array(
        [gaps_to_nearest(first, first[query == each]) for each in candidates.query[areas].tolist()]
    )
    by_query = np.minimum.reduceat(apart, run_starts(query), axis=1).T
    holds = (lineages[:, 1:, None] == candidates.entity[areas]).any(axis=1) & (
        candidates.heard[:, candidates.query[areas]] > 0
    )
    words = np.where(holds, by_query[candidates.query], np.inf).min(axis=1)
    return unless(np.isinf(words), np.log1p(words))


def _are_stated(stretch: Stretch) -> list[bool]:
    stated = {name_key(query.qualifier) for query in stretch.queries if query.qualifier}
    return [query.key in stated for query in stretch.queries]


def compute(passage: Passage, candidates: Candidates) -> Table:
    kb, facts = passage.kb, candidates.facts
    of_queries = np.array([_of_query(query, kb) for query in passage.queries], np.float32)
    table = dict(zip(_OF_QUERY, of_queries[candidates.query].T, strict=True))
    lineages, match = lineage(passage, candidates), candidates.directness
    here, elsewhere = np.full((2, len(candidates)), np.nan)
    for number, query in enumerate(passage.queries):
        if region := query.qualifier or query.region_elsewhere:
            rows = candidates.query == number
            inside, lookup = (
                (here, Lookup.QUALIFIED) if query.region else (elsewhere, Lookup.QUALIFIED_ELSEWHERE)
            )
            inside[rows] = lies_in(kb, lineages[rows, 1:], region) | (match[rows, lookup] >= 3)
    fit = here * np.maximum(match[:, [Lookup.FOLDED, Lookup.QUALIFIED, Lookup.VARIANT]].max(axis=1), 0.5)
    words = _words_to_holder(passage, candidates, lineages)
    # Of what has no parent, only a title can say where it is.
    is_unplaced = facts["parent"] < 0
    is_stated = np.array([each for stretch in passage.stretches for each in _are_stated(stretch)])[
        candidates.query
    ]
    is_area = np.where(
        facts["level"], facts["level"] >= Level.DISTRICT, np.isin(facts["type"], (0, type_code("LOC")))
    )
    return table | {
        "is_stated_region": is_stated,
        "could_be_stated_region": unless(~is_stated, is_area & (match[:, Lookup.FOLDED] >= 3)),
        "in_stated_region": unless(is_unplaced & (here == 0), here),
        "any_in_stated_region": fit - candidates.gap(fit),
        "stated_region_gap": np.nan_to_num(candidates.gap(fit)),
        "outside_stated_region": (here == 0)
        & ~is_unplaced
        & (facts["level"] < table["region_level"])
        & (table["region_in_list"] == 0)
        & (table["region_as_town"] < _CITY),
        "levels_below_region": unless(facts["level"] == 0, table["region_level"] - facts["level"]),
        "in_region_elsewhere": unless(is_unplaced & (elsewhere == 0), elsewhere),
        "any_in_region_elsewhere": elsewhere - candidates.gap(elsewhere),
        "words_to_holder": words,
        "words_to_holder_gap": unless(is_unplaced, candidates.gap(-np.nan_to_num(words, nan=np.log(2000)))),
    }


GROUP = Group("qualifiers", "geography", FEATURES, compute)
