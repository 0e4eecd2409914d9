"""The learners that rank candidates and validate winners."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from denota.link.model import Calibrated
from denota.models.scorers import Linear, Scorer
from denota.support.arrays import run_starts
from denota.train import linear
from denota.train.data import Data
from denota.train.trees import RISING, fit_forest


def draft(data: Data) -> Scorer:
    """Pointwise, so that its score is a probability even where no candidate is right."""
    return fit_forest(
        data.features, data.rows, data.labels > 0, data.weights, trees=70, rising=RISING, learning_rate=0.22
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
        learning_rate=0.07,
    )


def boosting(data: Data) -> Scorer:
    return fit_forest(data.features, data.rows, data.labels, data.weights, trees=160, learning_rate=0.07)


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


def calibrate(scorer: Scorer, data: Data) -> Calibrated:
    scores = scorer.score(dict(zip(data.features, data.rows.T, strict=True)))
    # Two soft examples at each end, as in Platt's method, keep a small or one-sided set from giving 0 or 1.
    ends = [scores.min(initial=-1.0), scores.max(initial=1.0)]
    fitted: Any = LogisticRegression(C=100).fit(
        np.array([*scores, *ends, *ends])[:, None],
        [*data.labels, 0, 1, 1, 0],
        [*data.weights, 1, 1, 0.2, 0.2],
    )
    return Calibrated(scorer, float(fitted.coef_[0, 0]), float(fitted.intercept_[0]))


def constant(features: tuple[str, ...]) -> Linear:
    return Linear(features, np.zeros(len(features)), np.zeros(len(features)), np.zeros(()))
