"""A CRF's weights, and the probabilities that they give the tags of many sentences at once."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from denota.kb.schema import TYPES
from denota.support.arrays import Array, queue_places
from denota.text.hashed import HashedRows, as_gaps

PLACES_IN_NAME = "BILU"
"""A name's beginning, inside and last token, or its only one."""
TAGS = ("O", *(f"{place}-{kind}" for kind in TYPES for place in PLACES_IN_NAME))


class Weights:
    """`states` has a row for each feature and a column for each of `TAGS`. A tag that was not `learned` is never given."""

    def __init__(self, features: Array, states: Array, transitions: Array, learned: Array) -> None:
        features, first = np.unique(features.astype(np.uint32), return_index=True)
        self._features = HashedRows(as_gaps(features))
        # A last row stands for every feature that has no weights.
        self._states = np.vstack([states[first], np.zeros(len(TAGS))], dtype=np.float32)
        self.transitions, self.learned = transitions, learned

    @classmethod
    def stored(cls, arrays: Mapping[str, Array], features: Array) -> "Weights":
        states = np.zeros((len(features), len(TAGS)), np.float32)
        states.put(arrays["state_gaps"].cumsum(dtype=np.intp), arrays["states"])
        return cls(features, states, arrays["transitions"], arrays["learned"])

    @property
    def arrays(self) -> dict[str, Array]:
        cells = np.flatnonzero(self._states)
        return {
            "feature_gaps": as_gaps(self._features.hashes),
            "state_gaps": np.diff(cells, prepend=0).astype(np.uint32),
            "states": self._states.take(cells),
            "transitions": self.transitions,
            "learned": self.learned,
        }

    def scores(self, features: Array | Sequence[Array]) -> Array:
        """Of each tag, for each column of features."""
        features = np.asarray(features)
        rows, present = np.full(features.shape, -1), np.flatnonzero(features)
        rows.put(present, self._features.rows(features.take(present)))
        scores = np.zeros((features.shape[1], len(TAGS)), np.float32)
        for each in rows[(rows >= 0).any(axis=1)]:
            scores += self._states.take(each, axis=0)
        return scores

    def alone(self, scores: Array) -> Array:
        """How likely each tag is for each row by its own scores, as a share of the likeliest."""
        scores = np.where(self.learned, scores.astype(np.float64), -np.inf)
        return np.asarray(np.exp(scores - scores.max(axis=1, keepdims=True)))

    def marginals(self, scores: Array, sentence: Array) -> Array:
        """The probability of each tag for each row, by the forward-backward algorithm."""
        position = queue_places(sentence)
        # Every first row, then every second, and so on. The longest sentences lead, so each block goes on from the
        # start of the one before.
        order = np.lexsort((-np.bincount(sentence)[sentence], position))
        blocks = list(pairwise([0, *np.bincount(position).cumsum().tolist()]))
        own = self.alone(scores[order])
        step, ones = np.exp(self.transitions, dtype=np.float64), np.ones((len(TAGS), 1))
        forward, backward = own.copy(), np.ones_like(own)
        for (before, _), (start, end) in pairwise(blocks):
            block = forward[start:end]
            block *= forward[before : before + end - start] @ step
            block /= block @ ones
        for (start, end), (before, _) in pairwise(reversed(blocks)):
            block = (own[start:end] * backward[start:end]) @ step.T
            np.divide(block, block @ ones, out=backward[before : before + end - start])
        forward *= backward
        own[order] = forward / (forward @ ones)
        return own
