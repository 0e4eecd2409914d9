"""Find misspelt names by their character trigrams."""

from bisect import bisect_left
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from denota.kb.columns import read_array
from denota.support.arrays import Array, owners, ranges, run_starts
from denota.support.bags import Bags

LONGEST_KEY = 48
# Reading only a name's rarest trigrams keeps a search as quick in a huge KB as in a small one.
_POSTINGS_READ = 1500


def _trigram_hash(first: Any, second: Any, third: Any) -> Any:
    """Of code points, or of arrays of them."""
    return (first * 1_000_003 + second * 7_919 + third) * 2_654_435_761 % (1 << 31)


def trigrams(keys: list[str]) -> tuple[Array, Array]:
    """Each trigram's hash, and the index of its key. A key of n characters has n trigrams."""
    lengths = np.fromiter(map(len, keys), np.int64, len(keys))
    padded = ("^" + "$^".join(keys) + "$").encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(padded, "<u4").astype(np.int64)
    first = ranges((lengths + 2).cumsum() - lengths - 2, lengths)
    return _trigram_hash(characters[first], characters[first + 1], characters[first + 2]), owners(lengths)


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
    def __init__(self, stem: Path) -> None:
        self._offsets = read_array(stem.with_suffix(".offsets"), "<i8")
        self._keys = read_array(stem.with_suffix(".keys"), "<u4")

    def nearest(self, key: str, count: int, slack: int) -> list[int]:
        """The numbers of the keys that share most trigrams with this one, within `slack` of its length."""
        if not 0 < len(key) <= LONGEST_KEY:
            return []
        offsets, buckets = self._offsets.data, len(self._offsets) - 1
        lengths = range(max(len(key) - slack, 1), min(len(key) + slack, LONGEST_KEY) + 1)
        points = [ord(letter) for letter in f"^{key}$"]
        postings = []
        for hashed in map(_trigram_hash, points, points[1:], points[2:]):
            # Consecutive lengths have consecutive buckets.
            first = bucket(hashed, lengths[0], buckets)
            postings.append(self._keys[offsets[first] : offsets[first + len(lengths)]])
        postings.sort(key=len)
        read = max(3, bisect_left(list(accumulate(map(len, postings))), _POSTINGS_READ * slack))
        found = np.concatenate([each[: _POSTINGS_READ * len(lengths)] for each in postings[:read]])
        found.sort()
        starts = run_starts(found)
        shared = np.append(starts[1:], len(found)) - starts if len(found) else starts
        # One edit spoils at most four trigrams.
        likely = (shared >= min(read, len(key)) - 4 * slack).nonzero()[0]
        return list(found[starts[likely[(-shared[likely]).argsort(kind="stable")[:count]]]].tolist())
