"""Stretches that are linked at once, and what every stage asks of their text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import TYPES, Listed
from denota.pipeline.shapes.names import Name, Odds
from denota.pipeline.shapes.queries import Query, Stretch
from denota.support.arrays import Array, group_max, owners, ranges, turns
from denota.support.bags import Bags
from denota.text.languages import Language
from denota.text.lexicon import Lexicon
from denota.text.normalize import name_key
from denota.text.terms import WINDOW, Terms, terms_for

_NEXT_TO = 3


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
        place = turns(stretch)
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
