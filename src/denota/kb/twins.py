"""Which rows of several layers are one entity. It goes by the first of them, its head."""

import numpy as np

from denota.support.arrays import Array, owners, ranges

NO_PAIRS = np.zeros((0, 2), np.int64)


class Twins:
    def __init__(self, pairs: Array = NO_PAIRS) -> None:
        rows, places = np.unique(pairs, return_inverse=True)
        heads = rows[_lowest_connected(places.reshape(-1, 2), len(rows))]
        followers, heads = rows[heads != rows], heads[heads != rows]
        by_head = heads.argsort(kind="stable")
        self._heads, self._followers = heads[by_head], followers[by_head]
        self._heads_and_none = np.append(np.unique(heads), -1)
        self.heads = self._heads_and_none[:-1]
        # A last row that is no entity's spares `head` a check of bounds.
        self._sorted_followers, self._their_heads = np.append(followers, 1 << 62), np.append(heads, -1)

    def __len__(self) -> int:
        return len(self._followers)

    def head(self, rows: Array) -> Array:
        if rows.max(initial=0) < self._sorted_followers[0]:  # as the first layer's mostly are
            return rows
        at = self._sorted_followers.searchsorted(rows)
        return np.where(self._sorted_followers[at] == rows, self._their_heads[at], rows)

    def followers(self, heads: Array) -> tuple[Array, Array]:
        """The further rows of these entities in ascending order, and which of the entities each belongs to."""
        starts = self._heads.searchsorted(heads)
        lengths = self._heads.searchsorted(heads, "right") - starts
        return self._followers[ranges(starts, lengths)], owners(lengths)

    def among_heads(self, entities: Array) -> tuple[Array, Array]:
        """The places of those that have followers, and theirs among the `heads`."""
        number = self.heads.searchsorted(entities)
        at = (self._heads_and_none[number] == entities).nonzero()[0]
        return at, number[at]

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
