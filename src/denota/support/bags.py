"""Sparse vectors, many at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from denota.support.arrays import Array, owners, ranges
from denota.support.joins import KeyIndex
from denota.support.packing import grouped, pack, unique_pairs, unpack


@dataclass(frozen=True)
class Bags:
    """Sparse vectors. Entry i gives vector `rows[i]` the weight `weights[i]` for `keys[i]`; rows ascend."""

    count: int
    rows: Array
    keys: Array
    weights: Array

    @classmethod
    def empty(cls, count: int) -> "Bags":
        return cls(count, np.zeros(0, np.int64), np.zeros(0, np.uint32), np.zeros(0))

    @classmethod
    def counted(cls, count: int, rows: Array, keys: Array) -> "Bags":
        """Each key's frequency in each row, leaving out key 0."""
        pairs, counts = np.unique(pack(rows, keys)[keys != 0], return_counts=True)
        rows, keys = unpack(pairs)
        return cls(count, rows, keys.astype(np.uint32), counts)

    @classmethod
    def of(cls, sequences: Sequence[Array]) -> "Bags":
        lengths = np.array([len(sequence) for sequence in sequences], np.int64)
        return cls.counted(
            len(sequences), owners(lengths), np.concatenate([np.zeros(0, np.uint32), *sequences])
        )

    @classmethod
    def gathered(cls, count: int, parts: Sequence[tuple[Array, "Bags"]]) -> "Bags":
        """Each part's vectors, put at the rows given with it. Several that come to one row become their unit sum."""
        filled = [(rows, bags) for rows, bags in parts if len(bags.rows)]
        if not filled:
            return cls.empty(count)
        joined = cls._end_to_end(
            [cls(count, rows[bags.rows], bags.keys, bags.weights) for rows, bags in filled]
        )
        vectors = np.bincount(np.concatenate([rows[bags.sizes() > 0] for rows, bags in filled]))
        if (is_summed := vectors[joined.rows] > 1).any():
            several = joined.where(is_summed)
            rows, keys, slot = unique_pairs(several.rows, several.keys)
            summed = cls(count, rows, keys.astype(np.uint32), np.bincount(slot, several.weights))
            joined = cls._end_to_end([joined.where(~is_summed), summed.unit().top(len(rows))])
        is_sorted = (joined.rows[1:] >= joined.rows[:-1]).all()
        return joined if is_sorted else joined.where(joined.rows.argsort(kind="stable"))

    @classmethod
    def _end_to_end(cls, parts: Sequence["Bags"]) -> "Bags":
        """Its rows may not ascend."""
        columns = zip(*((each.rows, each.keys, each.weights) for each in parts), strict=True)
        return cls(parts[0].count, *map(np.concatenate, columns))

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

    def take(self, rows: Array) -> "Bags":
        sizes = self.sizes()
        entries = ranges((sizes.cumsum() - sizes)[rows], sizes[rows])
        return Bags(len(rows), owners(sizes[rows]), self.keys[entries], self.weights[entries])

    def unit(self) -> "Bags":
        return self.weighted(self.weights / np.maximum(self.norms(), 1e-9)[self.rows])

    def heaviest(self, size: int | Array) -> Array:
        """The positions of each row's heaviest entries, heaviest first."""
        # Positive floats sort as their bits do, so one integer sort orders by row and then by weight.
        bits = self.weights.astype(np.float32).view(np.uint32)
        order: Array = pack(self.rows, ~bits).argsort(kind="stable")[self._leading(size)]
        return order

    def top(self, size: int) -> "Bags":
        return self.where(self.heaviest(size))

    def first(self, size: int) -> "Bags":
        return self.where(self._leading(size))

    def _leading(self, size: int | Array) -> Array:
        sizes = self.sizes()
        return ranges(sizes.cumsum() - sizes, np.minimum(sizes, size))

    @cached_property
    def _by_key(self) -> KeyIndex:
        return KeyIndex(self.keys)

    @cached_property
    def _by_row_and_key(self) -> KeyIndex:
        return KeyIndex(grouped(self.rows, self.keys))

    def dot(self, other: "Bags") -> Array:
        """Every row against every row of `other`, which should be the smaller."""
        mine, theirs = other._by_key.matches(self.keys)
        cells = self.rows[mine] * other.count + other.rows[theirs]
        products = self.weights[mine].astype(np.float64) * other.weights[theirs]
        sums = np.bincount(cells, products, self.count * other.count).astype(np.float64, copy=False)
        return sums.reshape(self.count, other.count)

    def shared(self, other: "Bags", partners: Array) -> tuple[Array, Array]:
        """The positions in both of the keys that each row shares with its partner, which is a row of `other`."""
        return other._by_row_and_key.matches(grouped(partners[self.rows], self.keys))

    def dot_each(self, other: "Bags", partners: Array) -> Array:
        """Every row against its partner."""
        mine, theirs = self.shared(other, partners)
        sums = np.bincount(self.rows[mine], self.weights[mine] * other.weights[theirs], self.count)
        return sums.astype(np.float64, copy=False)
