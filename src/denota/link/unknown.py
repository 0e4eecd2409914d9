"""What clustering needs to know of a NIL, without its document."""

from typing import NamedTuple

from denota.kb.schema import TYPES
from denota.link.pipeline import Outcome

_LIKELY_OUTSIDE = 0.5


class Unknown(NamedTuple):
    written: str
    name: str  # the fullest form in its document
    type: str
    outside: str | None  # the outside entity that won


def describe_unknown(outcome: Outcome, number: int) -> Unknown:
    passage, row = outcome.passage, outcome.verdicts.winner[number]
    query, candidates = passage.queries[number], outcome.shortlist.candidates
    won = row >= 0 and candidates.facts["outside"][row] and outcome.verdicts.right[number] > _LIKELY_OUTSIDE
    outside = passage.kb.id(int(candidates.entity[row])) if won else None
    return Unknown(query.text, query.long_form or query.text, TYPES[passage.odds[number].argmax()], outside)
