"""How the text states a name's region, and whether the candidate lies in it."""

import numpy as np
from numpy.typing import ArrayLike

from denota.kb.schema import Level, type_code
from denota.kb.search import leading
from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.features.places import as_area, holds_qualified, in_own_region, namesake_towns
from denota.pipeline.shapes import Candidates, Lookup, Passage
from denota.support.arrays import Array, gaps_to_nearest, group_max
from denota.support.joins import KeyIndex, grouped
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


def _of_queries(passage: Passage) -> Table:
    queries = passage.queries
    table = {name: np.full(len(queries), np.nan, np.float32) for name in _OF_QUERY}
    table["region_came_first"][:] = [
        each.region_came_first if each.region_elsewhere else np.nan for each in queries
    ]
    if stated := {number: query.region for number, query in enumerate(queries) if query.region}:
        names, joints, in_list = zip(*stated.values(), strict=True)
        first, facts = leading(passage.kb, passage.kb.named_each(list(map(name_key, names))), 4)
        is_town = (facts["level"] >= Level.TOWN) & (facts["level"] <= Level.CAPITAL)
        people = group_max(first.name, unless(~is_town, facts["population"]), len(names))
        columns: dict[str, ArrayLike] = {
            "region_joint": joints,
            "region_in_list": in_list,
            "region_is_short": [(name.isupper() and len(name) < 4) or "." in name for name in names],
            "region_level": group_max(first.name, unless(facts["level"] == 0, facts["level"]), len(names)),
            "region_as_town": np.log10(1 + np.nan_to_num(people)),
        }
        for name, values in columns.items():
            table[name][list(stated)] = values
    return table


def _words_to_holder(passage: Passage, candidates: Candidates) -> Array:
    """By the candidates of the other names, which nothing has ranked yet."""
    is_area = (candidates.facts["level"] >= Level.DISTRICT) & (candidates.directness[:, Lookup.FOLDED] >= 3)
    if not is_area.any():
        return np.full(len(candidates), np.nan)
    is_area &= (
        as_area(namesake_towns(passage, candidates, holds_qualified(passage, candidates))) > _LIKELY_AREA
    )
    areas = KeyIndex(grouped(candidates.stretch, candidates.entity)[is_area])
    cell, area = areas.matches(grouped(candidates.stretch[:, None], candidates.ancestors).ravel())
    row, holder = cell // candidates.ancestors.shape[1], candidates.query[is_area][area]
    is_heard = candidates.company.heard(candidates.query[row], holder) > 0
    row, holder = row[is_heard], holder[is_heard]
    # From each occurrence of the row's name, to the nearest of its holder's.
    query, word = passage.occurrences[:, 0], passage.words.edges[:, 0]
    pair, occurrence = KeyIndex(query).matches(candidates.query[row])
    words = gaps_to_nearest(grouped(holder[pair], word[occurrence]), grouped(query, word))
    return np.asarray(np.log1p(-group_max(row[pair], -words, len(candidates))))


def compute(passage: Passage, candidates: Candidates) -> Table:
    facts, match = candidates.facts, candidates.directness
    table = {name: values[candidates.query] for name, values in _of_queries(passage).items()}
    has_qualifier, is_stated = (each[candidates.query] >= 0 for each in passage.qualifiers)
    has_title = match[:, [Lookup.QUALIFIED, Lookup.QUALIFIED_ELSEWHERE]].max(axis=1) >= 3
    inside = np.maximum(in_own_region(passage, candidates), has_title)
    here, elsewhere = unless(~has_qualifier, inside), unless(has_qualifier, inside)
    fit = here * np.maximum(match[:, [Lookup.FOLDED, Lookup.QUALIFIED, Lookup.VARIANT]].max(axis=1), 0.5)
    words = _words_to_holder(passage, candidates)
    # Of what has no parent, only a title can say where it is.
    is_unplaced = facts["parent"] < 0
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


GROUP = FeatureGroup("qualifiers", "geography", FEATURES, compute)
