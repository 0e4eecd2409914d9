"""Every feature group."""

from collections.abc import Iterable

import numpy as np

from denota.pipeline.features import (
    coherence,
    dates,
    distances,
    mention,
    name_types,
    own_list,
    parts,
    places,
    popularity,
    priors,
    qualifiers,
    roles,
    spelling,
    text,
)
from denota.pipeline.features.group import FeatureGroup
from denota.pipeline.published import aliases, geometry, graph, shared_names, sketches, topics
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array

_OF_THE_DEFAULT = (
    mention,
    priors,
    popularity,
    name_types,
    places,
    qualifiers,
    dates,
    own_list,
    spelling,
    text,
    roles,
    coherence,
    distances,
    parts,
)
_PUBLISHED = aliases, topics, shared_names, graph
GROUPS: dict[str, FeatureGroup] = {
    group.name: group
    for group in (
        *(module.GROUP for module in (*_OF_THE_DEFAULT, *_PUBLISHED)),
        *sketches.GROUPS,
        geometry.SHAPE_GROUP,
        geometry.POSITION_GROUP,
    )
}

Chosen = dict[str, tuple[str, ...]]
"""The features to take from each of some groups."""


def choose(groups: Iterable[str], only: tuple[str, ...] = ()) -> Chosen:
    """A group with features in `only` gives only those."""
    return {
        group: tuple([name for name in GROUPS[group].features if name in only] or GROUPS[group].features)
        for group in groups
    }


def compute(chosen: Chosen, batch: Batch, candidates: Candidates) -> dict[str, Array]:
    table: dict[str, Array] = {}
    for group, names in chosen.items():
        columns = (
            GROUPS[group].compute(batch, candidates) if len(candidates) else dict.fromkeys(names, np.zeros(0))
        )
        table |= {name: np.asarray(columns[name], np.float32) for name in names}
    return table
