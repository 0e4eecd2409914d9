"""How near the candidate lies to the places that the other names probably mean."""

import numpy as np

from denota.kb.schema import Level
from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.features.hierarchy import HIERARCHY, areas_of, hierarchy_evidence
from denota.pipeline.features.pairs import Pairs
from denota.pipeline.shapes import Candidates, Passage
from denota.support.arrays import ratio, run_starts
from denota.support.globe import distance_km, unit_vectors

_RADII_KM = (30, 150, 700)
_SURE = 0.5
FEATURES = {
    **{f"within_{km}km": f"likely places of the text within about {km} km" for km in _RADII_KM},
    "within_150km_gap": "how many more likely places are near another candidate",
    "within_150km_share": "share of the text's likely places that are near it",
    "could_be_near": "other names that could be places within 100 km",
    "could_be_near_gap": "how many more could be near another candidate",
    "mean_km": "its mean distance from the text's likely places, in log km",
    "least_km": "its distance from the closest likely place, in log km",
    "other_towns": "likely towns and districts in the text",
    "spread_km": "how far apart the text's likely places are, in log km",
    "same_country_share": "share of the text's likely places that are in its country",
    **{f"likely_{name}": f"{meaning}, going by their likely entities" for name, meaning in HIERARCHY.items()},
}


def compute(passage: Passage, candidates: Candidates) -> Table:
    table = {name: np.full(len(candidates), np.nan) for name in FEATURES}
    located = ~np.isnan(candidates.facts["lat"])
    if located.any():
        for name, values in _of_located(passage, candidates.where(located)).items():
            table[name][located] = values
    return table


def _of_located(passage: Passage, places: Candidates) -> Table:
    pairs = Pairs(places, np.ones(len(places), bool))
    heard = pairs.heard * ~pairs.are_same
    # By axis, which makes each step of a distance a pass over one array.
    points = unit_vectors(places.facts["lat"], places.facts["lon"]).T.astype(np.float32, order="C")
    km = distance_km(points.repeat(pairs.sizes, axis=1).T, points.take(pairs.other, axis=1).T)
    # The centre of a country or a region says little about what is near.
    local = heard * (places.facts["level"] < Level.REGION)[pairs.other]
    beliefs = places.belief[pairs.other]
    weights, log_km = local * beliefs, np.log(10 + km)
    towns = pairs.sum(weights)
    table = {
        f"within_{radius}km": pairs.sum(weights / (1 + ((km / radius) ** 2) ** 2)) for radius in _RADII_KM
    }
    near = ((local > 0.5) & (km < 100)).nonzero()[0]
    near = near[run_starts(pairs.row[near] << 32 | places.query[pairs.other[near]])]  # once for each name
    could = np.bincount(pairs.row[near], minlength=len(places)).astype(np.float64)
    mean_km = ratio(pairs.sum(weights * log_km), towns)
    least_km = pairs.reduced(np.minimum, np.where(weights > _SURE, log_km, np.inf), np.inf)
    table |= {
        "within_150km_gap": places.gap(table["within_150km"]),
        "within_150km_share": ratio(table["within_150km"], towns),
        "could_be_near": could,
        "could_be_near_gap": places.gap(could),
        "mean_km": mean_km,
        "least_km": unless(np.isinf(least_km), least_km),
        "other_towns": towns,
        "spread_km": ratio(pairs.sum(weights * np.nan_to_num(mean_km)[pairs.other]), towns),
    }
    if (has_levels := passage.any_beside(places.query, places.facts["level"] > 0)).any():
        evidence = hierarchy_evidence(places, areas_of(passage.kb, places), places.belief)
        table |= {f"likely_{name}": unless(~has_levels, evidence[name]) for name in HIERARCHY}
        table["same_country_share"] = ratio(table["likely_same_country"], pairs.sum(heard * beliefs))
    return table


GROUP = FeatureGroup("distances", "geography", FEATURES, compute, collective=True)
