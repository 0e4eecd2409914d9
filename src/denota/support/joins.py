"""Find the equal keys of two arrays."""

import numpy as np

from denota.support.arrays import Array, ranges, run_starts


class KeyIndex:
    def __init__(self, keys: Array) -> None:
        self._order = keys.argsort()
        ordered = keys[self._order]
        self._bounds = np.append(run_starts(ordered), len(keys))
        self._keys = ordered[self._bounds[:-1]]
        # Their low bits rule out most other keys far faster than a binary search would.
        self._present = np.zeros(32 << len(self._keys).bit_length(), bool)
        self._present[self._keys & len(self._present) - 1] = True

    def matches(self, keys: Array) -> tuple[Array, Array]:
        """For every pair of equal keys, its position among these, which ascends, and among the index's."""
        maybe = self._present.take(keys & len(self._present) - 1).nonzero()[0]
        keys = keys[maybe]
        slots = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        is_there = self._keys[slots] == keys
        found, slots = maybe[is_there], slots[is_there]
        if len(self._keys) == len(self._order):
            return found, self._order[slots]
        starts = self._bounds[slots]
        lengths = self._bounds[slots + 1] - starts
        return found.repeat(lengths), self._order[ranges(starts, lengths)]
