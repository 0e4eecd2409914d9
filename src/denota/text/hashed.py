"""Tables that are filed by the hash of a word, and so hold no text."""

import zlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np

from denota.support.arrays import Array, ranges
from denota.text.terms import text_hash

_MIXER = -0x61C8864680B583EB  # odd, with its bits in no pattern
_POWERS = np.full(64, _MIXER).cumprod()
_BUCKET_SHIFT = 15


def text_hashes(texts: Iterable[str]) -> Array:
    """`text_hash` of each. None has a lone surrogate."""
    return np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.uint32)


def joint_hash(name: str, *parts: Array) -> Array:
    """Of a name and some whole numbers, for each row of those."""
    mixed = np.array([text_hash(name)]) * _MIXER
    for part in parts:
        mixed = (mixed + part) * _MIXER
    return _upper_half(mixed)


def phrase_hashes(hashes: Array, first: Array, last: Array) -> Array:
    """Of the words from each `first` to its `last`, by their own hashes."""
    lengths = last - first + 1
    words = ranges(first, lengths)
    placed = hashes[words] * _POWERS.take(words - first.repeat(lengths), mode="wrap")
    return _upper_half(np.add.reduceat(placed, lengths.cumsum() - lengths))


def _upper_half(mixed: Array) -> Array:
    return np.ascontiguousarray(mixed, "<i8").view("<u4")[..., 1::2]


class HashedRows:
    """The row of each key, among sorted hashes."""

    def __init__(self, gaps: Array) -> None:
        # The last stops a search that has passed all the others.
        self._ended = np.append(gaps.cumsum(dtype=np.uint32), np.uint32(2**32 - 1))
        self.hashes = self._ended[:-1]
        # Where the hashes with each value of the upper bits start, which leaves only one or two to search.
        sizes = np.bincount(self.hashes >> _BUCKET_SHIFT, minlength=2**32 >> _BUCKET_SHIFT)
        self._starts = np.append(0, sizes.cumsum()).astype(np.int32)
        self._views = self._ended.data, self._starts.data

    def find(self, key: str) -> int | None:
        wanted, (hashes, starts) = text_hash(key), self._views
        end = starts[(wanted >> _BUCKET_SHIFT) + 1]
        row = bisect_left(hashes, wanted, starts[wanted >> _BUCKET_SHIFT], end)
        return row if row < end and hashes[row] == wanted else None

    def rows(self, wanted: Array) -> Array:
        """Of many hashes at once, with -1 for one that it lacks."""
        rows = self._starts.take(wanted >> _BUCKET_SHIFT)
        behind = (self._ended.take(rows) < wanted).nonzero()[0]
        while len(behind):
            rows[behind] += 1
            behind = behind[self._ended.take(rows[behind]) < wanted[behind]]
        return np.where((self._ended.take(rows) == wanted) & (rows < len(self.hashes)), rows, -1)


def by_hash(keys: Sequence[str], values: Array) -> tuple[Array, Array]:
    hashes, first = np.unique(np.array([text_hash(key) for key in keys], np.uint32), return_index=True)
    return as_gaps(hashes), values[first]


def as_gaps(hashes: Array) -> Array:
    """These compress far better than the sorted hashes themselves."""
    return np.diff(hashes, prepend=np.uint32(0))
