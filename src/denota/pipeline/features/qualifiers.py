"""How the text states a name's region, and whether the candidate lies in it."""

import numpy as np

from denota.kb.schema import Level, type_code
from denota.kb.search import leading, lies_in_own
from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    as_size,
    flag,
    rising,
    unless,
    yes_or_no,
)
from denota.pipeline.tables import Batch, Candidates, Lookup
from denota.support.arrays import Array, group_max
from denota.text.normalize import name_key

FEATURES = {
    Ground.STATED_REGION: {
        "in_stated_region": rising(
            "it lies in the region stated for the name, or its title says so", yes_or_no
        ),
        "any_in_stated_region": Feature("how directly the name leads to a candidate in that region"),
        "stated_region_gap": rising(
            "how much more directly the name leads to another candidate that lies in that region"
        ),
        "levels_below_region": Feature("how many administrative levels it lies below that region"),
        "region_in_list": Feature("other places are listed before it or after its region"),
        "region_is_short": flag("its region is abbreviated"),
        "region_level": Feature("the administrative level of its region"),
        "region_as_town": Feature("population of the largest town with its region's name", as_size),
    },
    Ground.REGION_ELSEWHERE: {
        "in_region_elsewhere": rising(
            "it lies in the region stated for another mention of the name", yes_or_no
        ),
        "any_in_region_elsewhere": flag(
            "some candidate lies in the region stated for another mention of the name"
        ),
    },
    Ground.NONE: {
        "is_stated_region": flag("the name is the region stated for another"),
        "could_be_stated_region": rising(
            "it is a place whose whole name is the region stated for another", yes_or_no
        ),
    },
}


def in_own_region(batch: Batch, candidates: Candidates) -> Array:
    """Whether each row lies in the region that is stated for its name, here or elsewhere. NaN where none is."""
    inside, (regions, region) = np.full(len(candidates), np.nan), batch.regions
    if len(rows := (region[candidates.query] >= 0).nonzero()[0]):
        inside[rows] = lies_in_own(
            batch.kb, candidates.ancestors[rows], regions, region[candidates.query[rows]]
        )
    return inside


def _of_regions(batch: Batch) -> Table:
    """For each query."""
    stated = (batch.queries.region != "").nonzero()[0]
    names, table = batch.queries.region[stated].tolist(), np.full((4, len(batch.queries)), np.nan)
    if names:
        first, facts = leading(batch.kb, batch.kb.named_each(list(map(name_key, names))), 4)
        is_town = (facts["level"] >= Level.TOWN) & (facts["level"] <= Level.CAPITAL)
        people = group_max(first.name, unless(~is_town, facts["population"]), len(names))
        table[:, stated] = (
            batch.queries.region_in_list[stated],
            [(name.isupper() and len(name) < 4) or "." in name for name in names],
            group_max(first.name, unless(facts["level"] == 0, facts["level"]), len(names)),
            np.log10(1 + np.nan_to_num(people)),
        )
    return dict(
        zip(("region_in_list", "region_is_short", "region_level", "region_as_town"), table, strict=True)
    )


def compute(batch: Batch, candidates: Candidates) -> Table:
    facts, match, level = candidates.facts, candidates.directness, candidates.facts["level"]
    table = {name: values[candidates.query] for name, values in _of_regions(batch).items()}
    has_region, is_region = (each[candidates.query] >= 0 for each in batch.qualifiers)
    has_title = candidates.has_name(Lookup.QUALIFIED, Lookup.QUALIFIED_ELSEWHERE)
    inside = np.maximum(in_own_region(batch, candidates), has_title)
    here, elsewhere = unless(~has_region, inside), unless(has_region, inside)
    fit = here * np.maximum(match[:, [Lookup.FOLDED, Lookup.QUALIFIED, Lookup.VARIANT]].max(axis=1), 0.5)
    # Of what has no parent, only a title can say where it is.
    is_unplaced = facts["parent"] < 0
    may_be_place = (facts["type"] == 0) | (facts["type"] == type_code("LOC"))
    is_area = np.where(level, level >= Level.DISTRICT.value, may_be_place)
    return table | {
        "is_stated_region": is_region,
        "could_be_stated_region": unless(~is_region, is_area & candidates.has_name(Lookup.FOLDED)),
        "in_stated_region": unless(is_unplaced & (here == 0), here),
        "any_in_stated_region": unless(np.isnan(fit), candidates.best(fit)),
        "stated_region_gap": np.nan_to_num(candidates.gap(fit)),
        "levels_below_region": unless(level == 0, table["region_level"] - level),
        "in_region_elsewhere": unless(is_unplaced & (elsewhere == 0), elsewhere),
        "any_in_region_elsewhere": unless(np.isnan(elsewhere), candidates.best(elsewhere)),
    }


GROUP = FeatureGroup("qualifiers", "geography", FEATURES, compute)
