"""A batch of cells, from names to ranked entities."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from denota.kb.schema import may_be_of
from denota.kb.space import Space
from denota.models.scorers import Forest, Table
from denota.names.compare import compare
from denota.resolve.match.candidates import Cell, Finder, NameMatch
from denota.resolve.match.evidence import CellCandidates, evidence
from denota.resolve.match.model import MatchModel
from denota.support.arrays import Array, owners, run_starts
from denota.support.garbage import collected_afterwards
from denota.support.packing import pack

# In log odds. Such a name is not worth the second model's time.
_HOPELESS = -6.0

Ranking = list[tuple[int, float]]
"""Entities, each with the probability that it is meant, the likeliest first."""


class Matcher:
    def __init__(self, kb: Space, model: MatchModel) -> None:
        self.model, self.finder = model, Finder(kb)

    def weigh(self, cells: Sequence[Cell], types: Collection[str] = ()) -> tuple[CellCandidates, Table]:
        """The candidates and their evidence. With `types`, only the entities of those types or of none compete."""
        found = self.finder.find(cells)
        table = compare(pair.names for pair in chain(*found))
        contest = contest_of(cells, found, table, self.model.names, self.finder, types)
        return contest, evidence(contest, self.finder)

    def rank(self, cells: Sequence[Cell], types: Collection[str] = ()) -> list[Ranking]:
        with collected_afterwards():
            contest, table = self.weigh(cells, types)
        chances = against_none(contest.cell, self.model.choice.score(table))
        rankings: list[Ranking] = [[] for _ in cells]
        order = (-chances).argsort(kind="stable")
        for cell, entity, chance in zip(
            *(column[order].tolist() for column in (contest.cell, contest.entity, chances)), strict=True
        ):
            rankings[cell].append((entity, chance))
        return rankings


def against_none(cell: Array, scores: Array) -> Array:
    """A cell's candidates share its probability with "none of these", whose score is 0."""
    odds = np.exp(np.minimum(scores, 30))
    chances: Array = odds / (1 + np.bincount(cell, odds)[cell])
    return chances


def contest_of(
    cells: Sequence[Cell],
    found: Sequence[Sequence[NameMatch]],
    table: Table,
    names: Forest,
    finder: Finder,
    types: Collection[str] = (),
) -> CellCandidates:
    """Each entity stands by its likeliest name."""
    pairs, cell = list(chain(*found)), owners(np.array(list(map(len, found)), np.int64))
    entity, likeness = np.array([pair.entity for pair in pairs], np.int64), names.score(table)
    is_cut, is_filed = (
        np.array([(pair.is_cut, bool(pair.kinds or pair.uses)) for pair in pairs]).reshape(-1, 2).T
    )
    # What the tables say of a name is worth more than the index's bare word for it, and the whole cell than a part.
    order = np.lexsort((is_cut - likeness - is_filed / 2, entity, cell))
    rows: Array = order[run_starts(pack(cell[order], entity[order]))]
    rows = rows[likeness[rows] > _HOPELESS]
    facts = finder.kb.facts(entity[rows])
    fits = may_be_of(facts, types)
    rows, facts = rows[fits], facts[fits]
    kept = {name: values[rows] for name, values in table.items()}
    return CellCandidates(
        cells, cell[rows], [pairs[row] for row in rows.tolist()], facts, likeness[rows], kept
    )
