"""Which rows of several layers are one entity. It goes by the first of them, its head."""

import numpy as np

from denota.support.arrays import Array, ranges
from denota.support.joins import KeyIndex

NO_PAIRS = np.zeros((0, 2), np.int64)


class Twins:
    def __init__(self, pairs: Array = NO_PAIRS) -> None:
        rows, places = np.unique(pairs, return_inverse=True)
        heads = rows[_lowest_connected(places.reshape(-1, 2), len(rows))]
        followers, heads = rows[heads != rows], heads[heads != rows]
        by_head = heads.argsort(kind="stable")
        self._heads, self._followers = heads[by_head], followers[by_head]
        self.heads, self._their_heads = np.unique(heads), heads
        self._as_head, self._as_follower = KeyIndex(self.heads), KeyIndex(followers)

    def __len__(self) -> int:
        return len(self._followers)

    def head(self, rows: Array) -> Array:
        (at, follower), heads = self._as_follower.matches(rows.ravel()), rows.astype(np.int64)
        heads.put(at, self._their_heads[follower])
        return heads

    def followers(self, heads: Array) -> tuple[Array, Array]:
        """The further rows of these entities in ascending order, and which of the entities each belongs to."""
        at, _ = self.among_heads(heads)
        starts = self._heads.searchsorted(heads[at])
        lengths = self._heads.searchsorted(heads[at], "right") - starts
        return self._followers[ranges(starts, lengths)], at.repeat(lengths)

    def among_heads(self, entities: Array) -> tuple[Array, Array]:
        """The places of those that have followers, and theirs among the `heads`."""
        return self._as_head.matches(entities.astype(np.int64))

    def all_rows(self) -> tuple[Array, Array]:
        """Every follower, and its head."""
        return self._followers, self._heads


def _lowest_connected(edges: Array, nodes: int) -> Array:
    labels = np.arange(nodes)
    while (labels[edges[:, 0]] != labels[edges[:, 1]]).any():
        ends = labels[edges]
        np.minimum.at(labels, ends.max(axis=1), ends.min(axis=1))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels
