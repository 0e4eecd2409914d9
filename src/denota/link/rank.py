"""Order each query's candidates: cheap features and a draft model prune, then the rest decide."""

from dataclasses import dataclass

import numpy as np

from denota.features import registry
from denota.link.settings import Settings
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Scorer, Table, sigmoid
from denota.support.arrays import Array, group_ranks

_ALWAYS_KEPT = 3
_MOST_KEPT = 10
# In log odds behind the draft's best.
_HOPELESS = -6.0


@dataclass(frozen=True)
class Shortlist:
    candidates: Candidates
    table: Table


def local_features(passage: Passage, candidates: Candidates, settings: Settings) -> Shortlist:
    return Shortlist(candidates, registry.compute(settings.features(collective=False), passage, candidates))


def shortlist(passage: Passage, everyone: Shortlist, settings: Settings, draft: Scorer | None) -> Shortlist:
    candidates, table = everyone.candidates, dict(everyone.table)
    if draft:
        table["draft"] = scores = draft.score(table)
        chance = sigmoid(scores)
        candidates.belief = chance / np.maximum(candidates.sum(chance), 1)
        table["draft_gap"] = gaps = candidates.gap(scores)
        ranks = group_ranks(candidates.query, scores)
        kept = (ranks < _ALWAYS_KEPT) | ((ranks < _MOST_KEPT) & (gaps > _HOPELESS))
        candidates = candidates.where(kept)
        table = {name: values[kept] for name, values in table.items()}
    else:
        candidates.belief = _most_similar(candidates, table)
    return Shortlist(
        candidates, table | registry.compute(settings.features(collective=True), passage, candidates)
    )


def _most_similar(candidates: Candidates, table: Table) -> Array:
    """Santos's provisional winner has the most similar text."""
    likeness = table.get("body_passage", np.zeros(len(candidates)))
    return np.asarray(group_ranks(candidates.query, likeness) == 0, np.float64)
