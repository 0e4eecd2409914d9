"""A group of features: their names, their meanings and how they are computed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.shapes import Candidates, Passage
from denota.support.arrays import Array


@dataclass(frozen=True)
class FeatureGroup:
    name: str
    family: str  # what explanations and ablations call it
    features: dict[str, str]  # each with its meaning in words
    compute: Callable[[Passage, Candidates], Table]
    collective: bool = False  # runs after pruning, and may read `belief`
    one_at_a_time: bool = False  # needs a passage of one stretch
    index: str | None = None  # an optional index of the KB that it needs


def unless(missing: Array, values: Array) -> Array:
    return np.where(missing, np.nan, values)


def of_winners(by_row: Table, winner: Array) -> dict[str, Array]:
    """A row for each query: its winner's, or NaN where that is -1."""
    columns = np.array(list(by_row.values()), np.float32)
    padded = np.hstack([columns, np.full((len(columns), 1), np.nan, np.float32)])
    return dict(zip(by_row, padded[:, winner], strict=True))
