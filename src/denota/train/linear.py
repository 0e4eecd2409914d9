"""Linear learners. They fit standardised features, and return weights for the raw ones."""

import warnings
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import LinearSVC

from denota.models.scorers import Linear
from denota.support.arrays import Array, owners, ranges, run_starts
from denota.train.data import Data

_MOST_PAIRS = 200_000
_ASCENT_QUERIES = 10_000
_ASCENT_ROUNDS = 5
_ASCENT_STEPS = (0.02, 0.1, 0.3, 1.0, -0.02, -0.1, -0.3, -1.0)


class _Standardised:
    def __init__(self, data: Data) -> None:
        self._features = data.features
        with warnings.catch_warnings(action="ignore"):  # about columns with no value at all
            self._mean = np.nan_to_num(np.nanmean(data.rows, axis=0, dtype=np.float64))
        centred = np.nan_to_num(data.rows - self._mean)
        self._scale = np.where(centred.std(axis=0) > 1e-9, centred.std(axis=0), 1)
        self.rows: Array = centred / self._scale

    def linear(self, weights: Array, bias: Any = 0.0) -> Linear:
        return Linear(
            self._features, self._mean, np.ravel(weights) / self._scale, np.asarray(bias).reshape(())
        )


def _pointwise(model: Any, data: Data) -> Linear:
    scaled = _Standardised(data)
    model.fit(scaled.rows, (data.labels > 0).astype(int), sample_weight=data.weights)
    return scaled.linear(model.coef_, model.intercept_)


def linear_regression(data: Data) -> Linear:
    # A trace of ridge, because some features are sums of others.
    return _pointwise(Ridge(alpha=1e-3), data)


def logistic_regression(data: Data) -> Linear:
    return _pointwise(LogisticRegression(max_iter=500), data)


def svm(data: Data) -> Linear:
    return _pointwise(LinearSVC(C=0.1, dual=False), data)


def ranking_svm(data: Data) -> Linear:
    """Joachims' method: classify the differences between a right and a worse candidate of one query."""
    data = data.rankable()
    scaled = _Standardised(data)
    right = data.labels.nonzero()[0]
    starts = data.query.searchsorted(data.query[right])
    lengths = data.query.searchsorted(data.query[right], "right") - starts
    better, worse = right[owners(lengths)], ranges(starts, lengths)
    pairs = np.random.default_rng(0).permutation((data.labels[better] > data.labels[worse]).nonzero()[0])[
        :_MOST_PAIRS
    ]
    signs = np.where(np.arange(len(pairs)) % 2, 1, -1)
    differences = (scaled.rows[better[pairs]] - scaled.rows[worse[pairs]]) * signs[:, None]
    model = LinearSVC(C=0.1, dual=False, fit_intercept=False).fit(
        differences, signs, data.weights[better[pairs]]
    )
    return scaled.linear(model.coef_)


def coordinate_ascent(data: Data) -> Linear:
    """Metzler and Croft's method, on precision at 1: change one weight at a time, and keep what helps."""
    data = data.rankable()
    queries = np.unique(data.query)
    data = data.where(np.isin(data.query, np.random.default_rng(0).permutation(queries)[:_ASCENT_QUERIES]))
    scaled, starts, right = _Standardised(data), run_starts(data.query), data.labels > 0

    def precision(scores: Array) -> float:
        """A tie with a wrong candidate counts as wrong."""
        best_right, best_wrong = (
            np.maximum.reduceat(np.where(side, scores, -np.inf), starts) for side in (right, ~right)
        )
        return float(data.weights[starts][best_right > best_wrong].sum())

    # Start from how each feature goes with being right.
    weights = scaled.rows[right].mean(axis=0) - scaled.rows.mean(axis=0)
    scores = (scaled.rows * weights).sum(axis=1)
    best = precision(scores)
    for _ in range(_ASCENT_ROUNDS):
        before = best
        for feature, column in enumerate(scaled.rows.T.copy()):
            reached, step = max((precision(scores + step * column), step) for step in _ASCENT_STEPS)
            if reached > best:
                best, scores = reached, scores + step * column
                weights[feature] += step
        if best == before:
            break
    return scaled.linear(weights)
