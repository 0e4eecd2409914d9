"""What the CRF makes of sentences: a probability for any span of them."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from denota.kb.schema import TYPES
from denota.pipeline.recognize.weights import ROLES
from denota.pipeline.shapes import Odds
from denota.support.arrays import Array, owners
from denota.text.tokens import Sentence

_BEGINS, _INSIDE, _LAST, _ONLY = range(len(ROLES))
_NEGLIGIBLE = 0.01
_UNTELLING = 1e-7

Run = tuple[int, int]
"""The first and the last token."""
Placed = tuple[int, Run]
"""After the number of its sentence."""


class Tagging:
    """`reads` has the token of each of a sentence's rows, one of which stands for a run of plain words.

    Only the `kept` rows may be in a name, and have `marginals`.
    """

    def __init__(
        self, sentences: list[Sentence], reads: Sequence[list[int]], kept: Array, marginals: Array
    ) -> None:
        self.sentences = sentences
        self._sentence = owners(np.fromiter(map(len, reads), np.intp))
        self._token = np.fromiter(chain.from_iterable(reads), np.int64)
        self._places = self._sentence << 32 | self._token
        # By slot, role and type. The first slot is that of every row that is in no name.
        by_type = np.vstack([np.zeros(marginals.shape[1]), marginals]).reshape(-1, len(TYPES), len(ROLES))
        self._marginals, self._slot = by_type.swapaxes(1, 2).copy(), kept.cumsum() * kept

    def runs(self, least: float) -> Iterator[tuple[int, Run, float]]:
        """Every span that is likelier than this, in the order of the text."""
        may_continue = np.append((self._slot > 0) & (self._token > 0), False)
        first = last = self._slot.nonzero()[0]
        still_open, found = self._of(first, _BEGINS), [(first, last, self._of(first, _ONLY).sum(axis=1))]
        while (going := may_continue[last + 1] & (still_open.sum(axis=1) > _NEGLIGIBLE)).any():
            first, last = first[going], last[going] + 1
            still_open, ending = self._step(still_open[going], last)
            found.append((first, last, ending.sum(axis=1)))
        first, last, chances = map(np.concatenate, zip(*found, strict=True))
        likely = (chances > least).nonzero()[0]
        likely = likely[first[likely].argsort(kind="stable")]
        runs = zip(self._token[first[likely]].tolist(), self._token[last[likely]].tolist(), strict=True)
        return zip(self._sentence[first[likely]].tolist(), runs, chances[likely].tolist(), strict=True)

    def weigh(self, spans: Sequence[Placed]) -> Iterator[tuple[float, Odds]]:
        """The chance that just each span is a name, and its odds.

        Those are how far its ends are in any name, shared out by the type that just this span would have.
        """
        places = np.array([number << 32 | token for number, run in spans for token in run], np.int64)
        first, last = (self._places.searchsorted(places, "right") - 1).reshape(-1, 2).T
        by_type = self._by_type(first, last)
        at_ends = (self._marginals[self._slot[first]] + self._marginals[self._slot[last]]).sum(axis=1) / 2
        chances = by_type.sum(axis=1, keepdims=True)
        shared = by_type * at_ends.sum(axis=1, keepdims=True) / np.maximum(chances, _UNTELLING)
        odds = np.where(chances > _UNTELLING, shared, at_ends)
        return zip(chances.ravel().tolist(), map(tuple, odds.tolist()), strict=True)

    def _of(self, rows: Array, role: int) -> Array:
        marginals: Array = self._marginals[self._slot[rows], role]
        return marginals

    def _by_type(self, first: Array, last: Array) -> Array:
        still_open, ending = self._of(first, _BEGINS), self._of(first, _ONLY)
        for length in range(1, (last - first).max(initial=0) + 1):
            going = (last - first >= length).nonzero()[0]
            still_open[going], ending[going] = self._step(still_open[going], first[going] + length)
        return ending

    def _step(self, still_open: Array, rows: Array) -> tuple[Array, Array]:
        """By type, the probability that a name goes on past each row, and that it ends there.

        Only an open name leads to an inside or a last tag, so their marginals give the odds between the two.
        """
        inside, last = self._of(rows, _INSIDE), self._of(rows, _LAST)
        share = still_open / np.where(still_open, np.maximum(inside + last, still_open), 1)
        return share * inside, share * last
