"""Rows of features to learn from."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from denota.models.scorers import Forest, Table
from denota.support.arrays import Array, run_starts

FOLDS = 2


@dataclass(frozen=True)
class Data:
    features: tuple[str, ...]
    rows: Array
    labels: Array  # above 0 for a right candidate
    weights: Array
    query: Array
    folds: Array
    seed: int = 0  # for forests
    base: Forest | None = None  # to boost on from

    def where(self, kept: Array) -> "Data":
        by_row = ("rows", "labels", "weights", "query", "folds")
        return replace(self, **{name: getattr(self, name)[kept] for name in by_row})

    def is_rankable(self) -> Array:
        """Only a query with a better and a worse candidate teaches an order."""
        if not len(self.query):
            return np.zeros(0, bool)
        starts = run_starts(self.query)
        varies = np.maximum.reduceat(self.labels, starts) > np.minimum.reduceat(self.labels, starts)
        return np.asarray(varies.repeat(np.diff(starts, append=len(self.query))))

    def rankable(self) -> "Data":
        return self.where(self.is_rankable())


class Packed(Mapping[str, Array]):
    """A table in one block. Training keeps many small ones, whose columns would cost more than their numbers."""

    def __init__(self, table: Table, features: Iterable[str] | None = None) -> None:
        self._places = _places(tuple(table if features is None else features))
        self._columns = np.array([table[name] for name in self._places], np.float32)

    def __getitem__(self, name: str) -> Array:
        column: Array = self._columns[self._places[name]]
        return column

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


@cache
def _places(features: tuple[str, ...]) -> dict[str, int]:
    return {name: place for place, name in enumerate(features)}
