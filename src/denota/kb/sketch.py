"""Count-min sketches (Cormode and Muthukrishnan): counts of hashed keys in fixed space, never too low."""

from pathlib import Path

import numpy as np

from denota.kb.columns import append_array, read_array
from denota.support.arrays import Array
from denota.support.bags import Bags

_MULTIPLIERS = np.array([[0x9E3779B97F4A7C15], [0xC2B2AE3D27D4EB4F]], np.uint64)
_DEPTH = len(_MULTIPLIERS)
VECTOR_TERMS = 160


class Sketch:
    def __init__(self, table: Array) -> None:
        self._table = table
        self._width = len(table) // _DEPTH
        self._row_starts = np.arange(_DEPTH)[:, None] * self._width

    @classmethod
    def empty(cls, keys: int, widest: int = 1 << 23) -> "Sketch":
        return cls(np.zeros(_DEPTH * min(max(keys, 1 << 14), widest), np.uint32))

    @classmethod
    def open(cls, path: Path) -> "Sketch":
        return cls(read_array(path, "<u4"))

    def save(self, path: Path) -> None:
        append_array(path, self._table, "<u4")

    def _cells(self, keys: Array) -> Array:
        hashes = keys.astype(np.uint64) * _MULTIPLIERS >> np.uint64(32)
        cells: Array = (hashes * np.uint64(self._width) >> np.uint64(32)).view(np.int64) + self._row_starts
        return cells

    def add(self, keys: Array, counts: Array | int = 1) -> None:
        for cells in self._cells(keys):
            np.add.at(self._table, cells, np.asarray(counts, np.uint32))

    def __getitem__(self, keys: Array) -> Array:
        counts: Array = self._table.take(self._cells(keys)).min(axis=0)
        return counts


class TermWeights:
    """How much a term says, from the number of articles that have it once or more, and twice or more."""

    def __init__(self, articles: int, once: Sketch, twice: Sketch) -> None:
        self._articles, self.once, self.twice = articles, once, twice

    def idf(self, terms: Array) -> Array:
        # A collision can push a count past the number of articles.
        articles_with = np.minimum(self.once[terms], self._articles)
        weights: Array = np.log((self._articles + 2.0) / (articles_with + 1.0))
        return weights

    def adaptation(self, terms: Array) -> Array:
        """Church's measure: the chance that an article with a term repeats it."""
        weights: Array = np.minimum(self.twice[terms] / np.maximum(self.once[terms], 1), 1)
        return weights

    def tf_idf(self, counts: Bags) -> Bags:
        return counts.weighted((1 + np.log(counts.weights, dtype=np.float64)) * self.idf(counts.keys))

    def vectors(self, counts: Bags) -> Bags:
        """As a KB stores them: the heaviest terms, at unit length."""
        return self.tf_idf(counts).top(VECTOR_TERMS).unit()


SKETCHED_BAGS = ("body", "context")
WEIGHTINGS = ("idf", "adaptation")


def entity_terms(entities: Array, terms: Array) -> Array:
    keys: Array = entities.astype(np.int64) << 32 | terms
    return keys


class SketchedBags:
    """Every entity's whole bags of words, in one sketch for each kind of bag, as WebSAIL kept them."""

    def __init__(self, folder: Path) -> None:
        self._sketches = {bag: Sketch.open(folder / f"{bag}.sketch") for bag in SKETCHED_BAGS}
        # A sketch cannot list its keys, so each bag's length under each weighting is kept beside it.
        self._norms = {
            bag: read_array(folder / f"{bag}.norms", "<f4").reshape(-1, len(WEIGHTINGS))
            for bag in SKETCHED_BAGS
        }

    def counts(self, bag: str, entities: Array, terms: Array) -> Array:
        """A row for each entity and a column for each term."""
        return self._sketches[bag][entity_terms(entities[:, None], terms).ravel()].reshape(
            len(entities), len(terms)
        )

    def norms(self, bag: str, entities: Array, weighting: str) -> Array:
        norms = self._norms[bag]
        stored = entities < len(norms)
        return np.where(stored, norms[entities * stored, WEIGHTINGS.index(weighting)], 0.0)
