"""The learners that rank candidates and validate winners."""

from collections.abc import Callable
from typing import Any

import numpy as np

from denota.models.scorers import Linear, Scorer
from denota.pipeline.draft import FEATURES as OF_THE_DRAFT
from denota.pipeline.features import spans as span_evidence
from denota.pipeline.registry import GROUPS
from denota.support.arrays import Array, run_starts
from denota.train import linear
from denota.train.data import Data
from denota.train.trees import fit_forest

# Few trees, with leaves held towards 0, so that it takes many labels to overrule the base.
_BOOSTING_ON = {"trees": 60, "lambda_l2": 20.0}
_DECLARED = OF_THE_DRAFT, *(group.declared for group in GROUPS.values())
RISING = frozenset(
    name
    for declared in _DECLARED
    for features in declared.values()
    for name, feature in features.items()
    if feature.rises
)


def _forest(data: Data, labels: Array, **parameters: Any) -> Scorer:
    if data.base:
        parameters |= _BOOSTING_ON
    return fit_forest(
        data.features, data.rows, labels, data.weights, base=data.base, seed=data.seed, **parameters
    )


def draft(data: Data) -> Scorer:
    """Pointwise, so that its score is a probability even where no candidate is right."""
    return _forest(
        data, data.labels > 0, trees=90, rising=RISING, learning_rate=0.2, max_depth=7, num_leaves=56
    )


def lambdamart(data: Data) -> Scorer:
    data = data.rankable()
    return _forest(
        data,
        data.labels,
        trees=160,
        groups=np.diff(run_starts(data.query), append=len(data.query)),
        rising=RISING,
        objective="lambdarank",
        lambdarank_truncation_level=2,  # only the top place counts
        label_gain=[0, 1, 3],
        lambdarank_norm=False,
        learning_rate=0.09,
    )


def boosting(data: Data) -> Scorer:
    return _forest(data, data.labels, trees=240, learning_rate=0.12)


def random_forest(data: Data) -> Scorer:
    bagging = {"boosting": "rf", "bagging_fraction": 0.63, "bagging_freq": 1, "feature_fraction_bynode": 0.4}
    return _forest(data, data.labels, trees=60, max_depth=10, num_leaves=120, **bagging)


def spans(data: Data) -> Scorer:
    return _forest(
        data, data.labels, trees=150, rising=span_evidence.RISING, learning_rate=0.15, num_leaves=64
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
