"""A CRF's weights, and the probabilities that they give the tags of many sentences at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count, pairwise, repeat

import numpy as np

from denota.kb.schema import TYPES
from denota.pipeline.recognize.features import BETWEEN, Row
from denota.support.arrays import Array, owners, turns

ROLES = "BILU"
"""A name's beginning, inside and last token, or its only one."""
TAGS = ("O", *(f"{role}-{kind}" for kind in TYPES for role in ROLES))


class Weights:
    """`states` has a row for each feature and a column for each of `TAGS`. A tag that was not `learned` is never given."""

    def __init__(self, features: Sequence[bytes], states: Array, transitions: Array, learned: Array) -> None:
        self._numbers = dict(zip(features, count()))
        # A last row stands for every feature that has no weights.
        self._states = np.vstack([states, np.zeros(len(TAGS))], dtype=np.float32)
        self.states, self.transitions, self.learned = self._states[:-1], transitions, learned

    @classmethod
    def stored(cls, arrays: Mapping[str, Array]) -> "Weights":
        features = arrays["features"].tobytes().split(BETWEEN)[:-1]
        states = np.zeros((len(features), len(TAGS)), np.float32)
        states.put(arrays["state_gaps"].cumsum(dtype=np.intp), arrays["states"])
        return cls(features, states, arrays["transitions"], arrays["learned"])

    @property
    def arrays(self) -> dict[str, Array]:
        cells = np.flatnonzero(self.states)
        return {
            "features": np.frombuffer(BETWEEN.join([*self._numbers, b""]), np.uint8),
            "state_gaps": np.diff(cells, prepend=0).astype(np.uint32),
            "states": self.states.take(cells),
            "transitions": self.transitions,
            "learned": self.learned,
        }

    def alone(self, rows: Sequence[Row]) -> Array:
        """How likely each tag is for each row by its own features, as a share of the likeliest."""
        # Words recur, so each bundle of features is summed once.
        bundles: dict[bytes, int] = defaultdict(count().__next__)
        used = np.fromiter(map(bundles.__getitem__, chain.from_iterable(rows)), np.intp)
        features = BETWEEN.join(bundles).split(BETWEEN)
        known = np.fromiter(map(self._numbers.get, features, repeat(-1)), np.intp, len(features))
        sizes = np.fromiter(map(bytes.count, bundles, repeat(BETWEEN)), np.intp) + 1
        scores = _sums(_sums(self._states, known, sizes), used, np.fromiter(map(len, rows), np.intp))
        scores = np.where(self.learned, scores.astype(np.float64), -np.inf)
        return np.asarray(np.exp(scores - scores.max(axis=1, keepdims=True)))

    def marginals(self, sentences: Sequence[Sequence[Row]]) -> Array:
        """The probability of each tag for each row, by the forward-backward algorithm."""
        lengths = np.fromiter(map(len, sentences), np.intp)
        sentence = owners(lengths)
        position = turns(sentence)
        # Every first row, then every second, and so on. The longest sentences lead, so each block goes on from the
        # start of the one before.
        order = np.lexsort((-lengths[sentence], position))
        blocks = list(pairwise([0, *np.bincount(position).cumsum().tolist()]))
        own = self.alone(list(chain.from_iterable(sentences)))[order]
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


def _sums(table: Array, rows: Array, sizes: Array) -> Array:
    """Of each run of these rows of the table. None is empty."""
    sums: Array = np.add.reduceat(table.take(rows, axis=0), sizes.cumsum() - sizes)
    return sums
