"""Sparse vectors, many at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from denota.support.arrays import Array, owners, ranges, run_starts


@dataclass(frozen=True)
class Bags:
    """Sparse vectors. Entry i gives vector `rows[i]` the weight `weights[i]` for `keys[i]`; rows ascend."""

    count: int
    rows: Array
    keys: Array
    weights: Array

    @classmethod
    def counted(cls, count: int, rows: Array, keys: Array) -> "Bags":
        """Each key's frequency in each row, leaving out key 0."""
        pairs, counts = np.unique((rows.astype(np.int64) << 32 | keys)[keys != 0], return_counts=True)
        return cls(count, pairs >> 32, pairs.astype(np.uint32), counts)

    @classmethod
    def of(cls, sequences: Sequence[Array]) -> "Bags":
        lengths = np.array([len(sequence) for sequence in sequences], np.int64)
        return cls.counted(
            len(sequences), owners(lengths), np.concatenate([np.zeros(0, np.uint32), *sequences])
        )

    def sizes(self) -> Array:
        bounds = self.rows.searchsorted(np.arange(self.count + 1))
        sizes: Array = bounds[1:] - bounds[:-1]
        return sizes

    def norms(self) -> Array:
        norms: Array = np.sqrt(np.bincount(self.rows, self.weights.astype(np.float64) ** 2, self.count))
        return norms

    def weighted(self, weights: Array) -> "Bags":
        return Bags(self.count, self.rows, self.keys, weights)

    def where(self, kept: Array | slice) -> "Bags":
        return Bags(self.count, self.rows[kept], self.keys[kept], self.weights[kept])

    def unit(self) -> "Bags":
        return self.weighted(self.weights / np.maximum(self.norms(), 1e-9)[self.rows])

    def top(self, size: int) -> "Bags":
        """The heaviest keys of each row, heaviest first."""
        # Positive floats sort as their bits do, so one integer sort orders by row and then by weight.
        bits = self.weights.astype(np.float32).view(np.uint32)
        order = (self.rows.astype(np.int64) << 32 | ~bits).argsort(kind="stable")
        sizes = self.sizes()
        return self.where(order[ranges(sizes.cumsum() - sizes, np.minimum(sizes, size))])

    @cached_property
    def _by_key(self) -> tuple[Array, ...]:
        order = self.keys.argsort(kind="stable")
        starts = run_starts(self.keys[order])
        keys = self.keys[order[starts]]
        # A bit table rules out most keys far faster than a binary search would.
        present = np.zeros(1 << 16, bool)
        present[keys.astype(np.uint16)] = True
        return (
            order,
            keys,
            starts,
            np.append(starts[1:], len(order)) - starts if len(order) else starts,
            present,
        )

    def dot(self, other: "Bags") -> Array:
        """Every row against every row of `other`, which should be the smaller."""
        order, keys, starts, lengths, present = other._by_key
        mine = present.take(self.keys.astype(np.uint16)).nonzero()[0]
        slots = np.minimum(keys.searchsorted(self.keys[mine]), len(keys) - 1)
        lengths = lengths[slots] * (keys[slots] == self.keys[mine])
        theirs = order[ranges(starts[slots], lengths)]
        cells = (self.rows[mine] * other.count).repeat(lengths) + other.rows[theirs]
        products = self.weights[mine].astype(np.float64).repeat(lengths) * other.weights[theirs]
        sums = np.bincount(cells, products, self.count * other.count).astype(np.float64, copy=False)
        return sums.reshape(self.count, other.count)
