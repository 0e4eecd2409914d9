"""The entities that each query may mean."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import WHOLE_NAME, NameKind
from denota.pipeline.shapes.passage import Company
from denota.support.arrays import Array, group_max, group_ranks, ratio
from denota.support.bags import Bags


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
