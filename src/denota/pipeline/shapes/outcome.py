"""What ranking, validation and the choice of spans make of a passage."""

from dataclasses import dataclass
from typing import Protocol

from denota.models.scorers import Table
from denota.pipeline.shapes.candidates import Candidates
from denota.pipeline.shapes.names import Name
from denota.pipeline.shapes.passage import Passage
from denota.support.arrays import Array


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
