"""The pairs of rows that are one entity."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, combinations

import numpy as np

from denota.align.ids import by_claim, by_id, by_shared_wikidata_id
from denota.align.namesakes import by_name
from denota.align.places import by_place
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.support.arrays import Array

EDITION = 2
"""Raise this when the rules change, so that kept alignments are worked out again."""


def twins_between(upper: Layer, lower: Layer, *, same_kb: bool) -> Array:
    """Rows of each. Within one KB, two entries with ids of their own were meant to be two."""
    said = as_pairs(chain(by_id(upper, lower), by_claim(upper, lower)))
    pairs = np.concatenate([said, as_pairs(by_claim(lower, upper))[:, ::-1]])
    for find in by_place, partial(by_name, among_entries=not same_kb):
        for step in 1, -1:
            one, other = (upper, lower)[::step]
            taken, taken_of_other = (set(rows) for rows in pairs[:, ::step].T.tolist())
            pairs = np.concatenate([pairs, as_pairs(find(one, other, taken, taken_of_other))[:, ::step]])
    return pairs


def twins_within(layers: Sequence[Layer]) -> Array:
    """Among the layers of one KB, and within each, in rows that are numbered through them all."""
    numbered = list(zip(layers, Layering(layers).starts, strict=False))
    inner = [
        as_pairs(chain(by_shared_wikidata_id(layer), by_claim(layer, layer))) + start
        for layer, start in numbered
    ]
    between = [
        twins_between(upper, lower, same_kb=True) + np.array([first, second])
        for (upper, first), (lower, second) in combinations(numbered, 2)
    ]
    return np.concatenate(inner + between)


def as_pairs(found: Iterable[tuple[int, int]]) -> Array:
    return np.array(list(found), np.int64).reshape(-1, 2)
