"""The types of name and candidate, and the names that the text and the candidate's article share."""

import numpy as np

from denota.kb.schema import TYPES
from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.shapes import Candidates, Lookup, Passage
from denota.support.arrays import Array, ratio, run_starts
from denota.support.bags import Bags
from denota.support.joins import KeyIndex, grouped

_PROBABLE = 0.5
_KINDS = dict(zip(TYPES, ("a person", "an organisation", "a place", "something else"), strict=True))
TYPE_FEATURES = {
    **{f"reads_as_{name}": f"the name reads as {kind}" for name, kind in _KINDS.items()},
    **{f"is_{name}": f"it is {kind}" for name, kind in _KINDS.items()},
    **{
        f"stands_as_{name}": f"the words around the name are those around {kind}"
        for name, kind in _KINDS.items()
    },
    "setting_agrees": "the words around the name are those around its type",
    "type_agrees": "the name reads as its type",
    "type_share": "the name reads as its type, if it is a name at all",
}
SHARED_FEATURES = {
    "shared_names": "names in the text that its article links to",
    "shared_names_jaccard": "share of names that the text and its article have in common",
}


def of_queries(passage: Passage) -> Table:
    return {
        f"{way}_as_{name}": odds[:, column]
        for way, odds in (("reads", passage.odds), ("stands", passage.surroundings))
        for column, name in enumerate(TYPES)
    }


def compute_types(passage: Passage, candidates: Candidates) -> Table:
    code = candidates.facts["type"].astype(np.int64)
    return {
        **{name: values[candidates.query] for name, values in of_queries(passage).items()},
        **{f"is_{name}": unless(code == 0, code == number) for number, name in enumerate(TYPES, 1)},
        "setting_agrees": unless(code == 0, passage.surroundings[candidates.query, code - 1]),
        "type_agrees": unless(code == 0, passage.odds[candidates.query, code - 1]),
        "type_share": unless(
            code == 0,
            ratio(passage.odds[candidates.query, code - 1], passage.odds.sum(axis=1)[candidates.query]),
        ),
    }


def other_names(candidates: Candidates) -> Array:
    """For each query, a mask of the places in its stretch whose queries are probably other names."""
    return np.asarray(candidates.company.voices > _PROBABLE)


def linked_names(candidates: Candidates, outlinks: Bags) -> tuple[Array, Array]:
    """The pairs of a row and one of those, where its article links to something of that name."""
    is_named = candidates.found[:, Lookup.FOLDED]
    named = KeyIndex(grouped(candidates.stretch, candidates.entity)[is_named])
    link, target = named.matches(grouped(candidates.stretch[outlinks.rows], outlinks.keys))
    pairs = np.sort(outlinks.rows[link] << 32 | candidates.query[is_named][target])
    row, query = np.divmod(pairs[run_starts(pairs)], 1 << 32)
    is_other = candidates.company.heard(candidates.query[row], query) > _PROBABLE
    return row[is_other], query[is_other]


def compute_shared(passage: Passage, candidates: Candidates) -> Table:
    outlinks = candidates.bags(passage.kb, "outlinks")
    (rows, _), sizes = linked_names(candidates, outlinks), outlinks.sizes()
    shared = unless(sizes == 0, np.bincount(rows, minlength=len(candidates)))
    others = other_names(candidates).sum(axis=1)[candidates.query]
    return {"shared_names": shared, "shared_names_jaccard": ratio(shared, sizes + others - shared)}


TYPES_GROUP = FeatureGroup("types", "entities", TYPE_FEATURES, compute_types)
SHARED_GROUP = FeatureGroup("shared names", "entities", SHARED_FEATURES, compute_shared, collective=True)
