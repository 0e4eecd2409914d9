"""What decides among a cell's candidates, once each has been compared with it: rivals, fame and context."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np

from denota.kb.schema import ENTITY, FULL_NAME, Level, NameKind
from denota.kb.search import lies_in
from denota.models.scorers import Table, sigmoid
from denota.names.readings import readings
from denota.names.vocabulary import shipped_vocabulary
from denota.pipeline.features.group import unless
from denota.resolve.match.candidates import Cell, Context, Finder, NameMatch
from denota.support.arrays import Array, group_max, group_ranks, ratio
from denota.support.packing import pack
from denota.text.normalize import fold, name_key

_LIKELY, _CONTEXT_PULL = 0.2, 4
# How much the people of a country and of a lesser area count against a town's, when a bare name may be either.
_RENOWN, _HAMLET = [10, 0.2], 300
_OF_CONTEXT = ("context_words", "context_years", "in_areas", "finest_area", "outside_area")


@dataclass(frozen=True)
class CellCandidates:
    """A row for each cell and entity, ordered by cell."""

    cells: Sequence[Cell]
    cell: Array
    pairs: Sequence[NameMatch]
    facts: Array
    likeness: Array  # of the names alone, as log odds
    table: Table  # of the names' features

    @cached_property
    def entity(self) -> Array:
        return np.array([pair.entity for pair in self.pairs], np.int64)

    def sum(self, values: Array) -> Array:
        return np.bincount(self.cell, np.nan_to_num(values), len(self.cells))[self.cell]

    def lead(self, values: Array) -> Array:
        """Over the best of the cell's other rows. NaN where there is none."""
        ranks, count = group_ranks(self.cell, values), len(self.cells)
        first, second = (group_max(self.cell[ranks == rank], values[ranks == rank], count) for rank in (0, 1))
        leads: Array = values - np.where(ranks == 0, second[self.cell], first[self.cell])
        return leads


def evidence(contest: CellCandidates, finder: Finder) -> Table:
    facts, chance = contest.facts, sigmoid(contest.likeness)
    is_cut, kinds, uses = (
        np.array([getattr(pair, name) for pair in contest.pairs], np.int64)
        for name in ("is_cut", "kinds", "uses")
    )
    given_aside = np.array([_given_aside(cell.name) for cell in contest.cells])[contest.cell]
    is_wiki, is_place = ~facts["from_list"], facts["level"] > 0
    links = unless(~is_wiki, facts["links"] + facts["mentions"] / 2)
    context = _context(contest, finder)
    fit = np.nansum([context[name] for name in ("in_areas", "context_words", "context_years")], axis=0)
    # Its chance by the name, among those that fit the context as well as any likely one does.
    best_fit = group_max(contest.cell, fit * (chance > _LIKELY), len(contest.cells))[contest.cell]
    weight = chance * np.exp(_CONTEXT_PULL * np.minimum(fit - best_fit, 0))
    renown = np.select([facts["level"] >= Level.COUNTRY, facts["level"] >= Level.DISTRICT], _RENOWN, 1)
    is_own_name = kinds & int(NameKind.TITLE | NameKind.BASE) > 0
    people = np.nan_to_num(facts["population"]) * renown + _HAMLET

    def share(values: Array) -> Array:
        return ratio(weight * values, contest.sum(weight * values))

    return {
        **contest.table,
        **context,
        "likeness": contest.likeness,
        "likeness_lead": contest.lead(contest.likeness),
        "rivals": contest.sum(chance) - chance,
        "share": share(np.ones(len(chance))),
        "context_lead": contest.lead(fit * chance),
        "is_cut": is_cut,
        "cut_given_name": unless(is_cut == 0, given_aside),
        "is_own_name": unless(kinds == 0, is_own_name),
        "is_title": unless(kinds == 0, kinds & int(NameKind.TITLE) > 0),
        "is_full_name": unless((kinds == 0) & (uses == 0), kinds & FULL_NAME > 0),
        "is_code": kinds & int(NameKind.CODE) > 0,
        "is_abbreviation": kinds & int(NameKind.ABBREVIATION) > 0,
        "uses": unless(~is_wiki, np.log1p(uses)),
        "uses_share": ratio(uses, contest.sum(uses)),
        "links": np.log1p(links),
        "links_share": share(links + 1),
        "population": np.log10(1 + facts["population"]),
        "population_share": unless(~is_place, share(people)),
        "own_population_share": unless(~is_place, share(people * is_own_name)),
        **_among_namesakes(contest, finder, chance),
        "popularity_share": share(facts["popularity"].astype(np.float64)),
        "level": unless(~is_place, facts["level"]),
        "type": unless(facts["type"] == 0, facts["type"]),
        "in_own_list": facts["in_own_list"],
        "kb_size": np.full(len(chance), np.log10(len(finder.kb))),
    }


def _among_namesakes(contest: CellCandidates, finder: Finder, chance: Array) -> Table:
    """A town and the area that is named after it: the share of the area's people that the town has."""
    own = pack(contest.cell, contest.entity)  # in ascending order
    holders = pack(contest.cell[:, None], finder.kb.ancestors(contest.entity))
    inner, step = (np.isin(holders, own[chance > _LIKELY]) & (chance > _LIKELY)[:, None]).nonzero()
    outer, people = own.searchsorted(holders[inner, step]), contest.facts["population"]
    shares = np.nan_to_num(ratio(people[inner], people[outer]))
    return {
        "holds_namesake": group_max(outer, shares, len(own)),
        "inside_namesake": group_max(inner, shares, len(own)),
    }


def _given_aside(cell: str) -> float:
    """How far what follows its comma is a given name."""
    words = fold(readings(cell)[-1].aside or "").split()
    return shipped_vocabulary().word(words[0]).given if words else nan


def _context(contest: CellCandidates, finder: Finder) -> Table:
    table = np.full((len(contest.pairs), len(_OF_CONTEXT)), np.nan)
    by_reading = defaultdict(list)
    for row, (number, pair) in enumerate(zip(contest.cell.tolist(), contest.pairs, strict=True)):
        by_reading[number, pair.aside].append(row)
    for (number, aside), rows in by_reading.items():
        context = Context.of(contest.cells[number], aside)
        if context.areas:
            entities = contest.entity[rows]
            table[rows, :2] = [finder.fit(entity, context) for entity in entities.tolist()]
            if (is_placed := contest.facts["parent"][rows] >= 0).any():
                table[rows, 2:] = unless(~is_placed[:, None], _placed(finder, entities, context.areas))
    return dict(zip(_OF_CONTEXT, table.T, strict=True))


def _placed(finder: Finder, entities: Array, areas: Sequence[str]) -> Array:
    """Of the context's areas: the share that hold each place, whether the least does, and the greatest that does not."""
    kb, holders = finder.kb, finder.kb.ancestors(entities)
    levels = np.array(
        [kb.facts(kb.named(name_key(area))[:, ENTITY])["level"].max(initial=0) for area in areas]
    )
    inside = np.array([lies_in(kb, holders, area) for area in areas])
    is_area = (levels >= Level.DISTRICT) | inside.any(axis=1)
    if not is_area.any():
        return np.full((len(entities), 3), np.nan)
    inside, levels = inside[is_area], levels[is_area]
    return np.column_stack(
        [inside.mean(axis=0), inside[levels.argmin()], (~inside * levels[:, None]).max(axis=0)]
    )
