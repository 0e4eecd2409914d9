"""Find the equal keys of two arrays."""

import numpy as np

from denota.support.arrays import Array, ranges, run_starts


class KeyIndex:
    def __init__(self, keys: Array) -> None:
        self.order = keys.argsort()
        ordered = keys[self.order]
        self._bounds = np.append(run_starts(ordered), len(keys))
        self._keys = ordered[self._bounds[:-1]]
        # Their low bits rule out most other keys far faster than a binary search would.
        self._present = np.zeros(32 << len(self._keys).bit_length(), bool)
        self._present[self._keys & len(self._present) - 1] = True

    def runs(self, keys: Array) -> tuple[Array, Array, Array]:
        """The positions of those that it has, which ascend, and the start and length of each one's run in `order`."""
        maybe = self._present.take(keys & len(self._present) - 1).nonzero()[0]
        keys = keys[maybe]
        slots = self._keys.searchsorted(keys)
        is_there = self._keys.take(slots, mode="clip") == keys
        slots = slots[is_there]
        starts = self._bounds[slots]
        return maybe[is_there], starts, self._bounds[slots + 1] - starts

    def matches(self, keys: Array) -> tuple[Array, Array]:
        """For every pair of equal keys, its position among these, which ascends, and among the index's."""
        found, starts, lengths = self.runs(keys)
        if len(self._keys) == len(self.order):
            return found, self.order[starts]
        return found.repeat(lengths), self.order[ranges(starts, lengths)]
