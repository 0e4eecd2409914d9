"""Describe a NIL for clustering."""

from collections import Counter
from functools import cached_property
from itertools import filterfalse

import numpy as np

from denota.kb.schema import TYPES
from denota.names.parse import parse
from denota.names.tables import tables
from denota.pipeline.shapes import Outcome, Stretch, Unknown, Wording
from denota.text.lexicon import CAPITAL_STEPS, Lexicon
from denota.text.normalize import fold
from denota.text.terms import text_hash

CONTEXT_TERMS, COMPANY_NAMES = 64, 32
_LIKELY_OUTSIDE = 0.5
_SURE_TYPE = 0.9
_UNSEEN = len(CAPITAL_STEPS) + 2  # A word that the lexicon lacks is more surely a name than any that it has.


class Describer:
    """Of one passage's NILs."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome, self._passage = outcome, outcome.passage

    def unknown(self, number: int) -> Unknown:
        passage, verdicts, candidates = (
            self._passage,
            self._outcome.verdicts,
            self._outcome.shortlist.candidates,
        )
        query, row, odds = passage.queries[number], verdicts.winner[number], passage.odds[number].tolist()
        won = row >= 0 and candidates.facts["outside"][row] and verdicts.right[number] > _LIKELY_OUTSIDE
        fullest, stretch = query.long_form or query.text, passage.stretch_of[number]
        kind = TYPES[odds.index(max(odds))]
        name = parse(fullest, kind, passage.lang)
        words = [part.word for part in name.bare]
        own, own_marks = {passage.terms[word] for word in words}, set(map(text_hash, words))
        return Unknown(
            query.key,
            " ".join(words) or fullest,
            kind,
            max(odds) > _SURE_TYPE,
            fullest.isupper() and " " not in fullest,
            passage.kb.id(int(candidates.entity[row])) if won else None,
            [*filterfalse(own.__contains__, self._terms[stretch])],
            [*filterfalse(own_marks.__contains__, self._company[stretch])],
            wording(fullest, words, passage.lexicon),
            query.gender or name.gender,
        )

    @cached_property
    def _terms(self) -> list[list[int]]:
        weights, count = self._passage.term_weights, len(self._passage.stretches)
        top = weights.where(np.s_[: weights.rows.searchsorted(count)]).top(CONTEXT_TERMS)
        return [each.tolist() for each in np.split(top.keys, top.rows.searchsorted(np.arange(1, count)))]

    @cached_property
    def _company(self) -> list[list[int]]:
        return list(map(_company_in, self._passage.stretches))


def _company_in(stretch: Stretch) -> list[int]:
    counts = Counter(
        query.folded.rpartition(" ")[2] for query in stretch.queries for name in query.names if name.leads
    )
    return [text_hash(word) for word, _ in counts.most_common(COMPANY_NAMES)]


def wording(name: str, bare_words: list[str], lexicon: Lexicon) -> Wording:
    core = bare_words or [""]
    written = [word for word in name.split() if fold(word) in core and fold(word) not in tables().particles]
    capitals = [lexicon.word(word).capitals or _UNSEEN for word in written] or [_UNSEEN]
    title = lexicon.title("".join(core))
    fame = title and 2 - title % 2
    return Wording(lexicon.lists(core[0]), lexicon.lists(core[-1]), min(capitals), max(capitals), fame)
