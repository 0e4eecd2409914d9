"""Rows of features to learn from."""

from dataclasses import dataclass

import numpy as np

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
