"""Run a forest on many rows at once, with a bit for each row.

A walk down each tree costs several scattered reads at every step. Here each distinct test is made once for all the
rows, and the sets of rows that reach the nodes are parted 64 rows at a time.
"""

import numpy as np

from denota.support.arrays import Array, queue_places
from denota.support.packing import unique_pairs

_WORD = 64
_COMPARED_AT_ONCE = 1 << 16  # so that they stay in the processor's cache


class Sieve:
    """Of a `Forest`'s arrays."""

    def __init__(self, roots: Array, column: Array, threshold: Array, left: Array) -> None:
        # Nodes are placed by depth. The left children of one depth come first, and then the right ones.
        nodes, trees = [roots], [np.arange(len(roots))]
        splits = []
        while len(inner := (left[nodes[-1]] != nodes[-1]).nonzero()[0]):
            splits.append(sum(map(len, nodes[:-1])) + inner)
            nodes.append(np.append(left[nodes[-1][inner]], left[nodes[-1][inner]] + 1))
            trees.append(np.tile(trees[-1][inner], 2))
        node, tree = np.concatenate(nodes), np.concatenate(trees)
        self._columns, thresholds, test = unique_pairs(column[node], threshold[node].view(np.uint32))
        self._thresholds = thresholds.astype(np.uint32).view(np.float32)[:, None]
        self._depths, self._nodes = [(places, test[places]) for places in splits], len(node)
        # A tree's leaves are numbered from 0. A number that it lacks has a last place, which no row reaches.
        leaves = (left[node] == node).nonzero()[0]
        number = queue_places(tree[leaves])
        self._leaves = np.full((1 << int(number.max()).bit_length(), len(roots)), len(node))
        self._leaves[number, tree[leaves]] = leaves
        self.leaf_nodes = np.append(node, 0)[self._leaves.T].ravel()

    def leaves(self, columns: Array) -> Array:
        """By tree and by row, a place in `leaf_nodes`. The rows have no NaN, and are given column by column."""
        rows, (numbers, trees) = columns.shape[1], self._leaves.shape
        padded = np.zeros((len(columns), rows + -rows % _WORD), np.float32)
        padded[:, :rows] = columns
        reached = self._reached(self._passed(padded)).take(self._leaves, axis=0)
        leaf = np.zeros((trees, rows), np.min_scalar_type(numbers - 1))
        while half := len(reached) // 2:  # Each round gives one bit of the leaves' numbers, from the highest.
            is_high = np.bitwise_or.reduce(reached[half:]).view(np.uint8)
            leaf += leaf + np.unpackbits(is_high, axis=1, count=rows)
            reached = reached[:half] | reached[half:]
        return np.asarray(leaf + numbers * np.arange(trees)[:, None])

    def _passed(self, columns: Array) -> Array:
        """For each test, the rows that go right."""
        step = _COMPARED_AT_ONCE // columns.shape[1] + 1
        pieces = (slice(first, first + step) for first in range(0, len(self._columns), step))
        bits = [
            np.packbits(columns.take(self._columns[each], axis=0) > self._thresholds[each]) for each in pieces
        ]
        return np.concatenate(bits).view(np.uint64).reshape(len(self._columns), -1)

    def _reached(self, passed: Array) -> Array:
        """For each place, the rows that come to its node."""
        reached, end = np.empty((self._nodes + 1, passed.shape[1]), np.uint64), self._leaves.shape[1]
        reached[:end], reached[-1] = ~np.uint64(0), 0
        for places, tests in self._depths:
            here, middle = reached.take(places, axis=0), end + len(places)
            right = np.bitwise_and(
                here, passed.take(tests, axis=0), out=reached[middle : middle + len(places)]
            )
            np.bitwise_xor(here, right, out=reached[end:middle])
            end = middle + len(places)
        return reached
