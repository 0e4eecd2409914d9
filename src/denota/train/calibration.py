"""Turn a scorer's scores into probabilities."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from denota.support.arrays import Array
from denota.train.data import Data


def platt_scaling(scores: Array, data: Data) -> tuple[float, float]:
    """The slope and the offset that make log odds of scores for rows that the scorer did not train on."""
    # Two soft examples at each end, as in Platt's method, keep a small or one-sided set from giving 0 or 1.
    ends = [scores.min(initial=-1.0), scores.max(initial=1.0)]
    fitted: Any = LogisticRegression(C=100).fit(
        np.append(scores, [*ends, *ends])[:, None],
        np.append(data.labels, [0, 1, 1, 0]),
        np.append(data.weights, [1, 1, 0.2, 0.2]),
    )
    return float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
