"""The types of name and candidate, and the names that the text and the candidate's article share."""

import numpy as np

from denota.features.group import Group, unless
from denota.kb.schema import TYPES
from denota.link.shapes import Candidates, Lookup, Passage
from denota.models.scorers import Table
from denota.support.arrays import Array, ratio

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


def linked_names(passage: Passage, candidates: Candidates) -> tuple[Array, Array]:
    """For each row, the other queries that its article links to under their name, and its number of links."""
    entities, row = candidates.distinct
    outlinks = passage.kb.bags("outlinks", entities)
    named = candidates.by_query(candidates.entity, candidates.found[:, Lookup.FOLDED])
    return (outlinks.dot(named)[row] > 0) & candidates.others, outlinks.sizes()[row]


def compute_shared(passage: Passage, candidates: Candidates) -> Table:
    linked, sizes = linked_names(passage, candidates)
    shared = unless(sizes == 0, linked.sum(axis=1))
    return {
        "shared_names": shared,
        "shared_names_jaccard": ratio(shared, sizes + candidates.others.sum(axis=1) - shared),
    }


TYPES_GROUP = Group("types", "entities", TYPE_FEATURES, compute_types)
SHARED_GROUP = Group("shared names", "entities", SHARED_FEATURES, compute_shared, collective=True)
