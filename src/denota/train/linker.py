"""Fit a linker's models to the tables of cases, stage by stage.

Each stage learns from what the one before says of cases that it did not train on, as it will in use.
"""

from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

from denota.errors import DenotaError
from denota.models.scorers import Table
from denota.pipeline.draft import Cut, cut
from denota.pipeline.features import spans as span_evidence
from denota.pipeline.model import Model
from denota.pipeline.registry import Chosen
from denota.pipeline.settings import Settings
from denota.pipeline.validate import decide, winner_features
from denota.support.arrays import Array
from denota.support.progress import Progress, counted
from denota.train import learners
from denota.train.cases import Case
from denota.train.data import FOLDS, Data
from denota.train.stages import LEAST_QUERIES, PartRows, Stage, calibrated, stacked, stage
from denota.train.tables import FOR_LINKS, FOR_SPANS, tabulate

# Of candidates. A draft would learn fewer by heart from their facts, and then cut the right ones.
LEAST_FOR_A_DRAFT = 10_000
_TOO_FEW = (
    f"Training needs at least {LEAST_QUERIES} labelled names that have several candidates in the KB. "
    "Give more labelled documents, or keep the shipped model."
)
Tables = dict[str, Table]


class CaseSource(Protocol):
    """Has the cases, in parts."""

    def tables(
        self, names: Sequence[str], progress: Progress, cuts: Sequence[Cut] | None = None
    ) -> list[Tables]:
        """What `tabulate` gives for each part."""

    def draft(self, data: Callable[[], Data], progress: Progress) -> Stage: ...


@dataclass(frozen=True)
class InMemory:
    """A `CaseSource` of one part. It may be fitted again with other groups, as in an ablation."""

    cases: Sequence[Case]
    _known: Tables = field(default_factory=dict)

    def tables(
        self, names: Sequence[str], progress: Progress, cuts: Sequence[Cut] | None = None
    ) -> list[Tables]:
        if not self.cases:
            raise DenotaError(_TOO_FEW)
        cases = counted(self.cases, "Computing features", progress)
        if cuts:
            return [tabulate(cases, names, *cuts)]
        self._known.update(tabulate(cases, [name for name in names if name not in self._known]))
        return [self._known]

    def draft(self, data: Callable[[], Data], progress: Progress) -> Stage:
        return stage(learners.draft, data())


class Shortlist(NamedTuple):
    """Of one part."""

    tables: Tables
    rows: Array  # the candidates that stay
    draft_probability: Array
    features: Table

    def column(self, name: str) -> Array:
        return np.asarray(self.tables["candidates"][name][self.rows])


class Winners(NamedTuple):
    """Of one part, with a row for each query."""

    tables: Tables
    winner: Array  # among all the candidates, or -1
    features: Table


class FittedLinker(NamedTuple):
    model: Model
    without: list[Model]  # each fold of the cases


def fit(
    source: CaseSource,
    settings: Settings,
    progress: Progress,
    *,
    with_spans: bool = False,
    seed: int = 0,
    base: Model | None = None,
) -> FittedLinker:
    """`seed` varies the stages after the draft. With a `base`, its draft stays and its other forests get more trees."""
    first = settings.first_features
    parts = source.tables([*FOR_LINKS, *(FOR_SPANS if with_spans else ()), *first], progress)

    progress.update("Training the draft", 0.0)
    draft = None
    if base and base.draft:
        draft = Stage.fixed(base.draft)
    elif settings.draft and sum(len(each["candidates"]["query"]) for each in parts) >= LEAST_FOR_A_DRAFT:
        draft = source.draft(lambda: _all_candidates(parts, first), progress)
    lists = shortlists(source, parts, settings, draft, progress)

    progress.update("Training the ranker", 0.3)
    rows = [_candidate_rows(each.tables, each.features, each.rows) for each in lists]
    data = _enough(stacked(rows, tuple(lists[0].features), seed, base.ranker if base else None))
    ranker = stage(learners.RANKERS[settings.ranker], data)
    del rows, data

    progress.update("Training the validator", 0.7)
    winners = [winners_of(lists.pop(0), ranker) for _ in parts]  # which frees each shortlist in turn
    learner, features = learners.VALIDATORS[settings.validator], tuple(winners[0].features)
    right, rights = calibrated(
        learner, list(map(_right_rows, winners)), features, seed, base.right if base else None
    )
    nil, nils = calibrated(learner, list(map(_nil_rows, winners)), features, seed, base.nil if base else None)
    model = Model(settings, draft.whole if draft else None, ranker.whole, right, nil)
    drafts = draft.without if draft else [None] * FOLDS
    without = [Model(settings, *each) for each in zip(drafts, ranker.without, rights, nils, strict=True)]
    if not with_spans:
        return FittedLinker(model, without)

    progress.update("Training the choice of spans", 0.9)
    rows = [span_rows(each, without) for each in winners if each.tables["spans"]["weight"].any()]
    spans, by_fold = calibrated(learners.spans, rows, tuple(rows[0].table), seed)
    return FittedLinker(
        replace(model, spans=spans),
        [replace(own, spans=each) for own, each in zip(without, by_fold, strict=True)],
    )


def _selected(tables: Tables, chosen: Chosen) -> Table:
    return {name: tables[group][name] for group, names in chosen.items() for name in names}


def _all_candidates(parts: Sequence[Tables], first: Chosen) -> Data:
    # A stored column is then read only when its part's turn comes.
    rows = [_candidate_rows(each, ChainMap(*(each[name] for name in first))) for each in parts]  # type: ignore[arg-type]
    return _enough(stacked(rows, tuple(name for names in first.values() for name in names)))


def _candidate_rows(tables: Tables, features: Table, kept: Array | None = None) -> PartRows:
    queries, candidates = tables["queries"], tables["candidates"]
    query, grade = (
        candidates[name] if kept is None else candidates[name][kept] for name in ("query", "grade")
    )
    return PartRows(features, grade, queries["weight"][query], query, queries["fold"][query])


def _enough(data: Data) -> Data:
    if len(np.unique(data.query[data.is_rankable()])) < LEAST_QUERIES:
        raise DenotaError(_TOO_FEW)
    return data


def shortlists(
    source: CaseSource, parts: Sequence[Tables], settings: Settings, draft: Stage | None, progress: Progress
) -> list[Shortlist]:
    first, later = settings.first_features, settings.later_features
    cuts = []
    for tables in parts:
        query, features = tables["candidates"]["query"], _selected(tables, first)
        scores = draft.score(features, tables["queries"]["fold"][query]) if draft else None
        cuts.append(cut(query, features, scores))
    further = source.tables(list(later), progress, cuts)
    return [
        Shortlist(
            tables,
            drafted.stays.nonzero()[0],
            drafted.probability[drafted.stays],
            {**drafted.kept_rows(_selected(tables, first)), **_selected(own, later)},
        )
        for tables, drafted, own in zip(parts, cuts, further, strict=True)
    ]


def winners_of(kept: Shortlist, ranker: Stage) -> Winners:
    query, folds = kept.column("query"), kept.tables["queries"]["fold"]
    by_row = {**kept.features, "answerable": kept.column("answerable")}
    scores = ranker.score(kept.features, folds[query])
    winner, table = winner_features(
        query, len(folds), by_row, kept.draft_probability, scores, kept.tables["unanswered queries"]
    )
    return Winners(kept.tables, np.append(kept.rows, -1)[winner], table)


def _right_rows(winners: Winners) -> PartRows:
    right = np.append(winners.tables["candidates"]["grade"], 0)[winners.winner] > 0
    rows = _nil_rows(winners)
    return rows._replace(labels=right, weights=rows.weights * (winners.winner >= 0))


def _nil_rows(winners: Winners) -> PartRows:
    queries = winners.tables["queries"]
    return PartRows(
        winners.features,
        queries["is_nil"],
        queries["weight"],
        np.arange(len(winners.winner)),
        queries["fold"],
    )


def span_rows(winners: Winners, without: Sequence[Model]) -> PartRows:
    tables, spans, folds = winners.tables, winners.tables["spans"], winners.tables["queries"]["fold"]
    by_fold = [decide(model, winners.winner, winners.features) for model in without]
    by_query = span_evidence.of_queries(
        tables["features of spans' candidates"], winners.winner, winners.features
    )
    by_query |= {
        name: np.choose(folds, [getattr(each, name) for each in by_fold]) for name in ("right", "nil")
    }
    overlaps = tables["overlaps"]["one"], tables["overlaps"]["other"]
    edges = spans["start"], spans["end"]
    table = span_evidence.span_features(
        dict(tables["features of spans"]), by_query, spans["query"], edges, overlaps
    )
    weights, query = spans["weight"], spans["query"]
    return PartRows(table, spans["is_name"], weights, query, folds[query])
