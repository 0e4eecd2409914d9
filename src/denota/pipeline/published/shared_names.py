"""The names that the text and the candidate's article share."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    unless,
)
from denota.pipeline.tables import Batch, Candidates, Lookup
from denota.support.arrays import Array, ratio
from denota.support.bags import Bags
from denota.support.joins import KeyIndex
from denota.support.packing import grouped, unique_pairs

_PROBABLE = 0.5
FEATURES = {
    Ground.LINKS_OUT: {
        "shared_names": Feature("names in the text that its article links to"),
        "shared_names_jaccard": Feature("share of names that the text and its article have in common"),
    },
}


def other_names(batch: Batch) -> Array:
    """For each query, a mask of the places in its section whose queries are probably other names."""
    return np.asarray(batch.voices > _PROBABLE)


def linked_names(batch: Batch, candidates: Candidates, outlinks: Bags) -> tuple[Array, Array]:
    """The pairs of a row and one of those, where its article links to something of that name."""
    is_named = candidates.found[:, Lookup.FOLDED]
    named = KeyIndex(grouped(candidates.section, candidates.entity)[is_named])
    link, target = named.matches(grouped(candidates.section[outlinks.rows], outlinks.keys))
    row, query, _ = unique_pairs(outlinks.rows[link], candidates.query[is_named][target])
    is_other = batch.heard(candidates.query[row], query) > _PROBABLE
    return row[is_other], query[is_other]


def compute(batch: Batch, candidates: Candidates) -> Table:
    outlinks = candidates.bags(batch.kb, "outlinks")
    (rows, _), sizes = linked_names(batch, candidates, outlinks), outlinks.sizes()
    shared = unless(sizes == 0, np.bincount(rows, minlength=len(candidates)))
    others = other_names(batch).sum(axis=1)[candidates.query]
    return {"shared_names": shared, "shared_names_jaccard": ratio(shared, sizes + others - shared)}


GROUP = FeatureGroup("shared names", "entities", FEATURES, compute)
