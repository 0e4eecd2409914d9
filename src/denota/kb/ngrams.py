"""Find misspelt names by their character trigrams."""

from pathlib import Path
from typing import Any

import numpy as np

from denota.kb.columns import OffsetWriter
from denota.kb.mapping import append_array, read_array
from denota.kb.numbers import Numbers, NumberWriter
from denota.names.trigrams import trigram_hash
from denota.support.arrays import Array, owners, ranges, run_starts
from denota.support.bags import Bags

LONGEST_KEY = 48
# Reading only a name's rarest trigrams keeps a search as quick in a huge KB as in a small one.
_POSTINGS_READ = 1500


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

    def nearest(self, key: str, count: int, slack: int) -> list[int]:
        """The numbers of the keys that share most trigrams with this one, within `slack` of its length."""
        if not 0 < len(key) <= LONGEST_KEY:
            return []
        lengths = range(max(len(key) - slack, 1), min(len(key) + slack, LONGEST_KEY) + 1)
        points = np.array([ord(letter) for letter in f"^{key}$"])
        first = bucket(trigram_hash(points[:-2], points[1:-1], points[2:]), lengths[0], self._buckets)
        # Consecutive lengths have consecutive buckets.
        edges = np.array([first, first + len(lengths)], np.uint32)
        starts, ends = self._offsets.take(self._filled.searchsorted(edges))
        rarest = (ends - starts).argsort(kind="stable")
        starts, sizes = starts[rarest], (ends - starts)[rarest]
        read = max(3, int(sizes.cumsum().searchsorted(_POSTINGS_READ * slack)))
        found = self._keys.take(ranges(starts[:read], sizes[:read].clip(0, _POSTINGS_READ * len(lengths))))
        found.sort()
        starts = run_starts(found)
        shared = np.append(starts[1:], len(found)) - starts if len(found) else starts
        # One edit spoils at most four trigrams.
        likely = (shared >= min(read, len(key)) - 4 * slack).nonzero()[0]
        return list(found[starts[likely[(-shared[likely]).argsort(kind="stable")[:count]]]].tolist())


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
