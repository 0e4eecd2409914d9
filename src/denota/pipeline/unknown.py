"""Describe a NIL for clustering."""

from dataclasses import replace
from itertools import filterfalse, pairwise

import numpy as np

from denota.kb.schema import TYPES
from denota.names.parse import parse
from denota.names.tables import tables
from denota.pipeline.outcome import Outcome
from denota.pipeline.tables import Batch, Unknown, Wording
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.text.hashed import text_hashes
from denota.text.lexicon import CAPITAL_STEPS, Lexicon
from denota.text.normalize import fold
from denota.text.terms import text_hash

CONTEXT_TERMS, COMPANY_NAMES = 64, 32
_LIKELY_OUTSIDE = 0.5
_SURE_TYPE = 0.9
_UNSEEN = len(CAPITAL_STEPS) + 2  # A word that the lexicon lacks is more surely a name than any that it has.


def describe_unknowns(outcome: Outcome, numbers: Array) -> dict[int, Unknown]:
    """Of those queries."""
    if not len(numbers):
        return {}
    batch, verdicts, candidates = outcome.batch, outcome.verdicts, outcome.candidates
    queries, winner, types = (
        batch.queries.where(numbers),
        verdicts.winner[numbers],
        batch.type_probabilities[numbers],
    )
    outside = np.append(np.where(candidates.facts["outside"], candidates.entity, -1), -1)[winner]
    outside[verdicts.right[numbers] <= _LIKELY_OUTSIDE] = -1
    won = np.unique(outside[outside >= 0])
    ids = dict(zip(won.tolist(), batch.kb.shown_ids(won), strict=True))
    context, company, terms, described = _context(batch), _company(batch), batch.terms, {}
    fullest = np.where(queries.long_form != "", queries.long_form, queries.text)
    columns = (
        numbers,
        queries.section,
        queries.key,
        fullest,
        types.argmax(axis=1),
        types.max(axis=1),
        outside,
        queries.gender,
    )
    for number, section, key, text, kind, sureness, entity, gender in zip(
        *(each.tolist() for each in columns), strict=True
    ):
        name = parse(text, TYPES[kind], batch.lang)
        words = [part.word for part in name.bare]
        own_terms, own_marks = set(map(terms.__getitem__, words)), set(map(text_hash, words))
        described[number] = Unknown(
            key,
            " ".join(words) or text,
            TYPES[kind],
            sureness > _SURE_TYPE,
            text.isupper() and " " not in text,
            ids.get(entity),
            [*filterfalse(own_terms.__contains__, context[section])],
            [*filterfalse(own_marks.__contains__, company[section])],
            wording(text, words, batch.tokens.lexicon),
            gender or name.gender,
        )
    return described


def _by_section(bags: Bags) -> list[list[int]]:
    keys, bounds = bags.keys.tolist(), bags.rows.searchsorted(np.arange(bags.count + 1)).tolist()
    return [keys[start:end] for start, end in pairwise(bounds)]


def _context(batch: Batch) -> list[list[int]]:
    weights, count = batch.term_weights, len(batch.sections)
    return _by_section(
        replace(weights.where(np.s_[: weights.rows.searchsorted(count)]), count=count).top(CONTEXT_TERMS)
    )


def _company(batch: Batch) -> list[list[int]]:
    """The commonest last words of each section's names."""
    last_words = text_hashes(each.rpartition(" ")[2] for each in batch.queries.folded)
    query = batch.spans.query[batch.spans.leads]
    return _by_section(
        Bags.counted(len(batch.sections), batch.queries.section[query], last_words[query]).top(COMPANY_NAMES)
    )


def wording(name: str, bare_words: list[str], lexicon: Lexicon) -> Wording:
    core = bare_words or [""]
    written = [word for word in name.split() if fold(word) in core and fold(word) not in tables().particles]
    capitals = [lexicon.word(word).capitals or _UNSEEN for word in written] or [_UNSEEN]
    title = lexicon.title("".join(core))
    fame = title and 2 - title % 2
    return Wording(lexicon.lists(core[0]), lexicon.lists(core[-1]), min(capitals), max(capitals), fame)
