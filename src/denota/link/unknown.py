"""Describe a NIL for clustering."""

import numpy as np

from denota.kb.schema import TYPES
from denota.link.shapes import Outcome, Passage, Unknown
from denota.link.variants import core_words

CONTEXT_TERMS = 64
_LIKELY_OUTSIDE = 0.5
_SURE_TYPE = 0.9


def describe_unknown(outcome: Outcome, number: int, terms: list[int]) -> Unknown:
    passage, row = outcome.passage, outcome.verdicts.winner[number]
    query, candidates, odds = passage.queries[number], outcome.shortlist.candidates, passage.odds[number]
    won = row >= 0 and candidates.facts["outside"][row] and outcome.verdicts.right[number] > _LIKELY_OUTSIDE
    fullest = query.long_form or query.text
    words = core_words(fullest, passage.lang)
    own = {passage.terms[word] for word in words}
    return Unknown(
        query.key,
        " ".join(words) or fullest,
        TYPES[odds.argmax()],
        bool(odds.max() > _SURE_TYPE),
        fullest.isupper() and " " not in fullest,
        passage.kb.id(int(candidates.entity[row])) if won else None,
        [] if won else [term for term in terms if term not in own],
    )


def weightiest_terms(passage: Passage) -> list[int]:
    weights = passage.term_weights
    whole = weights.where(np.s_[: weights.rows.searchsorted(1)])
    return list(whole.top(CONTEXT_TERMS).keys.tolist())
