"""How near the candidate lies to the places that the other names probably mean."""

from functools import partial

import numpy as np

from denota.kb.schema import Level
from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    as_km,
    rising,
    unless,
)
from denota.pipeline.features.hierarchy import HIERARCHY, areas_of, hierarchy_evidence
from denota.pipeline.features.pairs import Pairs
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import ratio
from denota.support.globe import distance_km, unit_vectors

_RADII_KM = (30, 150)
_SURE = 0.5
_BY_LIKELY_ENTITIES = {
    ground: {
        f"likely_{name}": feature._replace(meaning=f"{feature.meaning}, going by their likely entities")
        for name, feature in features.items()
    }
    for ground, features in HIERARCHY.items()
}
FEATURES = {
    **_BY_LIKELY_ENTITIES,
    Ground.DISTANCE: {
        **{f"within_{km}km": rising(f"likely places of the text within about {km} km") for km in _RADII_KM},
        "within_150km_gap": rising("how many more likely places are near another candidate"),
        "within_150km_share": Feature("share of the text's likely places that are near it"),
        "mean_km": Feature("its mean distance from the text's likely places", as_km),
        "least_km": Feature("its distance from the closest likely place", as_km),
    },
    Ground.NONE: {
        "other_towns": Feature("likely towns and districts in the text"),
        "spread_km": Feature("how far apart the text's likely places are", as_km),
        "same_country_share": Feature("share of the text's likely places that are in its country"),
    },
}


def compute(batch: Batch, candidates: Candidates) -> Table:
    return candidates.only_for(
        ~np.isnan(candidates.facts["lat"]), partial(_of_located, batch), GROUP.features
    )


def _of_located(batch: Batch, places: Candidates) -> Table:
    pairs = Pairs(batch, places, np.ones(len(places), bool))
    heard = pairs.heard * ~pairs.are_same
    # By axis, which makes each step of a distance a pass over one array.
    points = unit_vectors(places.facts["lat"], places.facts["lon"]).T.astype(np.float32, order="C")
    km = distance_km(points.repeat(pairs.sizes, axis=1).T, points.take(pairs.other, axis=1).T)
    # The centre of a country or a region says little about what is near.
    local = heard * (places.facts["level"] < Level.REGION)[pairs.other]
    beliefs = places.draft_probability[pairs.other]
    weights, log_km = local * beliefs, np.log(10 + km)
    towns = pairs.sum(weights)
    table = {
        f"within_{radius}km": pairs.sum(weights / (1 + ((km / radius) ** 2) ** 2)) for radius in _RADII_KM
    }
    mean_km = ratio(pairs.sum(weights * log_km), towns)
    least_km = pairs.reduced(np.minimum, np.where(weights > _SURE, log_km, np.inf), np.inf)
    table |= {
        "within_150km_gap": places.gap(table["within_150km"]),
        "within_150km_share": ratio(table["within_150km"], towns),
        "mean_km": mean_km,
        "least_km": unless(np.isinf(least_km), least_km),
        "other_towns": towns,
        "spread_km": ratio(pairs.sum(weights * np.nan_to_num(mean_km)[pairs.other]), towns),
    }
    if (has_levels := batch.any_in_section(places.section, places.facts["level"] > 0)).any():
        evidence = hierarchy_evidence(batch, places, areas_of(batch.kb, places), places.draft_probability)
        table |= {f"likely_{name}": unless(~has_levels, values) for name, values in evidence.items()}
        table["same_country_share"] = ratio(table["likely_same_country"], pairs.sum(heard * beliefs))
    return table


GROUP = FeatureGroup("distances", "geography", FEATURES, compute)
