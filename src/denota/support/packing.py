"""Two whole numbers in one, so that pairs can be sorted, counted and searched as single values."""

import numpy as np
from numpy.typing import ArrayLike

from denota.support.arrays import Array, among

LOW_BITS = 32
# Far enough apart for any key, and with low bits that set the groups apart in a `KeyIndex`'s filter.
_GROUP_STRIDE = (1 << LOW_BITS + 1) + 0x9E3779


def pack(high: ArrayLike, low: ArrayLike) -> Array:
    """Pairs sort by `high` and then by `low`, which has at most 32 bits. A `low` of -1, for none, gives -1."""
    return np.asarray(np.asarray(high, np.int64) << LOW_BITS | np.asarray(low))


def unpack(packed: Array) -> tuple[Array, Array]:
    return packed >> LOW_BITS, packed & (1 << LOW_BITS) - 1


def unique_pairs(high: Array, low: Array) -> tuple[Array, Array, Array]:
    """The two halves of the distinct pairs, in order, and each given pair's place among them."""
    pairs, place = np.unique(pack(high, low), return_inverse=True)
    return *unpack(pairs), place


def pairs_among(high: Array, low: Array, other_high: Array, other_low: Array) -> Array:
    """Whether each pair is one of the others. One whose `low` is -1 never is."""
    pairs = pack(high, low)
    return np.asarray(among(pairs, pack(other_high, other_low)) & (pairs >= 0))


def grouped(groups: Array, keys: Array) -> Array:
    """Keys of 32 bits for a `KeyIndex`, which now equal only those of their own group."""
    return np.asarray(groups * _GROUP_STRIDE + keys)
