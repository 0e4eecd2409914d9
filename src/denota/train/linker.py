"""Fit a linker's models to cases, stage by stage."""

from collections.abc import Sequence

import numpy as np

from denota.errors import DenotaError
from denota.link.model import Calibrated, Model
from denota.link.rank import shortlist
from denota.link.settings import Settings
from denota.link.shapes import Shortlist
from denota.link.validate import validation_features
from denota.models.scorers import Scorer, Table, matrix
from denota.support.arrays import Array
from denota.support.progress import Progress
from denota.train import learners
from denota.train.cases import Case
from denota.train.data import Data
from denota.train.examples import fold_of

_LEAST_QUERIES = 20
_CALIBRATION_ONE_IN = 7

Part = tuple[Table, Array, Array, Array]


def fit(cases: Sequence[Case], settings: Settings, progress: Progress) -> Model:
    calibrating = np.array([fold_of(case.origin, _CALIBRATION_ONE_IN, "calibration") == 0 for case in cases])
    local = [name for _, names in settings.features(collective=False) for name in names]
    # Cases may hold more features than these settings use, as in an ablation.
    retrieved = [
        Shortlist(c.retrieved.candidates, {name: c.retrieved.table[name] for name in local}) for c in cases
    ]

    def candidate_data(lists: Sequence[Shortlist]) -> Data:
        parts = [
            (
                each.table,
                case.grades(each.candidates),
                case.weights[each.candidates.query],
                each.candidates.query,
            )
            for case, each, held_out in zip(cases, lists, calibrating, strict=True)
            if not held_out
        ]
        data = _stacked(parts) if parts else None
        if data is None or not len(data.query) or len(np.unique(data.rankable().query)) < _LEAST_QUERIES:
            raise DenotaError(
                f"Training needs at least {_LEAST_QUERIES} labelled names that have several candidates in the KB. "
                "Give more labelled documents, or keep the shipped model."
            )
        return data

    progress.update("Training the draft", 0.0)
    draft = learners.draft(candidate_data(retrieved)) if settings.draft else None
    progress.update("Training the ranker", 0.3)
    lists = [
        shortlist(case.passage, each, settings, draft)[1] for case, each in zip(cases, retrieved, strict=True)
    ]
    ranker = learners.RANKERS[settings.ranker](candidate_data(lists))
    progress.update("Training the validator", 0.7)
    rights, nils = zip(
        *(_winner_parts(case, each, ranker) for case, each in zip(cases, lists, strict=True)), strict=True
    )
    return Model(
        settings,
        draft,
        ranker,
        _validator(rights, calibrating, settings),
        _validator(nils, calibrating, settings),
    )


def _winner_parts(case: Case, kept: Shortlist, ranker: Scorer) -> tuple[Part, Part]:
    winner, table = validation_features(case.passage, kept, ranker.score(kept.table))
    right = np.append(case.grades(kept.candidates), 0)[winner] > 0
    query = np.arange(len(winner))
    return (table, right, case.weights * (winner >= 0), query), (table, case.is_nil(), case.weights, query)


def _validator(parts: Sequence[Part], calibrating: Array, settings: Settings) -> Calibrated:
    data = _stacked(parts)
    held_out = calibrating[data.query >> 32]
    training = data.where(~held_out)
    learner = learners.VALIDATORS[settings.validator]
    scorer = learner(training) if len(np.unique(training.labels)) > 1 else learners.constant(data.features)
    return learners.calibrate(scorer, data.where(held_out))


def _stacked(parts: Sequence[Part]) -> Data:
    """The rows that have a weight, with queries numbered apart."""
    features = tuple(parts[0][0])
    pieces = [
        (
            matrix(table, features)[kept],
            labels[kept].astype(np.int8),
            weights[kept],
            number << 32 | query[kept],
        )
        for number, (table, labels, weights, query) in enumerate(parts)
        for kept in [weights > 0]
    ]
    return Data(features, *(np.concatenate(column) for column in zip(*pieces, strict=True)))
