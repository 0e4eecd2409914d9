"""What each feature added to the models' scores."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from denota.documents import Reason
from denota.kb.schema import Level
from denota.models.scorers import Scorer, Table
from denota.pipeline.features.registry import GROUPS
from denota.pipeline.model import Model
from denota.pipeline.shapes import Outcome
from denota.support.arrays import Array

_FAMILY = {name: group.family for group in GROUPS.values() for name in group.features}
_MEANING = {name: meaning for group in GROUPS.values() for name, meaning in group.features.items()}
_MEANING |= {
    "score": "its score from the ranker",
    "score_share": "its share of the ranker's scores",
    "score_margin": "its lead over the runner-up",
    "draft": "its score from the first pass",
    "answerable_share": "the share of the ranker's scores that goes to entities with an entry",
    "answerable_belief": "the first pass's probability that some entity with an entry is meant",
}
_DRAFT = ("draft", "draft_gap")
# Features are stored as the models like them, and shown as people do.
_SHOWN: dict[str, Callable[[float], str]] = {
    **dict.fromkeys(
        [
            "name_links",
            "name_total",
            "links",
            "named_in",
            "length",
            "other_names",
            "name_in_kb_text",
            "passage_words",
        ],
        lambda value: f"{np.expm1(value):,.0f}",
    ),
    **dict.fromkeys(["population", "area"], lambda value: f"{float(f'{10**value - 1:.4g}'):,.0f}"),
    **dict.fromkeys(
        ["near_km", "mean_km", "least_km", "spread_km"], lambda value: f"{np.exp(value) - 10:,.0f} km"
    ),
    **{name: lambda value: f"no. {value + 1:.0f}" for name in _MEANING if name.endswith("_rank")},
    **dict.fromkeys(
        ["match", "match_long_form", "match_qualified", "match_variant", "match_shorter", "match_best"],
        lambda value: ("not at all", "by a part", "by links", "by another name", "by its own name")[
            int(value)
        ],
    ),
    "level": lambda value: Level(int(value)).name.lower().replace("_", " "),
}
_YES_OR_NO = (
    "is_",
    "has_",
    "in_",
    "holds_qualified",
    "holds_namesake",
    "inside_",
    "title_in",
    "equal",
    "any_in",
    "from_list",
    *("same_ordinal", "same_gender", "same_order", "same_first", "same_last"),
    "on_disambiguation_page",
)


@dataclass(frozen=True)
class Weights:
    outcome: Outcome
    query: int
    rows: Array  # of the winner, and of any runner-up
    model: Model

    @cached_property
    def _contest(self) -> Table:
        return _rows(self.outcome.shortlist.table, self.rows)

    @cached_property
    def _validation(self) -> Table:
        return _rows(self.outcome.validation, np.array([self.query]))

    @cached_property
    def by_model(self) -> bool:
        """Whether the model's own ranker gave the scores. Another's reasons cannot be known."""
        return bool(np.allclose(self.model.ranker.score(self._contest), self.outcome.scores[self.rows]))

    @cached_property
    def lead(self) -> dict[str, float]:
        """To the winner's lead over the runner-up."""
        return self._credited(self.model.ranker, self._contest)

    @cached_property
    def _right(self) -> dict[str, float]:
        return self._credited(self.model.right.scorer, self._validation)

    @cached_property
    def for_link(self) -> dict[str, float]:
        """To the winner's own score, on which the validator mostly rests, and to the validator's."""
        ranked = self._credited(self.model.ranker, self._validation) if self.by_model else {}
        return {name: ranked.get(name, 0) + self._right.get(name, 0) for name in ranked | self._right}

    @property
    def against_link(self) -> dict[str, float]:
        nil = self._credited(self.model.nil.scorer, self._validation)
        return {name: nil.get(name, 0) - self.for_link.get(name, 0) for name in nil | self.for_link}

    def reasons(self, in_contest: bool) -> tuple[Reason, ...]:
        if in_contest and len(self.rows) > 1 and self.by_model:
            return _reasons(self.lead, self._contest)
        # With no rival to beat, or a winner turned down, the answer was the validator's.
        return _reasons(self._right, self._validation)

    def _credited(self, scorer: Scorer, table: Table) -> dict[str, float]:
        added = _added(scorer, table)
        if self.model.draft:
            _credit_draft(added, _added(self.model.draft, table))
        return added


def _rows(table: Table, rows: Array) -> Table:
    return {name: values[rows] for name, values in table.items()}


def _added(scorer: Scorer, table: Table) -> dict[str, float]:
    """By each feature to the first row, less what it added to the second if there is one."""
    first, *second = scorer.contributions(table)
    return dict(zip(scorer.features, (first - sum(second)).tolist(), strict=True))


def _credit_draft(added: dict[str, float], to_draft: dict[str, float]) -> None:
    """The draft's score is itself a feature. Pass its credit on to the features that made it."""
    total = sum(to_draft.values())
    if abs(total) > 0.25:
        credit = sum(added.pop(name, 0.0) for name in _DRAFT)
        for name, value in to_draft.items():
            added[name] = added.get(name, 0.0) + credit * value / total


def _reasons(added: dict[str, float], table: Table) -> tuple[Reason, ...]:
    families: dict[str, dict[str, float]] = defaultdict(dict)
    for name, value in added.items():
        families[_FAMILY.get(name, "scores")][name] = value
    reasons = []
    for family, features in families.items():
        weight = sum(features.values())
        if abs(weight) >= 0.005:
            lead = max(
                features, key=lambda name: (_is_telling(name, table), features[name] * np.sign(weight))
            )
            shown = [_shown(lead, float(value)) for value in table[lead]]
            values = f"{shown[0]} for both" if shown[1:] == shown[:1] else " against ".join(shown)
            meaning = _MEANING.get(lead, lead.replace("_", " ")).removesuffix(", in log km")
            reasons.append(Reason(family, round(weight, 2), f"{meaning}: {values}"))
    return tuple(sorted(reasons, key=lambda reason: -abs(reason.weight)))


def _is_telling(name: str, table: Table) -> bool:
    """Whether a feature's values would make sense to a reader."""
    shown = [_shown(name, float(value)) for value in table[name]]
    return not name.endswith("_gap") and len(set(shown)) == len(shown) and shown[0] != "unknown"


def _shown(name: str, value: float) -> str:
    if np.isnan(value):
        return "unknown"
    if name.startswith(_YES_OR_NO):
        return "yes" if value else "no"
    return _SHOWN[name](value) if name in _SHOWN else f"{round(value, 3):g}"
