"""Rows of features to learn from."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from denota.models.scorers import Table
from denota.support.arrays import Array, run_starts


@dataclass(frozen=True)
class Data:
    features: tuple[str, ...]
    rows: Array
    labels: Array  # above 0 for a right candidate
    weights: Array
    query: Array

    def where(self, kept: Array) -> "Data":
        return Data(self.features, self.rows[kept], self.labels[kept], self.weights[kept], self.query[kept])

    def rankable(self) -> "Data":
        """Only a query with a better and a worse candidate teaches an order."""
        starts = run_starts(self.query)
        varies = np.maximum.reduceat(self.labels, starts) > np.minimum.reduceat(self.labels, starts)
        return self.where(varies.repeat(np.diff(starts, append=len(self.query))))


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
