"""Runs of tokens that look like a name, or that the lexicon knows as one. Each is a first and a last token."""

import numpy as np

from denota.pipeline.tables import Tokens, Trait
from denota.support.arrays import Array, run_starts

_LONGEST_RUN, _LONGEST_PLACE, _LONGEST_TITLE, _LONGEST_FIRM = 11, 4, 7, 10
_LONGEST_GAP = 2
_IN_FIRMS = (
    Trait.CAPITALISED
    | Trait.NUMBER
    | Trait.JOINER
    | Trait.CONJUNCTION
    | Trait.COMMA
    | Trait.OPENING
    | Trait.CLOSING
)


def capitalised_runs(tokens: Tokens) -> tuple[Array, Array]:
    """Of several capitalised words, with particles between them."""
    capitals = tokens.are(Trait.CAPITALISED).nonzero()[0]
    parts = (~tokens.are(Trait.CAPITALISED | Trait.JOINER) | (tokens.position == 0)).cumsum()[capitals]
    run = parts + (np.diff(capitals, prepend=0) > _LONGEST_GAP + 1).cumsum()
    first, last = _ends_of_runs(capitals, run)
    piece = (capitals - first.repeat(np.diff(run_starts(run), append=len(run)))) // _LONGEST_RUN
    first, last = _ends_of_runs(capitals, run * len(tokens) + piece)
    return first[first < last], last[first < last]


def _ends_of_runs(rows: Array, run: Array) -> tuple[Array, Array]:
    starts = run_starts(run)
    return rows[starts], rows[np.append(starts, len(rows))[1:] - 1]


def listed_places(tokens: Tokens) -> tuple[Array, Array, Array]:
    """Of several words, each with the lexicon's lists that hold it."""
    is_capitalised, found = tokens.are(Trait.CAPITALISED), []
    first = is_capitalised.nonzero()[0]
    keys = tokens.keys[first]
    may_be_inside = tokens.are(Trait.WORD | Trait.POSSESSIVE)
    for step in range(1, _LONGEST_PLACE):
        goes_on = (tokens.remaining[first] >= step) & may_be_inside.take(first + step, mode="clip")
        first, keys = first[goes_on], keys[goes_on] + tokens.keys[first[goes_on] + step]
        may_end = is_capitalised[first + step]
        found.append((first[may_end], first[may_end] + step, tokens.lexicon.lists_each(keys[may_end])))
    first, last, lists = map(np.concatenate, zip(*found, strict=True))
    return first[lists > 0], last[lists > 0], lists[lists > 0]


def known_titles(tokens: Tokens) -> tuple[Array, Array, Array]:
    """The longest names of several words that the lexicon has, each with its class there."""
    is_name_like, is_capitalised = (
        tokens.are(Trait.CAPITALISED | Trait.USUALLY_NAME),
        tokens.are(Trait.CAPITALISED),
    )
    is_sign, is_plain = tokens.are(Trait.HYPHEN | Trait.AMPERSAND | Trait.STOP), tokens.are(Trait.PLAIN)
    is_passed, is_word = is_sign | tokens.are(Trait.JOINER), tokens.are(Trait.WORD | Trait.POSSESSIVE)
    own_keys = np.where(is_sign, "", tokens.keys)
    longest, kind = np.zeros(len(tokens), np.intp), np.zeros(len(tokens), np.intp)
    first = is_name_like.nonzero()[0]
    keys = tokens.keys[first]
    for step in range(1, _LONGEST_TITLE):
        last = np.minimum(first + step, len(tokens) - 1)
        fits = is_passed[last] | (is_word[last] & ~(is_plain[last] & is_capitalised[first]))
        fits &= tokens.remaining[first] >= step
        first, last, keys = first[fits], last[fits], keys[fits] + own_keys[last[fits]]
        if not len(first):
            break
        ends = (~is_passed[last]).nonzero()[0]
        kinds = tokens.lexicon.titles(keys[ends])
        longest[first[ends[kinds > 0]]], kind[first[ends[kinds > 0]]] = (
            last[ends[kinds > 0]],
            kinds[kinds > 0],
        )
        goes_on = is_passed[last] | is_name_like[last]
        first, keys = first[goes_on], keys[goes_on]
    first = outermost(longest)
    return first, longest[first], kind[first]


def outermost(last: Array) -> Array:
    """Of runs in the order of their first tokens, the places of those that end after all the earlier ones."""
    return np.asarray((last > np.append(0, np.maximum.accumulate(last))[:-1]).nonzero()[0])


def firm_ends(tokens: Tokens) -> Array:
    """For each token, the end of the legal form that it may lead up to, as in `Pell & Voss (UK) Co., Ltd.`, or -1."""
    forms = (tokens.are(Trait.LEGAL_FORM) & (tokens.position > 0)).nonzero()[0]
    if not len(forms):
        return np.full(len(tokens), -1)
    run, rows = (~tokens.are(_IN_FIRMS) | (tokens.position == 0)).cumsum(), np.arange(len(tokens))
    chain = run[forms] + (np.diff(forms, prepend=0) > _LONGEST_GAP).cumsum()
    first, last = _ends_of_runs(forms, chain)
    following = np.minimum(last.searchsorted(rows), len(last) - 1)
    first, last = first[following], last[following]
    leads_there = (
        tokens.are(_IN_FIRMS) & (run == run[last]) & (rows <= last) & (first - rows <= _LONGEST_FIRM)
    )
    return np.where(leads_there, last, -1)
