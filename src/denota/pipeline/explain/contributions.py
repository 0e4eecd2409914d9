"""What each feature added to the models' scores, for many queries at once."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

import numpy as np

from denota.documents import Reason
from denota.models.scorers import Scorer, Table, matrix
from denota.pipeline import draft, validate
from denota.pipeline.features.group import Feature, Ground
from denota.pipeline.outcome import Outcome
from denota.pipeline.registry import GROUPS
from denota.support.arrays import Array

_DECLARED = [
    *((group.family, group.declared) for group in GROUPS.values()),
    *(("scores", stage.FEATURES) for stage in (draft, validate)),
]
_FEATURES: dict[str, tuple[str, Ground, Feature]] = {
    name: (family, ground, feature)
    for family, declared in _DECLARED
    for ground, features in declared.items()
    for name, feature in features.items()
}
_LEAST_SHOWN, _LEAST_DRAFT = 0.005, 0.25


class Contributions:
    """Each matrix has a row for each of the queries, all of which have a winner, and a column for each of `names`."""

    def __init__(self, outcome: Outcome, queries: Array, runner_up: Array) -> None:
        model, self._has_rival = outcome.model, runner_up >= 0
        self._model, self.names = model, tuple(outcome.verdicts.features)
        self._winners = {name: values[queries] for name, values in outcome.verdicts.features.items()}
        rivals = runner_up[self._has_rival]
        self._rivals = {name: values[rivals] for name, values in outcome.candidates.features.items()}
        # Whether the model's own ranker gave the scores. Another's reasons cannot be known.
        self.by_model = bool(np.allclose(model.ranker.score(self._rivals), outcome.scores[rivals]))
        self._drafted = self._added(model.draft, self._winners)
        self._ranked = self._added(model.ranker if self.by_model else None, self._winners)

    def _added(self, scorer: Scorer | None, table: Table) -> Array:
        added = np.zeros((len(next(iter(table.values()))), len(self.names)))
        if scorer:
            added[:, _places(scorer.features, self.names)] = scorer.contributions(table)
        return added

    def _credited(self, added: Array, to_draft: Array) -> Array:
        """The draft's score is itself a feature. Pass its credit on to the features that made it."""
        total, is_draft = (
            to_draft.sum(axis=1, keepdims=True),
            np.isin(self.names, list(draft.FEATURES[Ground.NONE])),
        )
        passed = added * is_draft * (np.abs(total) > _LEAST_DRAFT)
        return np.asarray(
            added - passed + passed.sum(axis=1, keepdims=True) * to_draft / np.where(total, total, 1)
        )

    @cached_property
    def lead(self) -> Array:
        """To the winner's lead over the runner-up."""
        ranked, drafted = self._ranked.copy(), self._drafted.copy()
        ranked[self._has_rival] -= self._added(self._model.ranker, self._rivals)
        drafted[self._has_rival] -= self._added(self._model.draft, self._rivals)
        return self._credited(ranked, drafted)

    @cached_property
    def _right(self) -> Array:
        return self._credited(self._added(self._model.right.scorer, self._winners), self._drafted)

    @cached_property
    def for_link(self) -> Array:
        """To the winner's own score, on which the validator mostly rests, and to the validator's."""
        return np.asarray(self._credited(self._ranked, self._drafted) + self._right)

    def against_link(self, rows: Array) -> Array:
        nil = self._added(
            self._model.nil.scorer, {name: values[rows] for name, values in self._winners.items()}
        )
        return np.asarray(self._credited(nil, self._drafted[rows]) - self.for_link[rows])

    def by_ground(self, added: Array, grounds: Sequence[Sequence[Ground]]) -> Array:
        """With a column for each of those sets of grounds."""
        return np.asarray(
            added @ np.array([[_FEATURES[name][1] in each for each in grounds] for name in self.names])
        )

    def reasons(self, in_contest: Array) -> list[tuple[Reason, ...]]:
        """By family of features. With no rival to beat, or a winner turned down, the answer was the validator's."""
        in_contest = in_contest & self._has_rival & self.by_model
        added, own = np.where(in_contest[:, None], self.lead, self._right), matrix(self._winners, self.names)
        other = np.full(own.shape, np.inf, np.float32)  # for none
        other[np.ix_(self._has_rival.nonzero()[0].tolist(), _places(tuple(self._rivals), self.names))] = (
            matrix(self._rivals, tuple(self._rivals))
        )
        other[~in_contest] = np.inf
        # Values that would make sense to a reader go first.
        is_telling = (
            ~np.isnan(own)
            & (own.round(3) != other.round(3))
            & [not name.endswith("_gap") for name in self.names]
        )
        found: list[list[Reason]] = [[] for _ in own]
        families = np.array([_FEATURES[name][0] for name in self.names])
        for family in dict.fromkeys(families.tolist()):
            columns = (families == family).nonzero()[0]
            weight = added[:, columns].sum(axis=1)
            lead = columns[
                (added[:, columns] * np.sign(weight)[:, None] + 1e3 * is_telling[:, columns]).argmax(axis=1)
            ]
            rows = (np.abs(weight) >= _LEAST_SHOWN).nonzero()[0]
            told = rows, weight[rows].round(2), lead[rows], own[rows, lead[rows]], other[rows, lead[rows]]
            for row, own_weight, column, value, rivals in zip(*(each.tolist() for each in told), strict=True):
                found[row].append(Reason(family, own_weight, _detail(self.names[column], value, rivals)))
        return [tuple(sorted(each, key=lambda reason: -abs(reason.weight))) for each in found]


@cache
def _places(features: tuple[str, ...], names: tuple[str, ...]) -> list[int]:
    return list(map(names.index, features))


@lru_cache(10_000)
def _detail(name: str, value: float, rivals: float) -> str:
    feature = _FEATURES[name][2]
    shown = ["unknown" if each != each else feature.shown(each) for each in (value, rivals) if each != np.inf]
    return (
        f"{feature.meaning}: {f'{shown[0]} for both' if shown[1:] == shown[:1] else ' against '.join(shown)}"
    )
