"""The entities that each query may mean."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import WHOLE_NAME, NameKind
from denota.models.scorers import Table
from denota.support.arrays import Array, group_ranks, ratio, run_starts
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


class Directness(IntEnum):
    """How a look-up led to a candidate."""

    NOT_AT_ALL = 0
    BY_A_PART = 1
    BY_LINKS = 2
    BY_ANOTHER_NAME = 3
    BY_ITS_OWN_NAME = 4


@dataclass(frozen=True, kw_only=True)
class Candidates:
    """A row for each pair of query and entity, ordered by query."""

    query: Array
    section: Array
    entity: Array
    facts: Array  # of `FACTS`
    ancestors: Array  # as the KB gives them
    # These have a column for each Lookup.
    found: Array
    kinds: Array
    links: Array
    total_links: Array  # to all that the look-up found
    external: Array  # links in an outside anchor dictionary
    total_external: Array
    draft_probability: Array  # for features that look at the other queries
    features: Table = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.query)

    @property
    def columns(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__ if name != "features"}

    def where(self, kept: Array) -> "Candidates":
        rows = kept.nonzero()[0]
        features = {name: values[rows] for name, values in self.features.items()}
        return Candidates(
            features=features, **{name: each.take(rows, axis=0) for name, each in self.columns.items()}
        )

    def only_for(
        self, chosen: Array, compute: Callable[["Candidates"], Table], names: Collection[str]
    ) -> dict[str, Array]:
        """Features that are computed among the chosen rows. They are NaN for the others, and where `compute` gives none."""
        table, rows = (
            dict(zip(names, np.full((len(names), len(self)), np.nan, np.float32), strict=True)),
            chosen.nonzero()[0],
        )
        computed = compute(replace(self, features={}).where(chosen)) if len(rows) else {}
        for name in table.keys() & computed.keys():
            table[name][rows] = computed[name]
        return table

    def with_features(self, features: Table) -> "Candidates":
        return replace(self, features={**self.features, **features})

    @cached_property
    def distinct(self) -> tuple[Array, Array]:
        """The entities, and each row's place among them."""
        return np.unique(self.entity, return_inverse=True)

    @cached_property
    def directness(self) -> Array:
        """By Lookup."""
        level = np.maximum(self.found, np.int8(Directness.BY_LINKS) * ((self.links | self.external) > 0))
        level[self.kinds & WHOLE_NAME > 0] = Directness.BY_ANOTHER_NAME
        level[self.kinds & int(NameKind.TITLE | NameKind.BASE) > 0] = Directness.BY_ITS_OWN_NAME
        return np.asarray(level, np.float32)

    def has_name(self, *lookups: Lookup) -> Array:
        """Whether one of these look-ups asked for a whole name of the entity."""
        return np.asarray(self.directness[:, lookups].max(axis=1) >= Directness.BY_ANOTHER_NAME.value)

    def bags(self, kb: KnowledgeBase, name: str, limit: int | None = None) -> Bags:
        """A vector for each row."""
        entities, row = self.distinct
        return kb.bags(name, entities, limit).take(row)

    @cached_property
    def _rivals(self) -> tuple[Array, Array]:
        """Each query's first row, and its number of rows."""
        starts = run_starts(self.query)
        return starts, np.diff(starts, append=len(self))

    def sum(self, values: Array) -> Array:
        """For each row, over its query's rows."""
        starts, sizes = self._rivals
        return np.asarray(np.add.reduceat(values, starts, dtype=np.float64).repeat(sizes))

    def best(self, values: Array) -> Array:
        starts, sizes = self._rivals
        return np.asarray(np.fmax.reduceat(values, starts).repeat(sizes))

    def share(self, values: Array) -> Array:
        return ratio(values, self.sum(np.where(np.isnan(values), 0, values)))

    def gap(self, values: Array) -> Array:
        """How far each row is behind the best of its query."""
        return np.asarray(values - self.best(values))

    def rank(self, values: Array) -> Array:
        return np.where(np.isnan(values), np.nan, group_ranks(self.query, values))
