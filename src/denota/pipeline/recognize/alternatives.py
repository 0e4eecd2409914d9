"""Other ways to cut the first guesses: their pieces, their unions, and each with its ending."""

import numpy as np

from denota.names.numbers import roman
from denota.names.tables import tables
from denota.pipeline.recognize.guesses import trimmed
from denota.pipeline.recognize.phrases import firm_ends
from denota.pipeline.tables import Tokens, Trait, has
from denota.support.arrays import Array, owners, ranges

Runs = tuple[Array, Array]
"""The first and the last token of each."""
_FEW_CUTS = 3
_SHORT_WORD = 3
_LONGEST_NICKNAME = 2


def all_of(*runs: Runs) -> Runs:
    first, last = map(np.concatenate, zip(*runs, strict=True))
    return first, last


def pieces(tokens: Tokens, first: Array, last: Array) -> Runs:
    """What lies between the places where two names may have run together."""
    inner, span = ranges(first + 1, last - first), owners(last - first)
    traits = tokens.traits[inner]
    is_verb = (
        has(traits, Trait.PLAIN)
        & ~has(traits, Trait.JOINER)
        & (tokens.words.length[tokens.word[inner]] > _SHORT_WORD)
    )
    is_between = ~has(traits, Trait.WORD) | has(traits, Trait.CONJUNCTION) | is_verb
    cuts = (is_between | (tokens.gap_after(inner - 1) > 1)).nonzero()[0]
    ends, starts, span = inner[cuts] - 1, inner[cuts] + is_between[cuts], span[cuts]
    is_first, is_last = np.diff(span, prepend=-1) > 0, np.diff(span, append=len(first)) > 0
    has_few = np.bincount(span)[span] <= _FEW_CUTS
    first, last = all_of(
        (first[span[is_first | has_few]], ends[is_first | has_few]),
        (starts[is_last | has_few], last[span[is_last | has_few]]),
        (starts[~is_last], ends[~is_first]),
    )
    first, last, is_kept = trimmed(tokens, first[first <= last], last[first <= last])
    is_kept &= ~has(tokens.traits[first], Trait.LOWER_CASE)
    return first[is_kept], last[is_kept]


def unions(tokens: Tokens, first: Array, last: Array) -> Runs:
    """Of neighbours with a hyphen, an ampersand or an abbreviation between them, or with a nickname."""
    name = np.full(len(tokens), -1)
    name[ranges(first, last + 1 - first)] = owners(last + 1 - first)
    is_hyphen = tokens.is_beside(last, 1, Trait.HYPHEN) & (tokens.gap_after(last) == 0)
    left = last[
        (is_hyphen | tokens.is_beside(last, 1, Trait.AMPERSAND | Trait.ABBREVIATED))
        & (tokens.remaining[last] > 1)
    ]
    sides = [(left[name[left + 2] >= 0], left[name[left + 2] >= 0] + 2)]
    opening = tokens.are(Trait.OPENING).nonzero()[0]
    opening = opening[
        tokens.is_beside(opening, -1, Trait.CAPITALISED) & tokens.is_beside(opening, 1, Trait.TITLE_CASE)
    ]
    for words in range(1, _LONGEST_NICKNAME + 1):
        closes = tokens.is_beside(opening, words + 1, Trait.CLOSING) & tokens.is_beside(
            opening, words + 2, Trait.CAPITALISED
        )
        sides.append((opening[closes] - 1, opening[closes] + words + 2))
    left, right = all_of(*sides)
    left, right = left[name[left] >= 0], right[name[left] >= 0]
    return first[name[left]], np.where(name[right] >= 0, last[name[right]], right)


def with_endings(tokens: Tokens, first: Array, last: Array) -> Runs:
    """Each with the legal form, generation or number that follows it, without which it may be another's name."""
    forms = firm_ends(tokens)[last]
    step = 1 + tokens.is_beside(last, 1, Trait.COMMA)
    following = np.where(step == 1, tokens.beside(last, 1), tokens.beside(last, 2))
    rows = has(tokens.words.traits[following], Trait.CAPITALISED | Trait.NUMBER).nonzero()[0]
    words = tokens.words.text[following[rows]], tokens.words.key[following[rows]], tokens.keys[last[rows]]
    rows = rows[np.fromiter(map(_is_ordinal, *words), bool, len(rows))]
    return all_of((first[forms > last], forms[forms > last]), (first[rows], last[rows] + step[rows]))


def _is_ordinal(word: str, key: str, key_before: str) -> bool:
    if word.isdigit():  # Fund 7, but not Lisbon 7
        return key_before in tables().generic
    return key in tables().generations or (word.isupper() and len(key) > 1 and bool(roman(key)))
