"""A document's names, as recognition leaves them."""

from dataclasses import dataclass
from enum import IntFlag
from typing import NamedTuple

from denota.documents import Document
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import TYPES
from denota.text.languages import Language
from denota.text.lexicon import Lexicon
from denota.text.normalize import CleanText

Odds = tuple[float, ...]
"""The probability of each of `TYPES`. What is missing from 1 is the chance that this is no name."""


def certain(entity_type: str) -> Odds:
    return tuple(float(name == entity_type) for name in TYPES)


class Offer(IntFlag):
    """Why a span is proposed as a name."""

    FIRST_GUESS = 1  # of the recogniser
    RUNNER_UP = 2
    PIECE = 4  # of a first guess, up to a mark, a conjunction or a wide gap
    JOINED = 8  # first guesses with a mark between them
    KNOWN = 16  # to the KB
    INVERTED = 32  # Surname, Given
    REPEATED = 64  # a name elsewhere in the document


class Name(NamedTuple):
    """A span that was given, or one that is proposed. Proposals may overlap."""

    start: int
    end: int
    odds: Odds
    opens_sentence: bool = False
    given: bool = False
    typed: bool = False  # the type was given, not guessed
    asked: bool = True  # False for a name that only serves as context for the given spans
    chance: float = 1.0  # the recogniser's probability that just this span is a name
    offers: int = 0  # of `Offer`
    titled: bool = False  # as in Mr. Lincoln
    leads: bool = True  # until a choice is made, the text is read as having this name and not its rivals
    setting: Odds = certain("")  # what the words around it alone say that it is

    @property
    def is_open(self) -> bool:
        """Whether it is yet to be chosen or dropped."""
        return self.asked and not self.given

    @property
    def presence(self) -> float:
        """How far it counts as evidence."""
        return 1.0 if self.leads else self.chance

    @property
    def type(self) -> str:
        best = max(self.odds)
        return TYPES[self.odds.index(best)] if best > 0.05 else "MISC"


@dataclass(frozen=True, eq=False)
class Reading:
    """A document with its names found. Offsets are into `clean.text`."""

    document: Document
    kb: KnowledgeBase
    lang: Language
    lexicon: Lexicon
    clean: CleanText
    names: list[Name]  # the given spans first and in their order, or else the proposals in the text's
