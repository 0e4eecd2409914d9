"""The learners that rank candidates and validate winners."""

from collections.abc import Callable
from typing import Any

import numpy as np

from denota.models.scorers import Linear, Scorer
from denota.support.arrays import run_starts
from denota.train import linear
from denota.train.data import Data
from denota.train.trees import RISING, fit_forest


def draft(data: Data) -> Scorer:
    """Pointwise, so that its score is a probability even where no candidate is right."""
    return fit_forest(
        data.features,
        data.rows,
        data.labels > 0,
        data.weights,
        trees=90,
        rising=RISING,
        learning_rate=0.2,
        max_depth=7,
        num_leaves=56,
    )


def lambdamart(data: Data) -> Scorer:
    data = data.rankable()
    groups = np.diff(run_starts(data.query), append=len(data.query))
    return fit_forest(
        *(data.features, data.rows, data.labels, data.weights),
        trees=160,
        groups=groups,
        rising=RISING,
        objective="lambdarank",
        lambdarank_truncation_level=2,  # only the top place counts
        label_gain=[0, 1, 3],
        lambdarank_norm=False,
        learning_rate=0.09,
    )


def boosting(data: Data) -> Scorer:
    return fit_forest(data.features, data.rows, data.labels, data.weights, trees=240, learning_rate=0.12)


def random_forest(data: Data) -> Scorer:
    bagging: dict[str, Any] = {
        "boosting": "rf",
        "bagging_fraction": 0.63,
        "bagging_freq": 1,
        "feature_fraction_bynode": 0.4,
    }
    return fit_forest(
        data.features, data.rows, data.labels, data.weights, trees=60, max_depth=10, num_leaves=120, **bagging
    )


RANKERS: dict[str, Callable[[Data], Scorer]] = {
    "lambdamart": lambdamart,
    "svm": linear.ranking_svm,
    "linear": linear.linear_regression,
    "logistic": linear.logistic_regression,
    "ascent": linear.coordinate_ascent,
}
# With "none" the validator decides nothing, and only gives the confidence.
VALIDATORS: dict[str, Callable[[Data], Scorer]] = {
    "boosting": boosting,
    "forest": random_forest,
    "svm": linear.svm,
    "none": linear.logistic_regression,
}


def constant(features: tuple[str, ...]) -> Linear:
    return Linear(features, np.zeros(len(features)), np.zeros(len(features)), np.zeros(()))
