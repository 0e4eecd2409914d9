"""Fit the matcher's two forests. The second learns from what the first says of columns that it did not see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any

import numpy as np

from denota.models.scorers import Forest, Table, matrix
from denota.names.compare import compare
from denota.resolve.match.candidates import Finder, NameMatch
from denota.resolve.match.evidence import evidence
from denota.resolve.match.matcher import against_none, contest_of
from denota.resolve.match.model import MatchModel
from denota.support.arrays import Array
from denota.train.data import Packed
from denota.train.matching.columns import Column
from denota.train.trees import fit_forest

_RISING = frozenset(
    {
        *("likeness", "likeness_lead", "share", "context_lead", "context_words", "context_years", "in_areas"),
        *(
            "finest_area",
            "uses",
            "uses_share",
            "links",
            "links_share",
            "population_share",
            "own_population_share",
            "popularity_share",
        ),
        *("paired_share", "paired_rarity", "weakest_likeness", "same_life", "same_branch", "same_ordinal"),
        *("own_unpaired_least_spare", "other_unpaired_least_spare", "own_is_acronym", "other_is_acronym"),
        *("same_gender", "same_order_of_given_names", "same_order_of_surnames"),
    }
)

Part = tuple[Table, Array]
"""Of one column: the features and the labels."""


@dataclass(frozen=True)
class Compared:
    column: Column
    finder: Finder
    found: list[list[NameMatch]]
    table: Table


def compared(columns: Iterable[Column]) -> list[Compared]:
    done = []
    for column in columns:
        finder = Finder(column.kb)
        found = finder.find(column.cells)
        table = compare(pair.names for pair in chain(*found))
        done.append(Compared(column, finder, found, Packed(table)))
    return done


def fit(columns: Sequence[Compared]) -> MatchModel:
    lists = [(at % 2, _of_names(each)) for at, each in enumerate(columns) if each.column.is_list]
    without = [_forest([part for fold, part in lists if fold != left_out]) for left_out in (0, 1)]
    contests = [_of_choice(each, without[at % 2]) for at, each in enumerate(columns)]
    firsts = accumulate((len(each.column.cells) for each in columns), initial=0)
    cell = np.concatenate([first + own for first, (_, own) in zip(firsts, contests, strict=False)])

    def slopes(scores: Array, data: Any) -> tuple[Array, Array]:
        chances = against_none(cell, scores)
        return chances - data.get_label(), chances * (1 - chances)

    choice = _forest([part for part, _ in contests], objective=slopes, max_delta_step=2.0)
    return MatchModel(_forest([part for _, part in lists]), choice)


def _of_names(each: Compared) -> Part:
    answers = each.column.answers
    rows = [
        (pair.entity == answer, pair.is_cut)
        for pairs, answer in zip(each.found, answers, strict=True)
        for pair in pairs
    ]
    labels, is_cut = np.array(rows, bool).reshape(-1, 2).T
    return {name: values[~is_cut] for name, values in each.table.items()}, labels[~is_cut]


def _of_choice(each: Compared, names: Forest) -> tuple[Part, Array]:
    """With each row's cell."""
    contest = contest_of(each.column.cells, each.found, each.table, names, each.finder)
    table = Packed(evidence(contest, each.finder))
    return (table, contest.entity == np.array(each.column.answers)[contest.cell]), contest.cell


def _forest(parts: Sequence[Part], **parameters: Any) -> Forest:
    features = tuple(parts[0][0])
    rows = np.concatenate([matrix(table, features) for table, _ in parts])
    labels = np.concatenate([labels for _, labels in parts])
    return fit_forest(
        features,
        rows,
        labels,
        np.ones(len(labels)),
        trees=240,
        rising=_RISING,
        max_depth=7,
        num_leaves=56,
        **parameters,
    )
