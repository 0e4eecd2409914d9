"""Tables that are filed by the hash of a word, and so hold no text."""

from bisect import bisect_left

import numpy as np

from denota.support.arrays import Array
from denota.text.terms import text_hash


class HashedRows:
    """The row of each key, among sorted hashes."""

    def __init__(self, gaps: Array) -> None:
        self.hashes = gaps.cumsum(dtype=np.uint32)
        self._sorted = self.hashes.data
        # Where the hashes with each value of the upper half start, which leaves only a few to search.
        self._starts = np.append(0, np.bincount(self.hashes >> 16, minlength=1 << 16).cumsum()).data

    def find(self, key: str) -> int | None:
        wanted = text_hash(key)
        end = self._starts[(wanted >> 16) + 1]
        row = bisect_left(self._sorted, wanted, self._starts[wanted >> 16], end)
        return row if row < end and self._sorted[row] == wanted else None


def by_hash(keys: list[str], values: Array) -> tuple[Array, Array]:
    hashes, first = np.unique(np.array([text_hash(key) for key in keys], np.uint32), return_index=True)
    return as_gaps(hashes), values[first]


def as_gaps(hashes: Array) -> Array:
    """These compress far better than the sorted hashes themselves."""
    return np.diff(hashes, prepend=np.uint32(0))
