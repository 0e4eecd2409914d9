"""Score rows of named features.

Trees are trained by LightGBM and run here in NumPy. That spares the plain
install LightGBM's slow import, and its need for a system OpenMP library.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TypeVar

import numpy as np

from denota.models.sieve import Sieve
from denota.support.arrays import Array

Table = Mapping[str, Array]
"""Columns of equal length, by feature name. NaN is missing evidence."""

_ROWS_AT_ONCE = 1024
# Fewer are quicker to walk down the trees.
_ROWS_TO_SIFT = 64


def matrix(table: Table, features: tuple[str, ...]) -> Array:
    return np.array([table[name] for name in features], np.float32).T


def sigmoid(logits: Array) -> Array:
    probabilities: Array = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return probabilities


def _both_ways(rows: Array) -> Array:
    """The columns with NaN below every threshold, and then with it above."""
    columns = np.empty((2, *rows.T.shape), np.float32)
    np.fmax(rows.T, -np.inf, out=columns[0])
    np.fmin(rows.T, np.inf, out=columns[1])
    return columns.reshape(2 * rows.shape[1], len(rows))


@dataclass(frozen=True)
class Forest:
    """A sum of trees. A node's children are `left` and `left + 1`, and a leaf leads to itself."""

    features: tuple[str, ...]
    roots: Array
    column: Array  # past the last feature, a second copy of the columns in which NaN goes right
    threshold: Array
    left: Array
    value: Array  # of a leaf, or the mean of the leaves below a node
    depth: Array

    @cached_property
    def _indexes(self) -> tuple[Array, Array]:
        return self.column.astype(np.intp), self.left.astype(np.intp)

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(self.roots, self.column, self.threshold, self.left)

    def _walked(self, rows: Array) -> Array:
        """The leaf that each row reaches in each tree."""
        column, left = self._indexes
        values = _both_ways(rows).T.ravel()
        row_starts = np.arange(len(rows))[:, None] * 2 * rows.shape[1]
        nodes = np.broadcast_to(self.roots.astype(np.intp), (len(rows), len(self.roots)))
        for _ in range(int(self.depth)):
            # No index is out of range, and "wrap" is the mode that costs least.
            cells = column.take(nodes, mode="wrap")
            cells += row_starts
            goes_right = values.take(cells, mode="wrap") > self.threshold.take(nodes, mode="wrap")
            nodes = left.take(nodes, mode="wrap")
            nodes += goes_right
        return nodes

    def _at_leaves(self, table: Table, of_nodes: Array) -> Iterator[Array]:
        """What `of_nodes` has for the leaves that are reached, by tree and by row, for some rows at a time."""
        rows = matrix(table, self.features)
        if len(rows) < _ROWS_TO_SIFT:
            yield of_nodes.take(self._walked(rows).T, axis=0)
            return
        of_leaves = of_nodes.take(self._sieve.leaf_nodes, axis=0)
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            yield of_leaves.take(self._sieve.leaves(_both_ways(rows[first : first + _ROWS_AT_ONCE])), axis=0)

    def score(self, table: Table) -> Array:
        return np.concatenate(
            [each.sum(axis=0, dtype=np.float64) for each in self._at_leaves(table, self.value)]
        )

    @cached_property
    def _paths(self) -> tuple[Array, Array]:
        """For each node, the features that split on the way to it, and what each of those splits added."""
        shape, nodes = (len(self.left), max(int(self.depth), 1)), self.roots
        feature, added = np.zeros(shape, np.int16), np.zeros(shape, np.float32)
        for depth in range(int(self.depth)):
            parents = np.tile(nodes[self.left[nodes] != nodes], 2)
            nodes = self.left[parents] + (np.arange(len(parents)) >= len(parents) // 2)
            feature[nodes], added[nodes] = feature[parents], added[parents]
            feature[nodes, depth] = self.column[parents] % len(self.features)
            added[nodes, depth] = self.value[nodes] - self.value[parents]
        return feature, added

    def contributions(self, table: Table) -> Array:
        """What each feature's splits added on the way to the leaves. A row sums to its score, less a constant."""
        (feature, added), width, sums = self._paths, len(self.features), []
        for leaves in self._at_leaves(table, np.arange(len(self.left))):
            for piece in np.array_split(leaves.T, leaves.shape[1] // _ROWS_TO_SIFT + 1):
                cells = feature.take(piece, axis=0) + width * np.arange(len(piece))[:, None, None]
                sums.append(np.bincount(cells.ravel(), added.take(piece, axis=0).ravel(), len(piece) * width))
        return np.concatenate(sums).reshape(-1, width)


@dataclass(frozen=True)
class Linear:
    """A missing value counts as the feature's mean."""

    features: tuple[str, ...]
    mean: Array
    weights: Array
    bias: Array

    def score(self, table: Table) -> Array:
        scores: Array = self.contributions(table).sum(axis=1) + self.bias
        return scores

    def contributions(self, table: Table) -> Array:
        added: Array = np.nan_to_num(matrix(table, self.features) - self.mean) * self.weights
        return added


Scorer = Forest | Linear
S = TypeVar("S", Forest, Linear)


def scorer_arrays(scorer: Scorer, prefix: str = "") -> dict[str, Array]:
    """As an archive holds them. The names of its features go in the header."""
    return {prefix + each.name: getattr(scorer, each.name) for each in fields(scorer)[1:]}


def stored_scorer(kind: type[S], features: Iterable[str], arrays: Mapping[str, Array], prefix: str = "") -> S:
    return kind(tuple(features), *(arrays[prefix + each.name] for each in fields(kind)[1:]))
