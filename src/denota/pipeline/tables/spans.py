"""The spans that were given or are proposed as names, and the queries that they share."""

from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property

import numpy as np

from denota.kb.schema import OTHER
from denota.support.arrays import Array, owners, ranges
from denota.support.columns import Columns

_LEAST_TYPE_PROBABILITY = 0.05


class Offer(IntFlag):
    """Why a span is proposed as a name."""

    FIRST_GUESS = 1  # of the recogniser
    RUNNER_UP = 2
    PIECE = 4  # of a first guess, up to a mark, a conjunction or a wide gap
    JOINED = 8  # a first guess with the next, or with its ending
    KNOWN = 16  # to the KB
    INVERTED = 32  # Surname, Given
    REPEATED = 64  # a name elsewhere in the document


@dataclass(frozen=True)
class Spans(Columns):
    """In the order of the text. Proposals may overlap."""

    first: Array  # token
    last: Array
    start: Array  # character
    end: Array
    probability: Array  # the recogniser's, that just this span is a name
    type_probabilities: Array  # of each of `TYPES`. What they lack of 1 is the probability that it is no name
    context_probabilities: Array  # the same, by the words around it alone
    offers: Array  # of `Offer`
    leads: Array  # until a choice is made, the text is read as having this span and not its rivals
    has_honorific: Array  # as in Mr. Lincoln
    given: Array  # its place among the spans that the user or another recogniser gave, or -1
    is_typed: Array  # its type was given, not guessed
    is_asked: Array  # False for one that only serves as context for the given spans
    query: Array

    @property
    def is_open(self) -> Array:
        """Whether it is yet to be chosen or dropped."""
        return np.asarray(self.is_asked & (self.given < 0))

    @property
    def presence(self) -> Array:
        """How far it counts as evidence."""
        return np.where(self.leads, 1.0, self.probability)

    @cached_property
    def type(self) -> Array:
        """The likeliest, by its place in `TYPES`."""
        is_told = self.type_probabilities.max(axis=1, initial=0) > _LEAST_TYPE_PROBABILITY
        return np.where(is_told, self.type_probabilities.argmax(axis=1), OTHER)

    @cached_property
    def overlaps(self) -> tuple[Array, Array]:
        return overlapping(self.start, self.end)

    def in_order(self) -> "Spans":
        return self.where(np.lexsort((self.end, self.start)))


def overlapping(starts: Array, ends: Array) -> tuple[Array, Array]:
    """The pairs of spans that overlap, each in both orders. Their starts ascend, and their ends are excluded."""
    following = np.arange(1, len(starts) + 1)
    counts = np.maximum(starts.searchsorted(ends) - following, 0)
    earlier, later = owners(counts), ranges(following, counts)
    return np.concatenate([earlier, later]), np.concatenate([later, earlier])


@dataclass(frozen=True)
class Queries(Columns):
    """A row for the spans of one name that are taken to mean one thing. A string is empty where there is none."""

    section: Array
    text: Array
    folded: Array
    key: Array
    is_person: Array  # by its first span
    gender: Array  # by its title
    unit: Array  # the `Level` that the text says, as in "Lamar County", or 0. A street is a feature
    long_form: Array  # a fuller name for it in the document
    acronym: Array  # that the document defines for it
    region: Array  # stated right after it: Texas, in "Paris, Texas"
    region_in_list: (
        Array  # places that a comma or a conjunction joins to that pair: 1 before it, 2 after it, 3 both
    )
    region_elsewhere: Array  # stated for another mention of the name

    @cached_property
    def read_as(self) -> list[str | None]:
        """The type of each, as far as parsing its name needs one: only a person loses a title."""
        return ["PER" if each else None for each in self.is_person.tolist()]


@dataclass(frozen=True)
class Sections(Columns):
    """A short document, or a part of a long one. Its names are evidence for each other, and for no others."""

    document: Array
    first: Array  # token, with a margin of text before its first span
    last: Array
    near: Array  # the latitude and longitude that its document comes from, or NaN
