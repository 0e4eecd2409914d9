"""The pairs of rows that are one entity."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from denota.align.ids import by_claim, by_id, by_shared_wikidata_id
from denota.align.namesakes import by_name
from denota.align.places import by_place
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.kb.schema import is_entry
from denota.kb.twins import NO_PAIRS
from denota.support.arrays import Array
from denota.support.progress import Progress

EDITION = 4
"""Raise this when the rules change, so that kept alignments are worked out again."""


class Pairs(NamedTuple):
    said: Array  # by an id or a `same_as`
    guessed: Array = NO_PAIRS

    def shifted(self, upper: int, lower: int) -> "Pairs":
        return Pairs(*(rows + np.array([upper, lower]) for rows in self))


def twins_between(upper: Layer, lower: Layer, task: str, progress: Progress, *, same_kb: bool) -> Pairs:
    """Rows of each. Within one KB, two entries with ids of their own were meant to be two."""
    progress.update(task, 0.0)
    said = as_pairs(chain(by_id(upper, lower), by_claim(upper, lower)))
    pairs = said = np.concatenate([said, as_pairs(by_claim(lower, upper))[:, ::-1]])
    places = partial(by_place, report=partial(progress.update, task))
    for find in places, partial(by_name, among_entries=not same_kb):
        for step in 1, -1:
            one, other = (upper, lower)[::step]
            taken, taken_of_other = (set(rows) for rows in pairs[:, ::step].T.tolist())
            pairs = np.concatenate([pairs, as_pairs(find(one, other, taken, taken_of_other))[:, ::step]])
    return Pairs(said, pairs[len(said) :])


def twins_within(layers: Sequence[Layer], progress: Progress) -> Array:
    """Among the layers of one KB, and within each, in rows that are numbered through them all."""
    numbered = list(zip(layers, Layering(layers).starts, strict=False))
    inner = [
        Pairs(as_pairs(chain(by_shared_wikidata_id(layer), by_claim(layer, layer))) + start)
        for layer, start in numbered
    ]
    between = [
        twins_between(upper, lower, "Aligning the sources", progress, same_kb=True).shifted(first, second)
        for (upper, first), (lower, second) in combinations(numbered, 2)
    ]
    return without_rival_guesses(layers, inner + between)


def without_rival_guesses(layers: Sequence[Layer], found: Sequence[Pairs]) -> Array:
    """An entry that is said to be a page or a place takes no namesake in another layer that is known to differ from that.

    Through the entry, the two would become one.
    """

    def entry_first(pairs: Array) -> tuple[Array, Array]:
        """With the number of entries in each."""
        entries = is_entry(Layering(layers).facts(pairs.ravel())).reshape(-1, 2)
        return np.where(entries[:, :1], pairs, pairs[:, ::-1]), entries.sum(axis=1)

    said, guessed = map(np.concatenate, zip(*found, strict=True))
    said, said_entries = entry_first(said)
    if not len(claims := said[said_entries == 1]):
        return np.concatenate([said, guessed])
    guessed, guessed_entries = entry_first(guessed)
    aligned = np.concatenate([said[said_entries == 0], guessed[guessed_entries == 0]])
    is_settled = np.isin(guessed[:, 0], claims[np.isin(claims[:, 1], aligned), 0])
    is_taken = np.isin(guessed[:, 0], claims[:, 0]) & np.isin(guessed[:, 1], aligned)
    return np.concatenate([said, guessed[~((guessed_entries == 1) & (is_settled | is_taken))]])


def as_pairs(found: Iterable[tuple[int, int]]) -> Array:
    return np.array(list(found), np.int64).reshape(-1, 2)
