"""What the CRF makes of tokens: a probability for any span of them."""

import numpy as np

from denota.kb.schema import TYPES
from denota.pipeline.recognize.weights import PLACES_IN_NAME
from denota.pipeline.tables import Tokens
from denota.support.arrays import Array

_BEGINS, _INSIDE, _LAST, _ONLY = range(len(PLACES_IN_NAME))
_NEGLIGIBLE = 0.01
_UNTELLING = 1e-7


class Tagging:
    """Only the `kept` tokens may be in a name, and have `marginals`."""

    def __init__(self, tokens: Tokens, casing: Array, kept: Array, marginals: Array) -> None:
        self.tokens, self.casing, self._kept = tokens, casing, kept
        # By slot, place in a name and type. The first slot is that of every token that is in no name.
        by_type = np.vstack([np.zeros(marginals.shape[1]), marginals]).reshape(
            -1, len(TYPES), len(PLACES_IN_NAME)
        )
        self._marginals, self._slot = by_type.swapaxes(1, 2).copy(), np.zeros(len(tokens) + 1, np.intp)
        self._slot[kept] = np.arange(1, len(kept) + 1)

    def spans(self, least: float) -> tuple[Array, Array, Array]:
        """The first token, the last and the probability of every span that is likelier than this."""
        first = last = self._kept
        still_open, found = self._of(first, _BEGINS), [(first, last, self._of(first, _ONLY).sum(axis=1))]
        while (going := (self.tokens.remaining[last] > 0) & (still_open.sum(axis=1) > _NEGLIGIBLE)).any():
            first, last = first[going], last[going] + 1
            still_open, ending = self._step(still_open[going], last)
            found.append((first, last, ending.sum(axis=1)))
        first, last, probability = map(np.concatenate, zip(*found, strict=True))
        return first[probability > least], last[probability > least], probability[probability > least]

    def weigh(self, first: Array, last: Array) -> tuple[Array, Array]:
        """The probability that just each span is a name, and that of each type.

        Those are how far its ends are in any name, shared out by the type that just this span would have.
        """
        by_type = self._by_type(first, last)
        at_ends = (self._marginals[self._slot[first]] + self._marginals[self._slot[last]]).sum(axis=1) / 2
        probability = by_type.sum(axis=1, keepdims=True)
        shared = by_type * at_ends.sum(axis=1, keepdims=True) / np.maximum(probability, _UNTELLING)
        return probability.ravel(), np.where(probability > _UNTELLING, shared, at_ends)

    def _of(self, rows: Array, place: int) -> Array:
        return np.asarray(self._marginals[self._slot[rows], place])

    def _by_type(self, first: Array, last: Array) -> Array:
        still_open, ending = self._of(first, _BEGINS), self._of(first, _ONLY)
        for length in range(1, (last - first).max(initial=0) + 1):
            going = (last - first >= length).nonzero()[0]
            still_open[going], ending[going] = self._step(still_open[going], first[going] + length)
        return ending

    def _step(self, still_open: Array, rows: Array) -> tuple[Array, Array]:
        """By type, the probability that a name goes on past each token, and that it ends there.

        Only an open name leads to an inside or a last tag, so their marginals give the odds between the two.
        """
        inside, last = self._of(rows, _INSIDE), self._of(rows, _LAST)
        share = still_open / np.where(still_open, np.maximum(inside + last, still_open), 1)
        return share * inside, share * last
