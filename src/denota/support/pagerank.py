"""PageRank by power iteration."""

from collections.abc import Callable, Iterable

import numpy as np

from denota.support.arrays import Array

_DAMPING = 0.85
_ITERATIONS = 25


def pagerank(edges: Callable[[], Iterable[Array]], nodes: int) -> Array:
    """Scaled to a mean of 1. `edges` gives arrays of (source, target) rows, anew for each iteration."""

    def spread(values: Array, giver: int) -> Array:
        received = np.zeros(nodes)
        for pairs in edges():
            np.add.at(received, pairs[:, 1 - giver], values[pairs[:, giver]])
        return received

    ranks = np.ones(nodes)
    degrees = np.maximum(spread(ranks, giver=1), 1)
    for _ in range(_ITERATIONS):
        ranks = _DAMPING * spread(ranks / degrees, giver=0)
        # What was not passed along a link, by damping or at a dead end, is shared by all.
        ranks += 1 - ranks.mean()
    return ranks
