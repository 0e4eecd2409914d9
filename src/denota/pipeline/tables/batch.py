"""The tables of the sections that are linked at once, and what several stages work out from them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, repeat
from typing import NamedTuple, TypeVar, cast

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import Listed
from denota.pipeline.tables.spans import Queries, Sections, Spans
from denota.pipeline.tables.tokens import Tokens
from denota.pipeline.tables.words import Trait
from denota.support.arrays import Array, group_max, group_sums, owners, queue_places, ranges
from denota.support.bags import Bags
from denota.support.columns import column, distinct
from denota.text.dates import document_year, years_in
from denota.text.languages import Language
from denota.text.normalize import name_key
from denota.text.terms import WINDOW, Terms, terms_for

T = TypeVar("T")
_NEXT_TO = 3
# A list may have thousands of entries for one name.
_MOST_POSTINGS = 60_000


class SectionTerms(NamedTuple):
    terms: Array  # of the words of all the sections
    words: Array  # each one's row in `Tokens.words`
    bounds: Array  # each section's first word, and then the end
    first: Array  # each span's first word
    end: Array  # and the one after its last


@dataclass(frozen=True)
class Batch:
    """An array operation costs more to start than to do, so each serves many sections."""

    kb: KnowledgeBase
    tokens: Tokens
    spans: Spans
    queries: Queries  # in the order of their sections
    sections: Sections

    def pieces(self, most_queries: int) -> Iterator["Batch"]:
        """Of whole sections, with at most so many queries unless they are those of one."""
        if len(self.sections) == 1 or (
            0 < len(self.queries) <= most_queries and len(self.named.name) <= _MOST_POSTINGS
        ):
            yield self
        elif len(self.sections):
            half = len(self.sections) // 2
            yield from self._part(0, half).pieces(most_queries)
            yield from self._part(half, len(self.sections)).pieces(most_queries)

    def _part(self, first: int, end: int) -> "Batch":
        rows = np.arange(*self.queries.section.searchsorted([first, end]))
        spans, queries = (
            self.spans.where(np.arange(*self.span_section.searchsorted([first, end]))),
            self.queries.where(rows),
        )
        return replace(
            self,
            spans=replace(spans, query=spans.query - rows[0]),
            queries=replace(queries, section=queries.section - first),
            sections=self.sections.where(np.arange(first, end)),
        )

    def once(self, work: Callable[["Batch"], T]) -> T:
        """What `work` makes of this batch, however many stages ask."""
        if work not in self._done:
            self._done[work] = work(self)
        return cast(T, self._done[work])

    @cached_property
    def _done(self) -> dict[object, object]:
        return {}

    @property
    def lang(self) -> Language:
        return self.tokens.lang

    @property
    def terms(self) -> Terms:
        return terms_for(self.kb.stems, self.lang.code)

    def text(self, section: int = 0) -> str:
        first, last = self.sections.first[section], self.sections.last[section]
        return self.tokens.texts.joined[self.tokens.start[first] : self.tokens.end[last]]

    def year(self, section: int) -> int | None:
        """Of its document's date."""
        return document_year(self.tokens.texts.documents[self.sections.document[section]].extra)

    def years(self, section: int) -> list[int]:
        """The document's own first, and then those that the text names."""
        return [*filter(None, [self.year(section)]), *years_in(self.text(section))]

    @cached_property
    def span_section(self) -> Array:
        return np.asarray(self.queries.section[self.spans.query])

    @cached_property
    def first_spans(self) -> Array:
        """Of each query."""
        return np.unique(self.spans.query, return_index=True)[1]

    @cached_property
    def named(self) -> Listed:
        """What the KB has by each query's key."""
        return self.kb.named_each(self.queries.key.tolist())

    def total(self, of_spans: Array) -> Array:
        """For each query, over its spans."""
        return np.bincount(self.spans.query, of_spans, len(self.queries))

    def mean(self, of_spans: Array) -> Array:
        """Of the rows of a matrix, for each query. Its spans count by their presence."""
        weights = self.spans.presence + 0.01
        sums = group_sums(self.spans.query, of_spans * weights[:, None], len(self.queries))
        return np.asarray(sums / self.total(weights)[:, None])

    def any_in_section(self, section: Array, holds: Array) -> Array:
        """For each row, with its section, whether something holds for any row of that."""
        return np.asarray(np.bincount(section, holds, len(self.sections))[section] > 0)

    @cached_property
    def type_probabilities(self) -> Array:
        return self.mean(self.spans.type_probabilities)

    @cached_property
    def context_probabilities(self) -> Array:
        return self.mean(self.spans.context_probabilities)

    @cached_property
    def presence(self) -> Array:
        """How far each query counts as evidence."""
        return group_max(self.spans.query, self.spans.presence, len(self.queries))

    @cached_property
    def place(self) -> Array:
        """Of each query in its section."""
        return queue_places(self.queries.section)

    @cached_property
    def voices(self) -> Array:
        """For each query, how far it hears the query at each place. It hears neither itself nor a rival span."""
        section, query = self.queries.section, self.spans.query
        by_section = np.zeros((len(self.sections), self.place.max() + 1))
        by_section[section, self.place] = self.presence
        voices: Array = by_section[section]
        voices[np.arange(len(section)), self.place] = 0
        one, other = self.spans.overlaps
        are_rivals = self.any_in_section(self.span_section, self.spans.is_open)[one]
        are_rivals &= self.span_section[one] == self.span_section[other]
        voices[query[one[are_rivals]], self.place[query[other[are_rivals]]]] = 0
        return voices

    def heard(self, queries: Array, others: Array) -> Array:
        """Each is in the section of its other."""
        return np.asarray(self.voices.take(queries * self.voices.shape[1] + self.place[others]))

    @cached_property
    def regions(self) -> tuple[list[str], Array]:
        """Those that are stated for a query, here or elsewhere, and the number of each query's, or -1."""
        stated = np.where(self.queries.region != "", self.queries.region, self.queries.region_elsewhere)
        has_one = stated != ""
        return stated[has_one].tolist(), np.where(has_one, has_one.cumsum() - 1, -1)

    @cached_property
    def qualifiers(self) -> tuple[Array, Array]:
        """For each query, a number for the region that it has, and for the one that it is in its section, or -1."""
        section, stated = self.queries.section.tolist(), (self.queries.region != "").nonzero()[0].tolist()
        regions, number = distinct([(section[row], name_key(self.queries.region[row])) for row in stated])
        has, numbers = np.full(len(section), -1), dict(zip(regions, count()))
        has[stated] = number
        return has, np.fromiter(
            map(numbers.get, zip(section, self.queries.key, strict=True), repeat(-1)), np.intp
        )

    @cached_property
    def section_terms(self) -> SectionTerms:
        sizes = self.sections.last + 1 - self.sections.first
        tokens = ranges(self.sections.first, sizes)
        is_word = self.tokens.are(Trait.WORD)[tokens]
        words = self.tokens.word[tokens[is_word]]
        used = np.bincount(words, minlength=len(self.tokens.words)).nonzero()[0]
        terms = np.zeros(len(self.tokens.words), np.uint32)
        terms[used] = column(self.terms.__getitem__, self.tokens.words.text[used], np.uint32)
        before, starts = np.append(0, is_word.cumsum()), np.append(0, sizes.cumsum())
        shift = (starts[:-1] - self.sections.first)[self.span_section]
        edges = before[self.spans.first + shift], before[self.spans.last + 1 + shift]
        return SectionTerms(terms[words], words, before[starts], *edges)

    @cached_property
    def term_counts(self) -> Bags:
        """A row for each section. Then, a row for each query: the words around it, its own, and those next to it."""
        terms, _, bounds, first, end = self.section_terms
        before = np.minimum(first - bounds[self.span_section], WINDOW)
        after = np.minimum(bounds[self.span_section + 1] - end, WINDOW)
        just_before, just_after = np.minimum(before, _NEXT_TO), np.minimum(after, _NEXT_TO)
        starts = np.concatenate([bounds[:-1], first - before, end, first, first - just_before, end])
        lengths = np.concatenate([np.diff(bounds), before, after, end - first, just_before, just_after])
        around, own, adjacent = self.term_rows(self.spans.query)
        rows = np.concatenate([np.arange(len(self.sections)), around, around, own, adjacent, adjacent])
        size = len(self.sections) + 3 * len(self.queries)
        return Bags.counted(size, rows[owners(lengths)], terms[ranges(starts, lengths)])

    def term_rows(self, query: Array) -> list[Array]:
        """Those three rows of `term_counts`."""
        return [len(self.sections) + block * len(self.queries) + query for block in range(3)]

    @cached_property
    def term_weights(self) -> Bags:
        """`term_counts` by TF-IDF."""
        return self.kb.weights.tf_idf(self.term_counts)
