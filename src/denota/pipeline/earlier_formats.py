"""Linkers of formats 1 and 2, made to read today's features. Their files stay as they are."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from denota.models.scorers import Forest, Linear, Scorer
from denota.support.arrays import Array

_NAMES_IN_FORMAT_1 = {
    "fame": "named_in",
    "fame_share": "named_in_share",
    "is_listed": "on_disambiguation_page",
}
# The other groups were computed for every candidate.
_AFTER_THE_DRAFT = {"shared names", "coherence", "distances", "graph", "geometry", "position"}
_KEPT_SETTINGS = ("name", "only", "draft", "ranker", "validator", "clustering")
_DELETED = frozenset(
    """
    has_long_form has_qualifier is_typed long_form_known prior_long_form match_qualified_elsewhere is_bold is_code
    equal contains starts_name ends_name starts_mention ends_mention long_form_jaccard is_named_after lead_window
    lead_adjacent lead_gap any_in_qualifier region_joint region_came_first outside_stated_region calling_said
    role_offset within_700km could_be_near could_be_near_gap holds_places likely_holds_places is_acronym
    is_abbreviation has_honorific names_place from_list
    """.split()  # noqa: SIM905
)


def migrated(
    model_format: int, settings: Mapping[str, Any], scorers: Mapping[str, Scorer]
) -> tuple[dict[str, Any], dict[str, Scorer]]:
    stages = {
        "first_groups": [group for group in settings["groups"] if group not in _AFTER_THE_DRAFT],
        "later_groups": [group for group in settings["groups"] if group in _AFTER_THE_DRAFT],
    }
    renamed, current = _NAMES_IN_FORMAT_1 if model_format == 1 else {}, {}
    for role, scorer in scorers.items():
        named = replace(scorer, features=tuple(map(renamed.get, scorer.features, scorer.features)))
        current[role] = without_features(named, _DELETED)
    return stages | {name: settings[name] for name in _KEPT_SETTINGS} | {"least_confidence": 0.0}, current


def without_features(scorer: Scorer, gone: Collection[str]) -> Scorer:
    is_kept = np.array([name not in gone for name in scorer.features])
    features = tuple(name for name in scorer.features if name not in gone)
    if isinstance(scorer, Linear):  # for which a missing value is the mean, and adds nothing
        return Linear(features, scorer.mean[is_kept], scorer.weights[is_kept], scorer.bias)
    return scorer if is_kept.all() else _without_splits(scorer, features, is_kept)


def _without_splits(forest: Forest, features: tuple[str, ...], is_kept: Array) -> Forest:
    """Where a feature is gone, every row goes the way that most took. The leaves there shift, to keep their mean."""
    column, threshold, value = forest.column.copy(), forest.threshold.copy(), forest.value.copy()
    new_column = np.append(is_kept.cumsum() - 1, is_kept.cumsum() - 1 + len(features))
    shift, nodes = np.zeros(len(value), np.float32), forest.roots
    while len(nodes := nodes[forest.left[nodes] != nodes]):
        left, is_gone = forest.left[nodes], ~is_kept[forest.column[nodes] % len(is_kept)]
        # A node's value is the mean of its children's, so it lies nearer to that of the fuller one.
        to_left, to_right = (
            forest.value[nodes] - forest.value[left],
            forest.value[nodes] - forest.value[left + 1],
        )
        goes_right = np.abs(to_right) < np.abs(to_left)
        shift[left], shift[left + 1] = shift[nodes] + is_gone * to_left, shift[nodes] + is_gone * to_right
        # NaN counts as infinite in the second copy of the columns, and no value is as low as -infinity.
        column[nodes] = np.where(is_gone, len(features), new_column[forest.column[nodes]])
        threshold[nodes] = np.where(is_gone, np.where(goes_right, -np.inf, np.inf), threshold[nodes])
        nodes = np.append(left, left + 1)
    return replace(forest, features=features, column=column, threshold=threshold, value=value + shift)
