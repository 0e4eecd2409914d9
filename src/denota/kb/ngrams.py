"""Find misspelt names by their character trigrams."""

from pathlib import Path

import numpy as np

from denota.arrays import Array, owners, ranges
from denota.kb.columns import Bags, read_array

LONGEST_KEY = 48
# Reading only a name's rarest trigrams keeps a search as quick in a huge KB as in a small one.
_POSTINGS_READ = 1500


def trigrams(keys: list[str]) -> tuple[Array, Array]:
    """Each trigram's hash, and the index of its key. A key of n characters has n trigrams."""
    lengths = np.fromiter(map(len, keys), np.int64, len(keys))
    padded = ("^" + "$^".join(keys) + "$").encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(padded, "<u4").astype(np.int64)
    first = ranges((lengths + 2).cumsum() - lengths - 2, lengths)
    hashes = characters[first] * 1_000_003 + characters[first + 1] * 7_919 + characters[first + 2] * 61
    return hashes, owners(lengths)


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


def bucket(hashes: Array, lengths: Array, buckets: int) -> Array:
    """Filing trigrams by the key's length too spares a search the keys that are far too long or short."""
    found: Array = (hashes * 67 + lengths) % buckets
    return found


class TrigramIndex:
    def __init__(self, stem: Path) -> None:
        self._offsets = read_array(stem.with_suffix(".offsets"), "<i8")
        self._keys = read_array(stem.with_suffix(".keys"), "<u4")

    def nearest(self, key: str, count: int, slack: int) -> list[int]:
        """The numbers of the keys that share most trigrams with this one, within `slack` of its length."""
        if not 0 < len(key) <= LONGEST_KEY:
            return []
        lengths = np.arange(max(len(key) - slack, 1), min(len(key) + slack, LONGEST_KEY) + 1)
        buckets = bucket(trigrams([key])[0][:, None], lengths, len(self._offsets) - 1)
        starts = self._offsets[buckets]
        sizes = np.minimum(self._offsets[buckets + 1] - starts, _POSTINGS_READ)
        totals = sizes.sum(axis=1)
        rarest = totals.argsort(kind="stable")
        read = rarest[: max(3, int(totals[rarest].cumsum().searchsorted(_POSTINGS_READ * slack)))]
        found = self._keys.take(ranges(starts[read].ravel(), sizes[read].ravel()))
        numbers, shared = np.unique(found, return_counts=True)
        return list(numbers[(-shared).argsort(kind="stable")[:count]].tolist())
