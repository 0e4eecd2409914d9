"""Stored sparse vectors: an entity's terms, and its neighbours in the link graph."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from denota.kb.columns import Offsets, OffsetWriter
from denota.kb.mapping import append_array, read_array
from denota.kb.numbers import Numbers, NumberWriter, Spill, write_numbers
from denota.kb.sketch import TermWeights
from denota.support.arrays import Array, run_starts
from denota.support.bags import Bags

# A term is stored with the nearest of these counts. Its weight grows with the logarithm, so that is near enough.
STORED_FREQUENCIES = 1 + np.log([1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 24, 35, 55, 100, 200, 500])
_STEP_BITS = 4


def nearest_step(frequencies: Array) -> Array:
    """Of the STORED_FREQUENCIES."""
    return np.searchsorted((STORED_FREQUENCIES[1:] + STORED_FREQUENCIES[:-1]) / 2, frequencies)


class TermColumn:
    """An entry is a term's number in the column's vocabulary, above the step of its count."""

    def __init__(self, stem: Path) -> None:
        self.offsets, self._entries = Offsets(stem), Numbers(stem.with_suffix(".entries"))
        self._terms = read_array(stem.with_suffix(".terms"), "<u4")
        self._idf = read_array(stem.with_suffix(".idf"), "<f2")

    def take(self, rows: Array, limit: int | None = None) -> Bags:
        """Unit TF-IDF vectors, the heaviest terms first."""
        positions, owner = self.offsets.entries(rows)
        entries = self._entries.take(positions)
        numbers = entries >> _STEP_BITS
        weights = STORED_FREQUENCIES.take(entries & (1 << _STEP_BITS) - 1) * self._idf.take(numbers)
        vectors = Bags(len(rows), owner, self._terms.take(numbers), weights).unit()
        return vectors.first(limit) if limit else vectors


class PackedTerms(NamedTuple):
    sizes: Array
    terms: Array
    steps: Array


def pack_terms(counts: Bags, weights: TermWeights, most: int | Array) -> PackedTerms:
    """The `most` heaviest terms of each row."""
    kept = counts.where(weights.tf_idf(counts).heaviest(most))
    return PackedTerms(kept.sizes(), kept.keys, nearest_step(1 + np.log(kept.weights)).astype(np.uint8))


class TermWriter:
    def __init__(self, stem: Path, weights: TermWeights) -> None:
        self._stem, self._weights, self._offsets = stem, weights, OffsetWriter(stem)
        self._terms, self._steps = (
            Spill(stem.with_suffix(".terms"), "<u4"),
            Spill(stem.with_suffix(".steps"), "u1"),
        )

    def add(self, first_row: int, vectors: PackedTerms) -> None:
        self._offsets.fill(first_row)
        self._offsets.add(vectors.sizes)
        self._terms.add(vectors.terms)
        self._steps.add(vectors.steps)

    def close(self, rows: int) -> None:
        self._offsets.fill(rows)
        self._offsets.close()
        terms = self._vocabulary()
        append_array(self._stem.with_suffix(".terms"), terms, "<u4")
        append_array(self._stem.with_suffix(".idf"), self._weights.idf(terms), "<f2")
        entries = (
            terms.searchsorted(keys) << _STEP_BITS | steps
            for keys, steps in zip(self._terms.pieces(), self._steps.pieces(), strict=True)
        )
        write_numbers(self._stem.with_suffix(".entries"), entries, len(terms) << _STEP_BITS)
        self._terms.remove()
        self._steps.remove()

    def _vocabulary(self) -> Array:
        held = [np.zeros(0, np.uint32)]
        for piece in self._terms.pieces():
            held.append(_distinct(piece))
            if sum(map(len, held)) > 2 * len(held[0]):  # so that the sorting stays in proportion
                held = [_distinct(np.concatenate(held))]
        return _distinct(np.concatenate(held))


def _distinct(values: Array) -> Array:
    """Far quicker than `np.unique`, which hashes."""
    ordered = np.sort(values)
    distinct: Array = ordered[run_starts(ordered)]
    return distinct


class NeighbourColumn:
    def __init__(self, stem: Path) -> None:
        self._offsets, self._entries = Offsets(stem), Numbers(stem.with_suffix(".entries"))

    def take(self, rows: Array, limit: int | None = None) -> Bags:
        """Unit vectors, in which a row's neighbours weigh the same."""
        positions, owner = self._offsets.entries(rows)
        neighbours = self._entries.take(positions).astype(np.uint32)
        vectors = Bags(len(rows), owner, neighbours, np.ones(len(owner))).unit()
        return vectors.first(limit) if limit else vectors


class NeighbourWriter:
    def __init__(self, stem: Path) -> None:
        self._offsets, self._entries = OffsetWriter(stem), NumberWriter(stem.with_suffix(".entries"), "<u4")

    def add(self, first_row: int, neighbours: Bags) -> None:
        self._offsets.fill(first_row)
        self._offsets.add(neighbours.sizes())
        self._entries.add(neighbours.keys)

    def close(self, rows: int) -> None:
        self._offsets.fill(rows)
        self._offsets.close()
        self._entries.close()
