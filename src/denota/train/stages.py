"""Fit one of a linker's models to all its rows, and again without each fold of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from denota.models.scorers import Forest, Scorer, Table, matrix
from denota.pipeline.model import Calibrated
from denota.support.arrays import Array
from denota.support.packing import pack
from denota.train import learners
from denota.train.calibration import platt_scaling
from denota.train.data import FOLDS, Data

LEAST_QUERIES = 20


class PartRows(NamedTuple):
    """Of one part."""

    table: Table
    labels: Array
    weights: Array
    query: Array
    folds: Array


@dataclass(frozen=True)
class Stage:
    whole: Scorer
    without: Sequence[Scorer]  # each fold

    @classmethod
    def fixed(cls, scorer: Scorer) -> "Stage":
        return cls(scorer, [scorer] * FOLDS)

    def score(self, table: Table, folds: Array) -> Array:
        """Each row by the scorer that did not train on it."""
        scores = np.empty(len(folds))
        for fold, scorer in enumerate(self.without):
            rows = (folds == fold).nonzero()[0]
            scores[rows] = scorer.score({name: table[name][rows] for name in scorer.features})
        return scores


def stacked(
    parts: Sequence[PartRows], features: tuple[str, ...], seed: int = 0, base: Scorer | None = None
) -> Data:
    """The rows that have a weight, with queries numbered apart."""
    assert base is None or isinstance(base, Forest)
    features = base.features if base else features
    weights = np.concatenate([part.weights for part in parts])
    labels = np.concatenate([part.labels for part in parts]).astype(np.int8)
    query = np.concatenate([pack(number, part.query) for number, part in enumerate(parts)])
    folds, kept = np.concatenate([part.folds for part in parts]), weights > 0
    # Filled in place, since these rows are most of training's memory.
    rows, filled = np.empty((kept.sum(), len(features)), np.float32), 0
    for part in parts:
        own = matrix(part.table, features)[part.weights > 0]
        rows[filled : filled + len(own)] = own
        filled += len(own)
    return Data(features, rows, labels[kept], weights[kept], query[kept], folds[kept], seed, base)


def stage(learner: Callable[[Data], Scorer], data: Data) -> Stage:
    whole, rests = learner(data), (data.where(data.folds != fold) for fold in range(FOLDS))
    # A few labelled documents may leave a fold with nothing to learn from.
    return Stage(whole, [learner(rest) if _teaches(rest) else whole for rest in rests])


def _teaches(data: Data) -> bool:
    return len(data.query) > 0 and min(np.bincount(data.labels > 0, minlength=2)) >= LEAST_QUERIES // 2


def calibrated(
    learner: Callable[[Data], Scorer],
    parts: Sequence[PartRows],
    features: tuple[str, ...],
    seed: int,
    base: Calibrated | None = None,
) -> tuple[Calibrated, list[Calibrated]]:
    """The whole model and those without each fold, all with the scaling that suits the latter's scores.

    A base keeps its scaling, since one that suits a few documents would shift the confidence in all others.
    """
    data = stacked(parts, features, seed, base.scorer if base else None)
    if len(np.unique(data.labels)) > 1:
        fitted = stage(learner, data)
    else:
        fitted = Stage.fixed(base.scorer if base else learners.constant(data.features))
    table = dict(zip(data.features, data.rows.T, strict=True))
    line = (base.slope, base.offset) if base else platt_scaling(fitted.score(table, data.folds), data)
    return Calibrated(fitted.whole, *line), [Calibrated(each, *line) for each in fitted.without]
