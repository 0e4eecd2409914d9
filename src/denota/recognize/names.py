"""A name in a text, as recognisers hand it on."""

from dataclasses import dataclass
from typing import Protocol

from denota.documents import Span
from denota.kb.schema import TYPES

Odds = tuple[float, ...]
"""The probability of each of `TYPES`. What is missing from 1 is the chance that this is no name."""


class Recognizer(Protocol):
    """Anything with this method can find names for a `Linker`."""

    def find(self, text: str, lang: str) -> list[Span]: ...


@dataclass(slots=True)
class Name:
    start: int
    end: int
    odds: Odds
    opens_sentence: bool = False
    given: bool = False
    typed: bool = False  # the type was given, not guessed
    asked: bool = True  # False for a name that only serves as context for the given spans

    @property
    def type(self) -> str:
        best = max(self.odds)
        return TYPES[self.odds.index(best)] if best > 0.05 else "MISC"


def certain(entity_type: str) -> Odds:
    return tuple(float(name == entity_type) for name in TYPES)
