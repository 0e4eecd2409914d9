"""What the KB has under the keys that a batch asks for."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from denota.kb.schema import (
    ENTITY,
    EXTERNAL,
    FULL_NAME,
    KINDS,
    LINKS,
    WHOLE_NAME,
    Listed,
    Origin,
    is_entry,
    origins,
)
from denota.kb.search import lies_in_own
from denota.pipeline.tables import Batch, Lookup
from denota.support.arrays import Array, queue_places
from denota.support.columns import Columns

FEW = 3


@dataclass(frozen=True)
class Found(Columns):
    """The postings of several look-ups, end to end."""

    query: Array
    lookup: Array
    postings: Array
    facts: Array

    @classmethod
    def of(cls, batch: Batch, by_query: Listed, lookup: Lookup) -> "Found":
        lookups = np.full(len(by_query.name), lookup.value)
        return cls(by_query.name, lookups, by_query.postings, batch.kb.facts(by_query.entities))

    @property
    def cell(self) -> Array:
        """Numbers each pair of query and look-up."""
        return np.asarray(self.query * len(Lookup) + self.lookup)

    @property
    def is_known_as(self) -> Array:
        """By links or as a whole name, and not by a name that its own only implies."""
        postings = self.postings
        return np.asarray((postings[:, LINKS] | postings[:, EXTERNAL] | postings[:, KINDS] & WHOLE_NAME) > 0)

    def in_stated_region(self, batch: Batch, asked: Array) -> Array:
        """Of the rows that are `asked` about."""
        inside, (regions, region) = np.zeros(len(self), bool), batch.regions
        if len(rows := (asked & (region[self.query] >= 0)).nonzero()[0]):
            ancestors = batch.kb.ancestors(self.postings[rows, ENTITY])
            inside[rows] = lies_in_own(batch.kb, ancestors, regions, region[self.query[rows]])
        return inside


class Kept(IntEnum):
    """Which of a key's postings are."""

    ALL = 0
    KNOWN_AS = 1
    FEW = 2  # the best known, those in the stated region, and a list's entries that have the name in full
    FEW_FULL_NAMES = 3


class Ask(NamedTuple):
    query: int
    lookup: Lookup
    key: str
    kept: Kept = Kept.ALL


def look_up(batch: Batch, other_forms: Iterable[Ask]) -> Found:
    """Each name as it is spelt, by its key, and in those other forms."""
    spelled = Found.of(batch, batch.kb.spelled_each(batch.queries.text.tolist()), Lookup.SPELLED)
    return Found.joined(
        [spelled, Found.of(batch, batch.named, Lookup.FOLDED), _answered(batch, list(other_forms))]
    )


def _answered(batch: Batch, asks: list[Ask]) -> Found:
    queries, lookups, keys, kepts = zip(*asks, strict=True) if asks else ((),) * 4
    listed = batch.kb.named_each(keys)
    query, lookup, kept = (np.fromiter(each, np.int64)[listed.name] for each in (queries, lookups, kepts))
    found = Found(query, lookup, listed.postings, batch.kb.facts(listed.entities))
    is_known, is_listed, is_few = found.is_known_as, is_entry(found.facts), kept == Kept.FEW.value
    is_best = queue_places(listed.name * len(Origin) + origins(found.facts)) < FEW
    stays = (kept == Kept.ALL.value) | ((kept == Kept.KNOWN_AS.value) & (is_known | is_listed))
    stays |= (is_few & (is_best | (is_listed & is_known))) | found.in_stated_region(batch, is_few)
    full_names = ((kept == Kept.FEW_FULL_NAMES.value) & (found.postings[:, KINDS] & FULL_NAME > 0)).nonzero()[
        0
    ]
    stays[full_names] = queue_places(listed.name[full_names]) < FEW
    return found.where(stays)
