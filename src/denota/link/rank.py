"""Order each query's candidates: cheap features and a draft model prune, then the rest decide."""

import numpy as np

from denota.features import registry
from denota.link.settings import Settings
from denota.link.shapes import Candidates, Passage, Shortlist
from denota.models.scorers import Scorer, Table, sigmoid
from denota.support.arrays import Array, group_ranks

_ALWAYS_KEPT = 3
_MOST_KEPT = 10
# In log odds behind the draft's best.
_HOPELESS = -6.0


def local_features(passage: Passage, candidates: Candidates, settings: Settings) -> Shortlist:
    return Shortlist(candidates, registry.compute(settings.features(collective=False), passage, candidates))


def shortlist(
    passage: Passage, everyone: Shortlist, settings: Settings, draft: Scorer | None
) -> tuple[Candidates, Shortlist]:
    """All the candidates with their provisional probabilities, and those that stay with their further features."""
    candidates, table = everyone.candidates, everyone.table
    if draft:
        scores = draft.score(table)
        chance, gaps = sigmoid(scores), candidates.gap(scores)
        believed = candidates.believing(chance / np.maximum(candidates.sum(chance), 1))
        ranks = group_ranks(candidates.query, scores)
        stays = (ranks < _ALWAYS_KEPT) | ((ranks < _MOST_KEPT) & (gaps > _HOPELESS))
        kept = believed.where(stays)
        rows = stays.nonzero()[0]
        table = {name: values[rows] for name, values in {**table, "draft": scores, "draft_gap": gaps}.items()}
    else:
        kept = believed = candidates.believing(_most_similar(candidates, table))
    collective = registry.compute(settings.features(collective=True), passage, kept)
    return believed, Shortlist(kept, {**table, **collective})


def _most_similar(candidates: Candidates, table: Table) -> Array:
    """Santos's provisional winner has the most similar text."""
    likeness = table.get("body_passage", np.zeros(len(candidates)))
    return np.asarray(group_ranks(candidates.query, likeness) == 0, np.float64)
