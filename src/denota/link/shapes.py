"""What the stages hand on, in their order. No stage changes what it was given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, IntFlag
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np

from denota.documents import Document
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import TYPES, WHOLE_NAME, Listed, NameKind
from denota.languages import Language
from denota.models.scorers import Table
from denota.support.arrays import Array, group_max, group_ranks, owners, ranges, ratio
from denota.support.bags import Bags
from denota.text.dates import years_in
from denota.text.lexicon import Lexicon
from denota.text.normalize import CleanText, name_key
from denota.text.terms import WINDOW, Terms, terms_for

_NEXT_TO = 3


Odds = tuple[float, ...]
"""The probability of each of `TYPES`. What is missing from 1 is the chance that this is no name."""


Point = tuple[float, float]
"""A latitude and a longitude."""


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


class Joint(IntEnum):
    """What stands between a name and its region."""

    COMMA = 1
    MARK = 2  # a bracket, a slash or a dash
    WORDS = 3


class Region(NamedTuple):
    """As the text states it right after a name."""

    name: str
    joint: Joint
    in_list: int  # places that a comma or a conjunction joins to the pair: before it, after it, or both


@dataclass(frozen=True, slots=True)
class Query:
    """The occurrences of one name that are taken to mean one thing."""

    text: str
    folded: str
    long_form: str | None = None  # a fuller name for it in the document
    acronym: str | None = None
    region: Region | None = None
    unit: str | None = None  # town, district or region, in "Lamar County" or "the state of Texas"
    names: Sequence[Name] = ()
    region_elsewhere: str | None = None  # stated for another mention of the name
    region_came_first: bool = False  # that other mention is an earlier one

    @property
    def qualifier(self) -> str | None:
        """Texas, in "Paris, Texas"."""
        return self.region.name if self.region else None

    @property
    def key(self) -> str:
        return self.folded.replace(" ", "") or self.text


@dataclass(frozen=True)
class Stretch:
    """A short document, or a part of a long one. Its bounded size keeps long documents linear."""

    reading: Reading
    text: str
    offset: int
    queries: list[Query]
    near: Point | None = None
    year: int | None = None  # of the document's date

    @cached_property
    def years(self) -> list[int]:
        """The document's own first, and then those that the text names."""
        return [*filter(None, [self.year]), *years_in(self.text)]

    @cached_property
    def names(self) -> list[Name]:
        return [name for query in self.queries for name in query.names]

    def edges(self, name: Name) -> tuple[int, int]:
        """In `text`."""
        return name.start - self.offset, name.end - self.offset


class Company(NamedTuple):
    """How far the queries of each stretch count as evidence for each other."""

    stretch_of: Array
    place: Array  # of each query in its stretch
    voices: Array  # a row for each query, and a column for each place

    def heard(self, queries: Array, others: Array) -> Array:
        """Each is in the stretch of its other."""
        return np.asarray(self.voices.take(queries * self.voices.shape[1] + self.place[others]))


@dataclass(frozen=True)
class Passage:
    """Stretches of one language that are linked at once, with their queries numbered through.

    That shares the fixed cost of each array operation among short documents. None is evidence for another.
    """

    stretches: Sequence[Stretch]

    @property
    def kb(self) -> KnowledgeBase:
        return self.stretches[0].reading.kb

    @property
    def lang(self) -> Language:
        return self.stretches[0].reading.lang

    @property
    def lexicon(self) -> Lexicon:
        return self.stretches[0].reading.lexicon

    @property
    def only(self) -> Stretch:
        """For what reads one document at a time: explanations, a user's ranker and the presets' own features."""
        (stretch,) = self.stretches
        return stretch

    @property
    def text(self) -> str:
        return self.only.text

    @property
    def terms(self) -> Terms:
        return terms_for(self.kb.stems, self.lang.code)

    @cached_property
    def queries(self) -> list[Query]:
        return [query for stretch in self.stretches for query in stretch.queries]

    @cached_property
    def stretch_of(self) -> Array:
        """For each query, its number."""
        return owners(np.array([len(stretch.queries) for stretch in self.stretches]))

    @cached_property
    def named(self) -> Listed:
        """What the KB has by each query's key."""
        return self.kb.named_each([query.key for query in self.queries])

    def any_beside(self, query: Array, holds: Array) -> Array:
        """For each row, with its query, whether something holds for any row of its stretch."""
        stretch = self.stretch_of[query]
        return np.asarray(np.bincount(stretch, holds, len(self.stretches))[stretch] > 0)

    @cached_property
    def odds(self) -> Array:
        """The probability of each type for each query, as a mean over its occurrences."""
        return self._by_query([name.odds for name in self.names])

    @cached_property
    def surroundings(self) -> Array:
        """The same by the words around it alone."""
        return self._by_query([name.setting for name in self.names])

    def _by_query(self, odds: list[Odds]) -> Array:
        weights = np.array([name.presence for name in self.names]) + 0.01
        sums = np.zeros((len(self.queries), len(TYPES)))
        np.add.at(sums, self.occurrences[:, 0], weights[:, None] * odds)
        means: Array = sums / np.bincount(self.occurrences[:, 0], weights)[:, None]
        return means

    @cached_property
    def names(self) -> list[Name]:
        """In the order of `occurrences`."""
        return [name for stretch in self.stretches for name in stretch.names]

    @cached_property
    def overlaps(self) -> tuple[Array, Array]:
        """The pairs of occurrences that share a character, each in both orders."""
        order = self.occurrences[:, 1].argsort(kind="stable")
        starts, ends = self.occurrences[order, 1:].T
        following = np.arange(1, len(order) + 1)
        counts = np.maximum(starts.searchsorted(ends) - following, 0)
        earlier, later = order[owners(counts)], order[ranges(following, counts)]
        return np.concatenate([earlier, later]), np.concatenate([later, earlier])

    @cached_property
    def company(self) -> Company:
        """Rival spans say nothing of each other, nor a query of itself."""
        query, presence = self.occurrences[:, 0], np.array([name.presence for name in self.names])
        stretch, numbers = self.stretch_of, np.arange(len(self.queries))
        place = numbers - stretch.searchsorted(stretch)
        by_stretch = np.zeros((len(self.stretches), place.max() + 1))
        by_stretch[stretch, place] = group_max(query, presence, len(numbers))
        voices = by_stretch[stretch]
        voices[numbers, place] = 0
        one, other = self.overlaps
        are_rivals = self.any_beside(query, np.array([name.is_open for name in self.names]))[one]
        voices[query[one[are_rivals]], place[query[other[are_rivals]]]] = 0
        return Company(stretch, place, voices)

    @cached_property
    def regions(self) -> tuple[list[str], Array]:
        """Those that are stated for a query, here or elsewhere, and the number of each query's, or -1."""
        stated = [query.qualifier or query.region_elsewhere for query in self.queries]
        has_one = np.array(list(map(bool, stated)))
        return list(filter(None, stated)), np.where(has_one, has_one.cumsum() - 1, -1)

    @cached_property
    def qualifiers(self) -> tuple[Array, Array]:
        """For each query, a number for the qualifier that it has, and for the one that it is in its stretch, or -1."""
        numbers: dict[tuple[int, str], int] = {}
        placed = list(zip(self.stretch_of.tolist(), self.queries, strict=True))
        has = [
            numbers.setdefault((stretch, name_key(query.region.name)), len(numbers)) if query.region else -1
            for stretch, query in placed
        ]
        return np.array(has), np.array([numbers.get((stretch, query.key), -1) for stretch, query in placed])

    @cached_property
    def _text_starts(self) -> list[int]:
        return [0, *accumulate(len(stretch.text) + 1 for stretch in self.stretches)]

    @cached_property
    def occurrences(self) -> Array:
        """Rows of query, start and end, in characters of the stretches' texts with one between each two."""
        shifts = (start - each.offset for each, start in zip(self.stretches, self._text_starts, strict=False))
        shifted = (
            (query, shift)
            for each, shift in zip(self.stretches, shifts, strict=True)
            for query in each.queries
        )
        return np.array(
            [
                (number, name.start + shift, name.end + shift)
                for number, (query, shift) in enumerate(shifted)
                for name in query.names
            ]
        )

    @cached_property
    def words(self) -> "Words":
        marks = np.append(self.occurrences[:, 1:].ravel(), self._text_starts)
        offsets, inverse = np.unique(marks, return_inverse=True)
        text = "\n".join(stretch.text for stretch in self.stretches)
        terms, positions = self.terms.around(text, offsets.tolist())
        edges, bounds = np.split(positions[inverse], [2 * len(self.names)])
        return Words(terms, edges.reshape(-1, 2), bounds)

    @cached_property
    def term_counts(self) -> Bags:
        """A row for each stretch. Then, a row for each query: the words around it, its own, and those next to it."""
        terms, edges, bounds = self.words
        first, last, query = edges[:, 0], edges[:, 1], self.occurrences[:, 0]
        stretch, count = self.stretch_of[query], len(self.stretches)
        before, after = (
            np.minimum(first - bounds[stretch], WINDOW),
            np.minimum(bounds[stretch + 1] - last, WINDOW),
        )
        just_before, just_after = np.minimum(before, _NEXT_TO), np.minimum(after, _NEXT_TO)
        starts = np.concatenate([bounds[:-1], first - before, last, first, first - just_before, last])
        lengths = np.concatenate([np.diff(bounds), before, after, last - first, just_before, just_after])
        around, own, adjacent = self.term_rows(query)
        rows = np.concatenate([np.arange(count), around, around, own, adjacent, adjacent])
        return Bags.counted(
            count + 3 * len(self.queries), rows[owners(lengths)], terms[ranges(starts, lengths)]
        )

    def term_rows(self, query: Array) -> list[Array]:
        """Those three rows of `term_counts`."""
        return [len(self.stretches) + block * len(self.queries) + query for block in range(3)]

    @cached_property
    def term_weights(self) -> Bags:
        """`term_counts` by TF-IDF."""
        return self.kb.weights.tf_idf(self.term_counts)


class Words(NamedTuple):
    terms: Array  # of all the stretches
    edges: Array  # each occurrence's first and past-the-last word
    bounds: Array  # each stretch's first word, and then the end


class Lookup(IntEnum):
    """The look-ups that can find a candidate."""

    SPELLED = 0
    FOLDED = 1
    LONG_FORM = 2
    QUALIFIED = 3
    VARIANT = 4
    SHORTER = 5
    QUALIFIED_ELSEWHERE = 6
    NGRAMS = 7
    SIMILAR_TEXT = 8


@dataclass(frozen=True, kw_only=True)
class Candidates:
    """A row for each pair of query and entity, ordered by query."""

    company: Company  # the passage's
    query: Array
    entity: Array
    facts: Array
    ancestors: Array  # as the KB gives them
    found: Array  # by Lookup, as are the next three
    links: Array
    kinds: Array
    external: Array
    total_links: Array  # of each query's look-ups, by Lookup
    total_external: Array
    belief: Array  # the provisional probability, for features that look at the other queries

    def __len__(self) -> int:
        return len(self.query)

    @property
    def queries(self) -> int:
        return len(self.company.place)

    def where(self, kept: Array) -> "Candidates":
        by_row = ("query", "entity", "facts", "ancestors", "found", "links", "kinds", "external", "belief")
        return replace(self, **{name: getattr(self, name).compress(kept, axis=0) for name in by_row})

    def believing(self, belief: Array) -> "Candidates":
        return replace(self, belief=belief)

    @cached_property
    def distinct(self) -> tuple[Array, Array]:
        """The entities, and each row's place among them."""
        return np.unique(self.entity, return_inverse=True)

    @cached_property
    def directness(self) -> Array:
        """By Lookup: 0 not found, 1 by a part, 2 by links alone, 3 by another name, 4 by its own name."""
        level = np.maximum(self.found, 2 * ((self.links > 0) | (self.external > 0)))
        level = np.where(self.kinds & WHOLE_NAME, 3, level)
        return np.where(self.kinds & int(NameKind.TITLE | NameKind.BASE), 4, level).astype(np.float64)

    @cached_property
    def stretch(self) -> Array:
        return np.asarray(self.company.stretch_of[self.query])

    def bags(self, kb: KnowledgeBase, name: str, limit: int | None = None) -> Bags:
        """A vector for each row."""
        entities, row = self.distinct
        return kb.bags(name, entities, limit).take(row)

    def sum(self, values: Array) -> Array:
        """For each row, the sum over its query's rows."""
        return np.bincount(self.query, values, self.queries)[self.query]

    def share(self, values: Array) -> Array:
        return ratio(values, self.sum(np.where(np.isnan(values), 0, values)))

    def gap(self, values: Array) -> Array:
        """How far each row is behind the best of its query."""
        gaps: Array = values - group_max(self.query, values, self.queries)[self.query]
        return gaps

    def rank(self, values: Array) -> Array:
        return np.where(np.isnan(values), np.nan, group_ranks(self.query, values))


@dataclass(frozen=True)
class Shortlist:
    candidates: Candidates
    table: Table  # a row for each of them


class Ranker(Protocol):
    def rank(self, passage: Passage, shortlist: Shortlist) -> Array:
        """A score for each candidate. The highest of a query wins, and its lead counts as log odds."""


@dataclass(frozen=True)
class Verdicts:
    """For each query. `winner` is a row of the shortlist, or -1 where there is no candidate."""

    winner: Array
    linked: Array
    right: Array  # the probability that the winner is the right entity
    nil: Array  # the probability that the KB has no answer


@dataclass(frozen=True)
class Outcome:
    passage: Passage
    retrieved: Candidates  # before any was pruned
    shortlist: Shortlist
    scores: Array
    validation: Table  # a row for each query
    verdicts: Verdicts
    # Each stretch's names to answer, with the probability that the span is right.
    chosen: list[dict[Name, float]]


class Wording(NamedTuple):
    """What the lexicon knows of a name's words."""

    first_lists: int  # the lists of names that hold its first word
    last_lists: int
    least_capitals: int  # of any word, in the lexicon's steps
    most_capitals: int
    fame: int  # of several words as a whole: 1 if Wikipedia has the name, and 2 if it is well linked there


class Unknown(NamedTuple):
    """What clustering needs to know of a NIL, without its document."""

    written: str  # as a name key
    name: str  # the fullest form in its document, folded, without titles or a legal form
    type: str
    sure: bool  # of the type
    acronym: bool
    outside: str | None  # the outside entity that won
    context: Sequence[int]  # the weightiest terms of its passage, less its own
    company: Sequence[int] = ()  # the last words of the passage's other names, hashed
    wording: Sequence[int] = (0, 0, 0, 0, 0)  # how common its words are, in the order of `Wording`
