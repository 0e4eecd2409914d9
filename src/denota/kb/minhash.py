"""Find articles with similar text, by MinHash over character shingles and locality-sensitive hashing."""

from pathlib import Path

import numpy as np

from denota.kb.mapping import read_array
from denota.support.arrays import Array, ranges
from denota.support.packing import pack, unpack
from denota.text.normalize import fold

HASHES = 64
_BAND = 2  # Short bands, because even related texts share few shingles.
_SHINGLE = 5
_CHARACTERS = 2000
_PER_BAND = 40
_MULTIPLIERS = (np.arange(1, HASHES + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)) ** 3 | np.uint64(1)


def signature(text: str) -> Array:
    """All 0 for a text too short to have a shingle."""
    characters = np.frombuffer(fold(text[:_CHARACTERS]).encode("utf-32-le", "replace"), "<u4").astype(
        np.uint64
    )
    if len(characters) < _SHINGLE:
        return np.zeros(HASHES, np.uint32)
    shingles = np.zeros(len(characters) - _SHINGLE + 1, np.uint64)
    for at in range(_SHINGLE):
        shingles = (shingles + characters[at : at + len(shingles)]) * np.uint64(0xC2B2AE3D27D4EB4F)
        shingles ^= shingles >> np.uint64(29)
    return np.asarray((_MULTIPLIERS[:, None] * shingles >> np.uint64(32)).min(axis=1), np.uint32)


def band_keys(signatures: Array) -> Array:
    """A 31-bit key for each band of each signature."""
    bands = signatures.astype(np.int64).reshape(len(signatures), -1, _BAND)
    keys: Array = (bands[..., 0] * 1_000_003 + bands[..., 1] * 8191 + np.arange(bands.shape[1])) % (2**31 - 1)
    return keys


class SimilarTexts:
    def __init__(self, stem: Path) -> None:
        self.signatures = read_array(stem.with_suffix(".signatures"), "<u4").reshape(-1, HASHES)
        self._filed = read_array(stem.with_suffix(".bands"), "<i8")  # band key above entity, sorted

    def nearest(self, own: Array) -> Array:
        """The entities that share a band with this signature, the most alike first."""
        bands = band_keys(own[None])[0]
        starts = self._filed.searchsorted(pack(bands, 0))
        lengths = np.minimum(self._filed.searchsorted(pack(bands + 1, 0)) - starts, _PER_BAND)
        entities = np.unique(unpack(self._filed[ranges(starts, lengths)])[1])
        nearest: Array = entities[(-(self.signatures[entities] == own).sum(axis=1)).argsort(kind="stable")]
        return nearest
