"""What the CRF makes of a sentence: a probability for any span of it."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import add

from denota.kb.schema import TYPES
from denota.link.shapes import Name
from denota.text.tokens import Sentence

ROLES = "BILU"
"""A name's beginning, inside and last token, or its only one."""
_BEGINS, _INSIDE, _LAST, _ONLY = (slice(at * len(TYPES), (at + 1) * len(TYPES)) for at in range(len(ROLES)))
_NO_NAME = [0.0] * (len(ROLES) * len(TYPES))
_NEGLIGIBLE = 0.01
_UNTELLING = 1e-7

Run = tuple[int, int]
"""The first and the last token."""


@dataclass(slots=True)
class Tagging:
    sentence: Sentence
    read: list[int]  # the token of each of the CRF's rows, one of which stands for a run of plain words
    marginals: dict[int, list[float]]  # by role and type, for the rows that may be in a name

    def name(self, first: int, last: int) -> Name:
        """Its odds are how far its ends are in any name, shared out by the type that just this span would have."""
        rows = self._row(first), self._row(last)
        by_type, at_ends = self._by_type(*rows), self._at_ends(*rows)
        chance = sum(by_type)
        odds = [each * sum(at_ends) / chance for each in by_type] if chance > _UNTELLING else at_ends
        return Name(
            self.sentence.starts[first], self.sentence.end(last), tuple(odds), first == 0, chance=chance
        )

    def runs(self) -> Iterator[tuple[Run, float]]:
        """Every span whose probability is worth having."""
        for first, marginals in self.marginals.items():
            yield (self.read[first], self.read[first]), sum(marginals[_ONLY])
            last, still_open = first + 1, marginals[_BEGINS]
            while last in self.marginals and sum(still_open) > _NEGLIGIBLE:
                still_open, ending = self._step(still_open, last)
                yield (self.read[first], self.read[last]), sum(ending)
                last += 1

    def _row(self, token: int) -> int:
        return bisect_right(self.read, token) - 1

    def _at_ends(self, first: int, last: int) -> list[float]:
        both = list(map(add, self.marginals.get(first, _NO_NAME), self.marginals.get(last, _NO_NAME)))
        return [sum(both[kind :: len(TYPES)]) / 2 for kind in range(len(TYPES))]

    def _by_type(self, first: int, last: int) -> list[float]:
        marginals = self.marginals.get(first, _NO_NAME)
        still_open, ending = marginals[_BEGINS], marginals[_ONLY]
        for row in range(first + 1, last + 1):
            still_open, ending = self._step(still_open, row)
        return ending

    def _step(self, still_open: list[float], row: int) -> tuple[list[float], list[float]]:
        """By type, the probability that a name goes on past this row, and that it ends here.

        Only an open name leads to an inside or a last tag, so their marginals give the odds between the two.
        """
        marginals, goes_on, ending = self.marginals.get(row, _NO_NAME), [], []
        for reached, inside, last in zip(still_open, marginals[_INSIDE], marginals[_LAST], strict=True):
            share = reached and reached / max(inside + last, reached)
            goes_on.append(share * inside)
            ending.append(share * last)
        return goes_on, ending
