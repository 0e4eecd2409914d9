"""What the stages hand on, in their order. No stage changes what it was given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from denota.documents import Document
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import TYPES
from denota.languages import Language
from denota.models.scorers import Table
from denota.support.arrays import Array, group_max, group_ranks, owners, ranges, ratio
from denota.support.bags import Bags
from denota.text.lexicon import Lexicon
from denota.text.normalize import CleanText
from denota.text.terms import WINDOW, Terms, terms_for

_NEXT_TO = 3


Odds = tuple[float, ...]
"""The probability of each of `TYPES`. What is missing from 1 is the chance that this is no name."""


def certain(entity_type: str) -> Odds:
    return tuple(float(name == entity_type) for name in TYPES)


class Name(NamedTuple):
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


@dataclass(frozen=True)
class Reading:
    """A document with its names found. Offsets are into `clean.text`."""

    document: Document
    kb: KnowledgeBase
    lang: Language
    lexicon: Lexicon
    clean: CleanText
    names: list[Name]  # those asked for first, in their order


@dataclass(frozen=True, slots=True)
class Query:
    """The occurrences of one name that are taken to mean one thing."""

    text: str
    folded: str
    long_form: str | None = None  # a fuller name for it in the document
    acronym: str | None = None
    qualifier: str | None = None  # Texas, in "Paris, Texas"
    unit: str | None = None  # town, district or region, in "Lamar County" or "the state of Texas"
    names: Sequence[Name] = ()

    @property
    def key(self) -> str:
        return self.folded.replace(" ", "") or self.text


@dataclass(frozen=True)
class Passage:
    """A stretch of a document that is linked as a whole. Its bounded size keeps long documents linear."""

    kb: KnowledgeBase
    lang: Language
    lexicon: Lexicon
    text: str
    offset: int
    queries: list[Query]
    near: tuple[float, float] | None = None

    @property
    def terms(self) -> Terms:
        return terms_for(self.kb.stems, self.lang.code)

    @cached_property
    def odds(self) -> Array:
        """The probability of each type for each query, as a mean over its occurrences."""
        sums = np.zeros((len(self.queries), len(TYPES)))
        np.add.at(sums, self.occurrences[:, 0], [name.odds for query in self.queries for name in query.names])
        means: Array = sums / np.bincount(self.occurrences[:, 0])[:, None]
        return means

    @cached_property
    def occurrences(self) -> Array:
        """Rows of query, start and end, in characters of `text`."""
        return np.array(
            [
                (number, name.start - self.offset, name.end - self.offset)
                for number, query in enumerate(self.queries)
                for name in query.names
            ]
        )

    @cached_property
    def words(self) -> tuple[Array, Array]:
        """The passage's terms, and each occurrence's first and past-the-last word."""
        offsets, inverse = np.unique(self.occurrences[:, 1:].ravel(), return_inverse=True)
        terms, positions = self.terms.around(self.text, offsets.tolist())
        return terms, positions[inverse].reshape(-1, 2)

    @cached_property
    def term_counts(self) -> Bags:
        """Row 0 is the passage. Then, a row for each query: the words around it, its own, and those next to it."""
        terms, edges = self.words
        first, last, query, count = edges[:, 0], edges[:, 1], self.occurrences[:, 0], len(self.queries)
        before, after = np.minimum(first, WINDOW), np.minimum(len(terms) - last, WINDOW)
        just_before, just_after = np.minimum(before, _NEXT_TO), np.minimum(after, _NEXT_TO)
        starts = np.concatenate([[0], first - before, last, first, first - just_before, last])
        lengths = np.concatenate([[len(terms)], before, after, last - first, just_before, just_after])
        rows = np.concatenate([[0], *(1 + block * count + query for block in (0, 0, 1, 2, 2))])
        return Bags.counted(1 + 3 * count, rows[owners(lengths)], terms[ranges(starts, lengths)])

    @cached_property
    def term_weights(self) -> Bags:
        """`term_counts` by TF-IDF."""
        return self.kb.weights.tf_idf(self.term_counts)


class Lookup(IntEnum):
    """The look-ups that can find a candidate."""

    SPELLED = 0
    FOLDED = 1
    LONG_FORM = 2
    QUALIFIED = 3
    VARIANT = 4
    SHORTER = 5
    NGRAMS = 6
    SIMILAR_TEXT = 7


@dataclass(frozen=True, kw_only=True)
class Candidates:
    """A row for each pair of query and entity, ordered by query."""

    queries: int
    query: Array
    entity: Array
    facts: Array
    found: Array  # by Lookup, as are the next three
    links: Array
    kinds: Array
    external: Array
    total_links: Array  # of each query's look-ups, by Lookup
    total_external: Array
    belief: Array  # the provisional probability, for features that look at the other queries

    def __len__(self) -> int:
        return len(self.query)

    def where(self, kept: Array) -> "Candidates":
        by_row = ("query", "entity", "facts", "found", "links", "kinds", "external", "belief")
        return replace(self, **{name: getattr(self, name)[kept] for name in by_row})

    def believing(self, belief: Array) -> "Candidates":
        return replace(self, belief=belief)

    @cached_property
    def distinct(self) -> tuple[Array, Array]:
        """The entities, and each row's place among them."""
        return np.unique(self.entity, return_inverse=True)

    @cached_property
    def others(self) -> Array:
        """For each row, a mask of the queries other than its own."""
        mask: Array = self.query[:, None] != np.arange(self.queries)
        return mask

    def by_query(self, keys: Array, weights: Array) -> Bags:
        """A vector for each query, with one key from each of its rows."""
        return Bags(self.queries, self.query, keys.astype(np.uint32), weights).where(keys >= 0)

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


class Unknown(NamedTuple):
    """What clustering needs to know of a NIL, without its document."""

    written: str  # as a name key
    name: str  # the fullest form in its document, folded, without titles or a legal form
    type: str
    sure: bool  # of the type
    acronym: bool
    outside: str | None  # the outside entity that won
    context: list[int]  # the weightiest terms of its passage, less its own
