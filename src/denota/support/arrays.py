"""Operations on flat arrays whose rows are grouped by an ascending owner index."""

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for every pair, end to end."""
    ends = lengths.cumsum()
    positions: Array = (starts - ends + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def owners(lengths: Array) -> Array:
    return np.arange(len(lengths)).repeat(lengths)


def over_ranges(combine: np.ufunc, values: Array, first: Array, last: Array) -> Array:
    """The values from each `first` to its `last`, combined. No range is empty."""
    lengths = last - first + 1
    return np.asarray(combine.reduceat(values[ranges(first, lengths)], lengths.cumsum() - lengths))


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    changed = np.ones(len(values), bool)
    changed[1:] = values[1:] != values[:-1]
    return changed.nonzero()[0]


def group_max(owner: Array, values: Array, groups: int) -> Array:
    """NaN for a group with no value."""
    best = np.full(groups, np.nan, np.result_type(values, np.float32))
    np.fmax.at(best, owner, values)
    return best


def group_sums(owner: Array, rows: Array, groups: int) -> Array:
    """Of a matrix, column by column."""
    return np.column_stack([np.bincount(owner, values, groups) for values in rows.T])


def group_ranks(owner: Array, values: Array) -> Array:
    """0 for the highest value of a group. Ties go to the earlier row, and NaN comes last."""
    order = np.lexsort((-values, owner))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - owner.searchsorted(owner)
    return ranks


def group_softmax(owner: Array, scores: Array, groups: int) -> Array:
    weights = np.exp(scores - group_max(owner, scores, groups)[owner])
    shares: Array = weights / np.bincount(owner, weights, groups)[owner]
    return shares


def ratio(numerator: Array, denominator: Array) -> Array:
    """NaN where there is nothing to divide by."""
    shares: Array = numerator / np.where(denominator > 0, denominator, np.nan)
    return shares


def queue_places(queues: Array) -> Array:
    """For each value, how many equal ones come before it."""
    order = queues.argsort(kind="stable")
    starts, firsts = run_starts(queues[order]), np.zeros(len(queues), np.int64)
    firsts[starts] = starts
    before = np.empty(len(queues), np.int64)
    before[order] = np.arange(len(queues)) - np.maximum.accumulate(firsts)
    return before


def gaps_to_nearest(values: Array, others: Array) -> Array:
    """For each value, how far it is from the closest of the others."""
    padded = np.concatenate([[-np.inf], np.sort(others), [np.inf]])
    after = padded.searchsorted(values)
    return np.asarray(np.minimum(padded[after] - values, values - padded[after - 1]))


def among(values: Array, wanted: Array) -> Array:
    """As `np.isin`, which takes several times as long on whole numbers that are far apart."""
    if not len(wanted):
        return np.zeros(values.shape, bool)
    ordered = np.sort(wanted, axis=None)
    return np.asarray(ordered.take(ordered.searchsorted(values), mode="clip") == values)
