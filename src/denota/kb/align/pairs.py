"""The pairs of rows that are one entity."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from denota.kb.align.ids import by_claim, by_id, by_shared_wikidata_id, parted_by
from denota.kb.align.join import Join, JoinVerdict
from denota.kb.align.namesakes import by_name
from denota.kb.align.parting import without_parted
from denota.kb.align.places import by_place
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.kb.schema import is_entry
from denota.kb.twins import NO_PAIRS, Twins
from denota.support.arrays import Array
from denota.support.progress import Progress

EDITION = 6
"""Raise this when the rules or the shipped joiner change, so that kept alignments are worked out again."""


class JoinedPairs(NamedTuple):
    """By their JoinVerdict."""

    said: Array
    guessed: Array = NO_PAIRS
    doubtful: Array = NO_PAIRS

    def shifted(self, upper: int, lower: int) -> "JoinedPairs":
        return JoinedPairs(*(rows + np.array([upper, lower]) for rows in self))


def twins_between(upper: Layer, lower: Layer, task: str, progress: Progress, *, same_kb: bool) -> JoinedPairs:
    """Rows of each."""
    progress.update(task, 0.0)
    joins = list(joins_between(upper, lower, partial(progress.update, task), same_kb=same_kb))
    return JoinedPairs(
        *(as_pairs(join[:2] for join in joins if join.verdict is each) for each in JoinVerdict)
    )


def joins_between(
    upper: Layer, lower: Layer, report: Callable[[float], None], *, same_kb: bool
) -> Iterator[Join]:
    """Within one KB, two entries with ids of their own were meant to be two."""
    joins = [
        *(Join(*pair, JoinVerdict.SAID, "the same id") for pair in by_id(upper, lower)),
        *(Join(*pair, JoinVerdict.SAID, "same_as says so") for pair in by_claim(upper, lower)),
        *(Join(*pair, JoinVerdict.SAID, "same_as says so").swapped() for pair in by_claim(lower, upper)),
    ]

    def taken() -> tuple[set[int], set[int]]:
        sure = [join for join in joins if join.verdict is not JoinVerdict.DOUBTFUL]
        return {join.row for join in sure}, {join.other for join in sure}

    joins += by_place(upper, lower, *taken(), report)
    joins += map(Join.swapped, by_place(lower, upper, *taken()[::-1], report))
    joins += by_name(upper, lower, *taken(), among_entries=not same_kb)
    joins += map(Join.swapped, by_name(lower, upper, *taken()[::-1], among_entries=False))
    return iter(joins)


def twins_within(layers: Sequence[Layer], progress: Progress) -> Array:
    """Among the layers of one KB, and within each, in rows that are numbered through them all."""
    numbered = list(zip(layers, Layering(layers).starts, strict=False))
    inner = [
        JoinedPairs(as_pairs(chain(by_shared_wikidata_id(layer), by_claim(layer, layer))) + start)
        for layer, start in numbered
    ]
    between = [
        twins_between(upper, lower, "Aligning the sources", progress, same_kb=True).shifted(first, second)
        for (upper, first), (lower, second) in combinations(numbered, 2)
    ]
    labelled = [(layer, start, "") for layer, start in numbered]
    apart = as_pairs(pair for layer, start in numbered for pair in parted_by(layer, start, labelled))
    return settled(layers, inner + between, apart)


def settled(
    layers: Sequence[Layer], found: Sequence[JoinedPairs], apart: Array, amendments: Array = NO_PAIRS
) -> Array:
    """The pairs that hold. To part two rows, a guess about an entry gives way first, and an amendment last."""
    pairs = _without_rival_guesses(layers, [JoinedPairs(amendments), *found])
    if len(apart):
        has_entry = _entry_first(layers, pairs)[1] > 0
        has_entry[: len(amendments)] = False
        pairs = without_parted(pairs[has_entry.argsort(kind="stable")], apart)
    return pairs


def open_doubts(layers: Sequence[Layer], found: Sequence[JoinedPairs], twins: Twins, apart: Array) -> Array:
    """The doubtful pairs that nothing has settled, each with its entry first."""
    doubts = _entry_first(layers, np.concatenate([each.doubtful for each in found]))[0]
    if not len(doubts):
        return doubts
    said, entries = _entry_first(layers, np.concatenate([each.said for each in found]))
    heads, parted = twins.head(doubts), set(map(frozenset, twins.head(apart).tolist()))
    is_open = (heads[:, 0] != heads[:, 1]) & ~np.isin(doubts[:, 0], said[entries == 1, 0])
    still: Array = doubts[is_open & [frozenset(pair) not in parted for pair in heads.tolist()]]
    return still


def _entry_first(layers: Sequence[Layer], pairs: Array) -> tuple[Array, Array]:
    """With the number of entries in each."""
    entries = is_entry(Layering(layers).facts(pairs.ravel())).reshape(-1, 2)
    return np.where(entries[:, :1] | ~entries[:, 1:], pairs, pairs[:, ::-1]), entries.sum(axis=1)


def _without_rival_guesses(layers: Sequence[Layer], found: Sequence[JoinedPairs]) -> Array:
    """An entry that is said to be a page or a place takes no namesake in another layer that is known to differ from that.

    Through the entry, the two would become one.
    """
    said, guessed, _ = map(np.concatenate, zip(*found, strict=True))
    said, said_entries = _entry_first(layers, said)
    if not len(claims := said[said_entries == 1]):
        return np.concatenate([said, guessed])
    guessed, guessed_entries = _entry_first(layers, guessed)
    aligned = np.concatenate([said[said_entries == 0], guessed[guessed_entries == 0]])
    is_settled = np.isin(guessed[:, 0], claims[np.isin(claims[:, 1], aligned), 0])
    is_taken = np.isin(guessed[:, 0], claims[:, 0]) & np.isin(guessed[:, 1], aligned)
    return np.concatenate([said, guessed[~((guessed_entries == 1) & (is_settled | is_taken))]])


def as_pairs(found: Iterable[tuple[int, int]]) -> Array:
    return np.array(list(found), np.int64).reshape(-1, 2)
