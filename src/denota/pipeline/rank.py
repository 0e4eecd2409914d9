"""Order each query's candidates: cheap features and a draft model prune, then the rest decide."""

from typing import NamedTuple

import numpy as np

from denota.models.scorers import Scorer, Table, sigmoid
from denota.pipeline.features import registry
from denota.pipeline.settings import Settings
from denota.pipeline.shapes import Candidates, Passage, Shortlist
from denota.support.arrays import Array, group_max, group_ranks

_ALWAYS_KEPT = 3
_MOST_KEPT = 10
# In log odds behind the draft's best.
_HOPELESS = -6.0


def local_features(passage: Passage, candidates: Candidates, settings: Settings) -> Shortlist:
    return Shortlist(candidates, registry.compute(settings.features(collective=False), passage, candidates))


class Pruning(NamedTuple):
    """Each has a row for each candidate."""

    belief: Array  # the provisional probability
    stays: Array
    features: Table  # the draft's own

    def kept(self, table: Table) -> Table:
        rows = self.stays.nonzero()[0]
        return {name: values[rows] for name, values in {**table, **self.features}.items()}


def shortlist(
    passage: Passage, everyone: Shortlist, settings: Settings, draft: Scorer | None
) -> tuple[Candidates, Shortlist]:
    """All the candidates with their provisional probabilities, and those that stay with their further features."""
    candidates, table = everyone.candidates, everyone.table
    pruning = prune(candidates.query, table, draft.score(table) if draft else None)
    believed = candidates.believing(pruning.belief)
    kept = believed.where(pruning.stays)
    collective = registry.compute(settings.features(collective=True), passage, kept)
    return believed, Shortlist(kept, {**pruning.kept(table), **collective})


def prune(query: Array, table: Table, scores: Array | None) -> Pruning:
    """By the draft's scores. With no draft all stay, and Santos's provisional winner has the most similar text."""
    if scores is None:
        likeness = table.get("body_passage", np.zeros(len(query)))
        return Pruning(
            np.asarray(group_ranks(query, likeness) == 0, np.float64), np.ones(len(query), bool), {}
        )
    chance, ranks = sigmoid(scores), group_ranks(query, scores)
    gaps = scores - group_max(query, scores, query.max(initial=0) + 1)[query]
    stays = (ranks < _ALWAYS_KEPT) | ((ranks < _MOST_KEPT) & (gaps > _HOPELESS))
    belief = chance / np.maximum(np.bincount(query, chance)[query], 1)
    return Pruning(belief, stays, {"draft": scores, "draft_gap": gaps})
