"""The spans that the tags suggest: the first guesses and their runners-up, and how a document uses each name."""

from dataclasses import dataclass

import numpy as np

from denota.kb.schema import PERSON
from denota.pipeline.recognize.tagging import Tagging
from denota.pipeline.tables import Offer, Tokens, Trait, has
from denota.pipeline.tables.spans import overlapping
from denota.support.arrays import Array, group_sums, over_ranges
from denota.support.columns import Columns
from denota.support.packing import pack, unique_pairs

# A less likely span is hardly ever chosen, unless the KB knows it.
_LEAST_FIRST_GUESS, _LEAST_RUNNER_UP = 0.04, 0.18
_SURE = 0.8
# How much a name's other occurrences count against the one at hand.
_OTHERS_WEIGHT = 0.6


@dataclass(frozen=True)
class Guesses(Columns):
    """The first columns of `Spans`, in the order of the text."""

    first: Array
    last: Array
    probability: Array
    type_probabilities: Array
    offers: Array

    @property
    def leads(self) -> Array:
        return np.asarray(self.offers & Offer.FIRST_GUESS.value > 0)


def guess(tagging: Tagging) -> Guesses:
    """The likeliest spans that do not overlap are the first guesses."""
    first, last, probability = tagging.spans(_LEAST_FIRST_GUESS / 2)
    first, last, is_kept = trimmed(tagging.tokens, first, last)
    first, last, place = unique_pairs(first[is_kept], last[is_kept])
    probability = np.minimum(np.bincount(place, probability[is_kept]), 1.0)
    first, last, probability = (
        each[probability >= _LEAST_FIRST_GUESS] for each in (first, last, probability)
    )
    _, types = tagging.weigh(first, last)
    leads = _likeliest_apart(first, last, probability, types.sum(axis=1) > 0.5)
    offers = np.where(leads, Offer.FIRST_GUESS.value, Offer.RUNNER_UP.value)
    return Guesses(first, last, probability, types, offers).where(leads | (probability >= _LEAST_RUNNER_UP))


def _likeliest_apart(first: Array, last: Array, probability: Array, is_open: Array) -> Array:
    one, other = overlapping(first, last + 1)
    is_behind = (probability[one] < probability[other]) | (
        (probability[one] == probability[other]) & (one > other)
    )
    is_taken = np.zeros(len(first), bool)
    while is_open.any():
        is_taken |= is_open & (np.bincount(one, is_behind & is_open[other], len(first)) == 0)
        is_open = is_open & ~is_taken & (np.bincount(one, is_taken[other], len(first)) == 0)
    return is_taken


def trimmed(tokens: Tokens, first: Array, last: Array) -> tuple[Array, Array, Array]:
    """Without stray punctuation. Then whether each is more than an address, a number or mere small words."""
    traits, is_word = tokens.traits, tokens.are(Trait.WORD)
    while (is_loose := (first < last) & ~is_word[first]).any():
        first = first + is_loose
    openings = np.append(0, tokens.are(Trait.OPENING).cumsum())
    while True:
        closes = has(traits[last], Trait.CLOSING) & (openings[last] > openings[first])
        is_loose = (first < last) & ~has(traits[last], Trait.WORD | Trait.POSSESSIVE) & ~closes
        if not is_loose.any():
            break
        last = last - is_loose
    of_any, of_all = (over_ranges(each, traits, first, last) for each in (np.bitwise_or, np.bitwise_and))
    has_letters = has(of_any, Trait.LETTERED | Trait.UPPER_CASE | Trait.LOWER_CASE)
    is_small = has(of_all, Trait.STOP_WORD) & has(of_all, Trait.LOWER_CASE)
    return first, last, is_word[first] & has_letters & ~is_small & ~has(of_any, Trait.ADDRESS)


class Usage:
    """Within a document, a name tends to keep its type, and to be a name wherever it stands, in whatever case."""

    def __init__(self, tokens: Tokens, first_guesses: Guesses) -> None:
        first, last, types = first_guesses.first, first_guesses.last, first_guesses.type_probabilities
        # A full name vouches for its parts, and says far more than a part alone does.
        people = ((first < last) & (types[:, PERSON] > _SURE)).nonzero()[0].repeat(2)
        first, last = (np.concatenate([own, first[people], last[people]]) for own in (first, last))
        self._tokens = tokens
        self._names, name = np.unique(self._keys(first, last), return_inverse=True)
        sums = group_sums(name, np.vstack([types, types[people], types[people]]), len(self._names))
        self._usual = sums / np.bincount(name)[:, None]

    def _keys(self, first: Array, last: Array) -> Array:
        return pack(self._tokens.document[first], self._tokens.phrases(first, last))

    def _find(self, first: Array, last: Array) -> tuple[Array, Array]:
        """The spans that are also first guesses, and their usual type probabilities."""
        keys = self._keys(first, last)
        at = self._names.searchsorted(keys)
        known = (np.append(self._names, -1)[at] == keys).nonzero()[0]
        return known, self._usual[at[known]]

    def sure_names(self, tokens: Array) -> Array:
        """Those of the tokens that are surely names elsewhere in their documents."""
        known, usual = self._find(tokens, tokens)
        return np.asarray(tokens[known[usual.sum(axis=1) > _SURE]])

    def swayed(self, first: Array, last: Array, type_probabilities: Array) -> Array:
        (known, usual), swayed = self._find(first, last), type_probabilities.copy()
        swayed[known] += _OTHERS_WEIGHT * (usual - swayed[known])
        return swayed
