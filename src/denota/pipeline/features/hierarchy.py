"""The administrative hierarchy that a place shares with the text's other places."""

from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import Level
from denota.pipeline.features.group import unless
from denota.pipeline.shapes import Candidates
from denota.support.arrays import Array, group_max
from denota.support.joins import KeyIndex, grouped

AREAS = {"district": Level.DISTRICT, "region": Level.REGION, "country": Level.COUNTRY}
HIERARCHY = {
    **{f"same_{area}": f"other places of the text in its {area}" for area in AREAS},
    **{f"{area}_named": f"the text names its {area}" for area in AREAS},
    "same_region_gap": "how many more of the text's places are in another candidate's region",
    "holds_places": "other places of the text that lie in it",
}


def areas_of(kb: KnowledgeBase, candidates: Candidates) -> dict[str, Array]:
    """Each row's area of each kind, which may be itself, or -1."""
    holders, slot = np.unique(candidates.ancestors, return_inverse=True)
    above = (kb.facts(np.maximum(holders, 0))["level"] * (holders >= 0))[slot.reshape(len(candidates), -1)]
    lineages = np.vstack([candidates.entity, candidates.ancestors.T])
    levels = np.vstack([candidates.facts["level"], above.T])
    return {name: np.where(levels == level, lineages, -1).max(axis=0) for name, level in AREAS.items()}


class _Support(NamedTuple):
    """What the rows of another query give a row."""

    row: Array
    query: Array
    weight: Array

    def total(self, rows: int) -> Array:
        return np.bincount(self.row, self.weight, rows)

    @property
    def pairs(self) -> Array:
        return grouped(self.row, self.query)


class _Votes:
    """The weight that each query's rows put on each entity. A row names one or several, and -1 is none."""

    def __init__(self, candidates: Candidates, entities: Array, weights: Array) -> None:
        self._candidates, named = candidates, entities.reshape(len(candidates), -1)
        rows, columns = ((named >= 0) & (weights != 0)[:, None]).nonzero()
        votes, slot = np.unique(candidates.query[rows] << 32 | named[rows, columns], return_inverse=True)
        self._query, self._weight = votes >> 32, np.bincount(slot, weights[rows])
        self._index = KeyIndex(grouped(candidates.company.stretch_of[self._query], votes & 0xFFFFFFFF))

    def support(self, entities: Array) -> _Support:
        """For each row's entity."""
        candidates = self._candidates
        row, vote = self._index.matches(grouped(candidates.stretch, entities))
        query = self._query[vote]
        return _Support(
            row, query, self._weight[vote] * candidates.company.heard(candidates.query[row], query)
        )


def hierarchy_evidence(candidates: Candidates, areas: dict[str, Array], weights: Array) -> dict[str, Array]:
    """`HIERARCHY`, with each row counting as much as its weight."""
    table, count = {}, len(candidates)
    for_entities = _Votes(candidates, candidates.entity, weights)
    # A place says nothing about itself, under whatever name.
    itself = for_entities.support(candidates.entity)
    itself_by_pair = KeyIndex(itself.pairs)
    for name, area in areas.items():
        beside, named = _Votes(candidates, area, weights).support(area), for_entities.support(area)
        shared, own = itself_by_pair.matches(beside.pairs)
        beside.weight[shared] -= itself.weight[own]
        table[f"same_{name}"] = unless(area < 0, beside.total(count))
        table[f"{name}_named"] = unless(area < 0, np.fmax(group_max(named.row, named.weight, count), 0))
        if name == "region":
            table["region_could_hold"] = unless(
                area < 0, np.bincount(beside.row, beside.weight > 1e-6, count)
            )
    held = _Votes(candidates, candidates.ancestors, weights).support(candidates.entity)
    table["holds_places"] = unless(candidates.facts["level"] == 0, held.total(count))
    table["same_region_gap"] = candidates.gap(table["same_region"])
    return table
