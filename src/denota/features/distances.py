"""How near the candidate lies to the places that the other names probably mean."""

import numpy as np

from denota.features.group import Group, unless
from denota.features.places import HIERARCHY, hierarchy_evidence, lineage
from denota.kb.schema import Level
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Table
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
    points = unit_vectors(places.facts["lat"], places.facts["lon"]).astype(np.float32)
    km = distance_km(points[:, None], points)
    other = places.heard[:, places.query] * (places.entity[:, None] != places.entity)
    # The centre of a country or a region says little about what is near.
    local = other * (places.facts["level"] < Level.REGION)
    weights, log_km = local * places.belief, np.log(10 + km)
    towns = weights.sum(axis=1)
    table = {f"within_{radius}km": (weights / (1 + (km / radius) ** 4)).sum(axis=1) for radius in _RADII_KM}
    could = np.logical_or.reduceat((local > 0.5) & (km < 100), run_starts(places.query), axis=1).sum(
        axis=1, dtype=float
    )
    mean_km = ratio((weights * log_km).sum(axis=1), towns)
    least_km = np.where(weights > _SURE, log_km, np.inf).min(axis=1)
    table |= {
        "within_150km_gap": places.gap(table["within_150km"]),
        "within_150km_share": ratio(table["within_150km"], towns),
        "could_be_near": could,
        "could_be_near_gap": places.gap(could),
        "mean_km": mean_km,
        "least_km": unless(np.isinf(least_km), least_km),
        "other_towns": towns,
        "spread_km": ratio((weights * np.nan_to_num(mean_km)).sum(axis=1), towns),
    }
    if (has_levels := passage.any_beside(places.query, places.facts["level"] > 0)).any():
        evidence = hierarchy_evidence(passage, places, lineage(passage, places), places.belief)
        table |= {f"likely_{name}": unless(~has_levels, evidence[name]) for name in HIERARCHY}
        table["same_country_share"] = ratio(table["likely_same_country"], (other * places.belief).sum(axis=1))
    return table


GROUP = Group("distances", "geography", FEATURES, compute, collective=True)
