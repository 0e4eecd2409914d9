"""Find misspelt names by their character trigrams."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from denota.kb.columns import OffsetWriter
from denota.kb.mapping import append_array, read_array
from denota.kb.numbers import Numbers, NumberWriter
from denota.names.trigrams import trigrams
from denota.support.arrays import Array, owners, queue_places, ranges, run_starts
from denota.support.bags import Bags
from denota.support.packing import pack, unpack

LONGEST_KEY = 48
# Reading only a name's rarest trigrams keeps a search as quick in a huge KB as in a small one.
_POSTINGS_READ, _LEAST_READ = 1500, 3


def ngram_vectors(keys: list[str]) -> Bags:
    """Unit vectors of the counts of character 1- to 4-grams."""
    characters = np.frombuffer("".join(keys).encode("utf-32-le", "surrogatepass"), "<u4")
    owner = owners(np.array([len(key) for key in keys], np.int64))
    hashes, rows, grams = np.zeros(len(owner), np.uint32), [], []
    for extra in range(min(4, len(owner) + 1)):
        hashes = hashes[: len(owner) - extra] * np.uint32(1_000_003) + characters[extra:]
        within = owner[: len(hashes)] == owner[extra:]
        rows.append(owner[extra:][within])
        grams.append(hashes[within])
    return Bags.counted(len(keys), np.concatenate(rows), np.concatenate(grams)).unit()


def bucket(hashed: Any, length: Any, buckets: int) -> Any:
    """Filing trigrams by the key's length too spares a search the keys that are far too long or short."""
    band = LONGEST_KEY + 1
    return hashed % (buckets // band) * band + length


class TrigramIndex:
    """Most buckets are empty, so only the others are listed, and have offsets."""

    def __init__(self, stem: Path, buckets: int) -> None:
        self._buckets, self._filled = buckets, read_array(stem.with_suffix(".buckets"), "<u4")
        self._offsets, self._keys = Numbers(stem.with_suffix(".offsets")), Numbers(stem.with_suffix(".keys"))

    def nearest(self, keys: Sequence[str], count: int, slack: int) -> tuple[Array, Array]:
        """The keys that share most trigrams with each, within `slack` of its length: its place, and their numbers."""
        hashes, owner = trigrams([key if len(key) <= LONGEST_KEY else "" for key in keys])
        length = np.bincount(owner, minlength=len(keys))
        shortest, longest = (
            np.maximum(length - slack, 1)[owner],
            np.minimum(length + slack, LONGEST_KEY)[owner],
        )
        # Consecutive lengths have consecutive buckets.
        edges = np.array([bucket(hashes, each, self._buckets) for each in (shortest, longest + 1)], np.uint32)
        starts, ends = self._offsets.take(self._filled.searchsorted(edges))
        rarest = np.lexsort((ends - starts, owner))
        starts, sizes, first = starts[rarest], (ends - starts)[rarest], owner.searchsorted(owner)
        so_far, place = sizes.cumsum() - (sizes.cumsum() - sizes)[first], np.arange(len(owner)) - first
        is_read = (place < _LEAST_READ) | (so_far < _POSTINGS_READ * slack)
        sizes = np.minimum(sizes, _POSTINGS_READ * (longest + 1 - shortest)) * is_read
        found = np.sort(pack(owner.repeat(sizes), self._keys.take(ranges(starts, sizes))))
        runs = run_starts(found)
        shared, (own, number) = np.diff(runs, append=len(found)), unpack(found[runs])
        least = np.bincount(owner, is_read, len(keys)) - 4 * slack  # One edit spoils at most four trigrams.
        # Most share only one, and need no sorting where enough share more.
        least = np.maximum(least, 2 * (np.bincount(own[shared > 1], minlength=len(keys)) >= count))
        likely = (shared >= least[own]).nonzero()[0]
        likely = likely[pack(own[likely], shared.max(initial=0) - shared[likely]).argsort(kind="stable")]
        likely = likely[queue_places(own[likely]) < count]
        return own[likely], number[likely]


class TrigramWriter:
    def __init__(self, stem: Path) -> None:
        self._filled = stem.with_suffix(".buckets")
        self._filled.touch()
        self._offsets, self._keys = OffsetWriter(stem), NumberWriter(stem.with_suffix(".keys"), "<u4")

    def add(self, buckets: Array, keys: Array) -> None:
        """In ascending order, with each bucket's keys in one call."""
        starts = run_starts(buckets)
        append_array(self._filled, buckets[starts], "<u4")
        self._offsets.add(np.diff(starts, append=len(buckets)))
        self._keys.add(keys)

    def close(self) -> None:
        self._offsets.close()
        self._keys.close()
