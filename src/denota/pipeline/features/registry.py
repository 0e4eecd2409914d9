"""Every feature group."""

from functools import cache

import numpy as np

from denota.pipeline.features import (
    aliases,
    coherence,
    dates,
    distances,
    entities,
    geometry,
    graph,
    mention,
    own_list,
    parts,
    places,
    popularity,
    priors,
    qualifiers,
    roles,
    sketches,
    spelling,
    text,
    topics,
)
from denota.pipeline.features.group import FeatureGroup
from denota.pipeline.shapes import Candidates, Passage
from denota.support.arrays import Array

GROUPS = {
    group.name: group
    for group in (
        *(mention.GROUP, spelling.GROUP, aliases.GROUP, priors.GROUP, popularity.GROUP),
        *(text.GROUP, *sketches.GROUPS, topics.GROUP, entities.TYPES_GROUP, entities.SHARED_GROUP),
        *(
            coherence.GROUP,
            graph.GROUP,
            places.GROUP,
            qualifiers.GROUP,
            roles.GROUP,
            dates.GROUP,
            own_list.GROUP,
            parts.GROUP,
            distances.GROUP,
            geometry.SHAPE_GROUP,
            geometry.POSITION_GROUP,
        ),
    )
}

Selection = tuple[tuple[FeatureGroup, tuple[str, ...]], ...]


@cache
def select(groups: tuple[str, ...], only: tuple[str, ...], *, collective: bool) -> Selection:
    """The groups of one stage, each with the features to take from it."""
    chosen = (GROUPS[name] for name in groups if GROUPS[name].collective == collective)
    return tuple(
        (group, tuple([name for name in group.features if name in only] or group.features))
        for group in chosen
    )


def compute(selection: Selection, passage: Passage, candidates: Candidates) -> dict[str, Array]:
    table: dict[str, Array] = {}
    for group, wanted in selection:
        columns = (
            group.compute(passage, candidates) if len(candidates) else dict.fromkeys(wanted, np.zeros(0))
        )
        table |= {name: columns[name] for name in wanted}
    return table
