"""Each candidate, paired with chosen candidates of its own section."""

from itertools import pairwise, starmap

import numpy as np

from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array, owners, ranges
from denota.support.bags import Bags
from denota.support.joins import KeyIndex
from denota.support.packing import grouped

_PRODUCTS_AT_ONCE = 30_000  # so that they stay in the processor's cache


class Pairs:
    """Ordered by `row` and then by `other`, both of which are rows of the candidates."""

    def __init__(self, batch: Batch, candidates: Candidates, is_chosen: Array) -> None:
        self._section, self._is_chosen = candidates.section, is_chosen
        chosen = is_chosen.nonzero()[0]
        first, end = (self._section[chosen].searchsorted(self._section, side) for side in ("left", "right"))
        self.sizes = end - first
        self.row, self.other = owners(self.sizes), chosen[ranges(first, self.sizes)]
        self.heard = batch.heard(candidates.query.repeat(self.sizes), candidates.query[self.other])
        self.are_same = candidates.entity.repeat(self.sizes) == candidates.entity[self.other]
        starts = self.sizes.cumsum() - self.sizes
        self._starts, self._paired = starts[self.sizes > 0], self.sizes > 0
        # These two add up to the number of a pair.
        self._by_row, self._by_other = starts - first, is_chosen.cumsum() - 1

    def sum(self, values: Array) -> Array:
        return self.reduced(np.add, values, 0)

    def reduced(self, combine: np.ufunc, values: Array, alone: float) -> Array:
        """For each row, over its pairs, or `alone` if it has none."""
        combined = np.full(len(self.sizes), alone, np.float64)
        combined[self._paired] = combine.reduceat(values, self._starts, dtype=np.float64)
        return combined

    def dot(self, of_rows: Bags, of_others: Bags) -> Array:
        """For each pair. Both have a vector for every candidate."""
        theirs = of_others.where(self._is_chosen[of_others.rows].nonzero()[0])
        index = KeyIndex(grouped(self._section[theirs.rows], theirs.keys))
        own, starts, lengths = index.runs(grouped(self._section[of_rows.rows], of_rows.keys))
        by_row, own_weights = self._by_row[of_rows.rows[own]], of_rows.weights[own]
        by_other, their_weights = self._by_other[theirs.rows[index.order]], theirs.weights[index.order]
        sums, ends = np.zeros(len(self.row)), lengths.cumsum()
        cuts = ends.searchsorted(np.arange(_PRODUCTS_AT_ONCE, lengths.sum(), _PRODUCTS_AT_ONCE)).tolist()
        for piece in starmap(slice, pairwise([0, *cuts, len(own)])):
            other, sizes = ranges(starts[piece], lengths[piece]), lengths[piece]
            products = own_weights[piece].astype(np.float64).repeat(sizes) * their_weights.take(other)
            np.add.at(sums, by_row[piece].repeat(sizes) + by_other.take(other), products)
        return sums
