"""The administrative hierarchy that a place shares with the text's other places."""

from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import Level
from denota.pipeline.features.group import (
    Feature,
    Ground,
    rising,
    unless,
)
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array, group_max
from denota.support.joins import KeyIndex
from denota.support.packing import grouped, unique_pairs

AREAS = {"district": Level.DISTRICT, "region": Level.REGION, "country": Level.COUNTRY}
HIERARCHY = {
    Ground.SAME_AREA: {
        "same_district": rising("other places of the text in its district"),
        "same_region": rising("other places of the text in its region"),
        "same_country": Feature("other places of the text in its country"),
        "same_region_gap": rising("how many more of the text's places are in another candidate's region"),
    },
    Ground.HOLDER_NAMED: {
        "district_named": Feature("the text names its district"),
        "region_named": rising("the text names its region"),
        "country_named": rising("the text names its country"),
    },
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

    def __init__(self, batch: Batch, candidates: Candidates, entities: Array, weights: Array) -> None:
        self._batch, self._candidates, named = batch, candidates, entities.reshape(len(candidates), -1)
        rows, columns = ((named >= 0) & (weights != 0)[:, None]).nonzero()
        self._query, entity, vote = unique_pairs(candidates.query[rows], named[rows, columns])
        self._weight = np.bincount(vote, weights[rows])
        self._index = KeyIndex(grouped(batch.queries.section[self._query], entity))

    def support(self, entities: Array) -> _Support:
        """For each row's entity."""
        candidates = self._candidates
        row, vote = self._index.matches(grouped(candidates.section, entities))
        query = self._query[vote]
        return _Support(row, query, self._weight[vote] * self._batch.heard(candidates.query[row], query))


def hierarchy_evidence(
    batch: Batch, candidates: Candidates, areas: dict[str, Array], weights: Array
) -> dict[str, Array]:
    """`HIERARCHY`, with each row counting as much as its weight."""
    table, count = {}, len(candidates)
    for_entities = _Votes(batch, candidates, candidates.entity, weights)
    # A place says nothing about itself, under whatever name.
    itself = for_entities.support(candidates.entity)
    itself_by_pair = KeyIndex(itself.pairs)
    for name, area in areas.items():
        beside, named = _Votes(batch, candidates, area, weights).support(area), for_entities.support(area)
        shared, own = itself_by_pair.matches(beside.pairs)
        beside.weight[shared] -= itself.weight[own]
        table[f"same_{name}"] = unless(area < 0, beside.total(count))
        table[f"{name}_named"] = unless(area < 0, np.fmax(group_max(named.row, named.weight, count), 0))
        if name == "region":
            table["region_could_hold"] = unless(
                area < 0, np.bincount(beside.row, beside.weight > 1e-6, count)
            )
    table["same_region_gap"] = candidates.gap(table["same_region"])
    return table
