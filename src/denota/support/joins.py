"""Find the equal keys of two arrays."""

import numpy as np

from denota.support.arrays import Array, ranges, run_starts

_NONE, _SEVERAL = -1, -2


class KeyIndex:
    def __init__(self, keys: Array) -> None:
        self.order = keys.argsort()
        ordered = keys[self.order]
        self._bounds = np.append(run_starts(ordered), len(keys))
        self._keys = ordered[self._bounds[:-1]]
        # A key's low bits mostly give its slot, far faster than a binary search would.
        self._slots = np.full(16 << len(self._keys).bit_length(), _NONE, np.int32)
        cells, slots = self._keys & len(self._slots) - 1, np.arange(len(self._keys))
        self._slots[cells] = slots
        self._slots[cells[self._slots[cells] != slots]] = _SEVERAL

    def runs(self, keys: Array) -> tuple[Array, Array, Array]:
        """The positions of those that it has, which ascend, and the start and length of each one's run in `order`."""
        slots = self._slots.take(keys & len(self._slots) - 1)
        maybe = (slots != _NONE).nonzero()[0]
        keys, slots = keys[maybe], slots[maybe].astype(np.intp)
        unsure = (slots == _SEVERAL).nonzero()[0]
        slots[unsure] = self._keys.searchsorted(keys[unsure])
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
