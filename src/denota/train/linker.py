"""Fit a linker's models to cases, stage by stage.

Each stage learns from what the one before says of cases that it did not train on, as it will in use.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from denota.errors import DenotaError
from denota.features.spans import span_features
from denota.link.model import Calibrated, Model
from denota.link.rank import shortlist
from denota.link.settings import Settings
from denota.link.shapes import Shortlist
from denota.link.validate import decide, validation_features
from denota.models.scorers import Scorer, Table, matrix
from denota.support.arrays import Array, owners
from denota.support.progress import Progress
from denota.train import learners
from denota.train.calibration import platt_scaling
from denota.train.cases import Case
from denota.train.data import Data, Packed
from denota.train.examples import fold_of
from denota.train.trees import fit_forest

_LEAST_QUERIES = 20
_FOLDS = 2
_RISING_FOR_SPANS = ("chance", "chance_elsewhere", "in_own_list")

Part = tuple[Table, Array, Array, Array]
"""Of one case: the features, labels, weights and query of each row."""


@dataclass(frozen=True)
class _Stage:
    whole: Scorer
    without: list[Scorer]  # each fold


def fit(cases: Sequence[Case], settings: Settings, progress: Progress, *, with_spans: bool = False) -> Model:
    folds = np.array([fold_of(case.origin, _FOLDS, "stacking") for case in cases])
    local = [name for _, names in settings.features(collective=False) for name in names]
    # Cases may hold more features than these settings use, as in an ablation.
    retrieved = [
        each if len(each.table) == len(local) else replace(each, table=Packed(each.table, local))
        for each in (case.retrieved for case in cases)
    ]

    progress.update("Training the draft", 0.0)
    draft = _stage(learners.draft, _candidates(cases, retrieved), folds) if settings.draft else None
    progress.update("Training the ranker", 0.3)
    lists = [
        _packed(shortlist(case.passage, each, settings, draft.without[fold] if draft else None)[1])
        for case, each, fold in zip(cases, retrieved, folds, strict=True)
    ]
    ranker = _stage(learners.RANKERS[settings.ranker], _candidates(cases, lists), folds)

    progress.update("Training the validator", 0.7)
    winners = [
        _winners(case, each, ranker.without[fold])
        for case, each, fold in zip(cases, lists, folds, strict=True)
    ]
    rights, nils = zip(*map(_winner_parts, cases, lists, winners), strict=True)
    (right, rights_without), (nil, nils_without) = (
        _calibrated(learners.VALIDATORS[settings.validator], _stacked(parts), folds)
        for parts in (rights, nils)
    )
    model = Model(settings, draft.whole if draft else None, ranker.whole, right, nil)
    if not with_spans:
        return model

    progress.update("Training the choice of spans", 0.9)
    without = [
        replace(model, right=one, nil=other) for one, other in zip(rights_without, nils_without, strict=True)
    ]
    raw = [at for at, case in enumerate(cases) if any(truth.span_weight for truth in case.truths)]
    parts = [_span_part(cases[at], lists[at], winners[at], without[folds[at]]) for at in raw]
    return replace(model, spans=_calibrated(_span_forest, _stacked(parts), folds[raw])[0])


def _candidates(cases: Sequence[Case], lists: Sequence[Shortlist]) -> Data:
    parts = [
        (each.table, case.grades(each.candidates), case.weights[each.candidates.query], each.candidates.query)
        for case, each in zip(cases, lists, strict=True)
    ]
    data = _stacked(parts) if parts else None
    if data is None or not len(data.query) or len(np.unique(data.rankable().query)) < _LEAST_QUERIES:
        raise DenotaError(
            f"Training needs at least {_LEAST_QUERIES} labelled names that have several candidates in the KB. "
            "Give more labelled documents, or keep the shipped model."
        )
    return data


def _packed(kept: Shortlist) -> Shortlist:
    return replace(kept, table=Packed(kept.table))


def _winners(case: Case, kept: Shortlist, ranker: Scorer) -> tuple[Array, Table]:
    winner, table = validation_features(case.passage, kept, ranker.score(kept.table))
    return winner, Packed(table)


def _winner_parts(case: Case, kept: Shortlist, winners: tuple[Array, Table]) -> tuple[Part, Part]:
    winner, table = winners
    right = np.append(case.grades(kept.candidates), 0)[winner] > 0
    query = np.arange(len(winner))
    return (table, right, case.weights * (winner >= 0), query), (table, case.is_nil(), case.weights, query)


def _span_forest(data: Data) -> Scorer:
    return fit_forest(
        data.features,
        data.rows,
        data.labels,
        data.weights,
        trees=150,
        rising=_RISING_FOR_SPANS,
        learning_rate=0.15,
        num_leaves=64,
    )


def _span_part(case: Case, kept: Shortlist, winners: tuple[Array, Table], model: Model) -> Part:
    table = span_features(case.passage, kept.candidates, winners[1], decide(model, *winners))
    labels, weights = np.array([(truth.is_name, truth.span_weight) for truth in case.truths]).T
    return Packed(table), labels, weights, np.arange(len(labels))


def _stage(learner: Callable[[Data], Scorer], data: Data, folds: Array) -> _Stage:
    whole, fold = learner(data), folds[data.query >> 32]
    rests = (data.where(fold != each) for each in range(_FOLDS))
    # A few labelled documents may leave a fold with nothing to learn from.
    return _Stage(whole, [learner(rest) if _teaches(rest) else whole for rest in rests])


def _teaches(data: Data) -> bool:
    return len(data.query) > 0 and min(np.bincount(data.labels > 0, minlength=2)) >= _LEAST_QUERIES // 2


def _calibrated(
    learner: Callable[[Data], Scorer], data: Data, folds: Array
) -> tuple[Calibrated, list[Calibrated]]:
    """The whole model and those without each fold, all with the scaling that suits the latter's scores."""
    stage = _stage(
        learner if len(np.unique(data.labels)) > 1 else lambda _: learners.constant(data.features),
        data,
        folds,
    )
    scores = np.empty(len(data.query))
    for fold, scorer in enumerate(stage.without):
        rows = folds[data.query >> 32] == fold
        scores[rows] = scorer.score(dict(zip(data.features, data.rows[rows].T, strict=True)))
    line = platt_scaling(scores, data)
    return Calibrated(stage.whole, *line), [Calibrated(each, *line) for each in stage.without]


def _stacked(parts: Sequence[Part]) -> Data:
    """The rows that have a weight, with queries numbered apart."""
    features = tuple(parts[0][0])
    labels, weights, query = (np.concatenate([part[column] for part in parts]) for column in (1, 2, 3))
    query, kept = owners(np.array([len(part[1]) for part in parts])) << 32 | query, weights > 0
    # Filled in place, since these rows are most of training's memory.
    rows, filled = np.empty((kept.sum(), len(features)), np.float32), 0
    for table, _, own_weights, _ in parts:
        own = matrix(table, features)[own_weights > 0]
        rows[filled : filled + len(own)] = own
        filled += len(own)
    return Data(features, rows, labels[kept].astype(np.int8), weights[kept], query[kept])
