"""Counts of hashed keys, after Cormode and Muthukrishnan's count-min sketch: never too low, and seldom too high."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from denota.kb.mapping import read_array
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.support.packing import pack

_MULTIPLIERS = np.array([[0x9E3779B97F4A7C15], [0xC2B2AE3D27D4EB4F]], np.uint64)
_DEPTH = len(_MULTIPLIERS)
# With this many cells for each key, a key that was never seen has a count one time in twelve, and mostly 1.
_WIDTH_PER_KEY = 3
_LEAST_WIDTH = 1 << 14
# A cell is one byte: a count up to 127 as it is, and a larger one rounded up by at most an eighth.
_COUNTS = np.append(np.arange(127), np.geomspace(127, 2**28, 129).round()).astype(np.uint32)
VECTOR_TERMS = 160


def as_cells(counts: Array) -> Array:
    return np.minimum(_COUNTS.searchsorted(counts), 255).astype(np.uint8)


def cells_of(keys: Array, size: int) -> Array:
    """Each key's cell in each row of a table of this size."""
    width = size // _DEPTH
    hashes = keys.astype(np.uint64) * _MULTIPLIERS >> np.uint64(32)
    cells: Array = (hashes * np.uint64(width) >> np.uint64(32)).view(np.int64)
    cells[1] += width
    return cells


class Sketch:
    def __init__(self, table: Array) -> None:
        self._table = table

    @classmethod
    def open(cls, path: Path) -> "Sketch":
        return cls(read_array(path, np.uint8))

    @classmethod
    def of(cls, totals: Iterable[tuple[Array, Array]], keys: int, path: Path | None = None) -> "Sketch":
        """`totals` has each of the keys once, with its whole count. So a cell need only hold its largest."""
        size = _DEPTH * min(max(_WIDTH_PER_KEY * keys, _LEAST_WIDTH), 2**32 - 1)
        table = np.memmap(path, np.uint8, "w+", shape=size) if path else np.zeros(size, np.uint8)
        for some, counts in totals:
            for cells in cells_of(some, size):
                np.maximum.at(table, cells, as_cells(counts))
        return cls.open(path) if path else cls(table)

    def __getitem__(self, keys: Array) -> Array:
        counts: Array = _COUNTS.take(self._table.take(cells_of(keys, len(self._table))).min(axis=0))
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
    return pack(entities, terms)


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
