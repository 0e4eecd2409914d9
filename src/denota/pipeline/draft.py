"""Cut each query's candidates by cheap features and a first model, so that the rest are computed for few."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from denota.models.scorers import Table, sigmoid
from denota.pipeline.features.group import Ground, rising
from denota.pipeline.tables import Candidates
from denota.support.arrays import Array, group_max, group_ranks

_ALWAYS_KEPT = 2
# In log odds: under 1%. Where the facts cannot tell many namesakes apart all are, so those near the best stay too.
_HOPELESS, _NEAR_THE_BEST = -4.6, -2.0
FEATURES = {
    Ground.NONE: {
        "draft": rising("its score from the first pass"),
        "draft_gap": rising("how much higher another candidate's score from the first pass is"),
    },
}


class Cut(NamedTuple):
    """Each has a row for each candidate."""

    probability: Array
    stays: Array
    features: Table  # the draft's own

    def kept_rows(self, features: Table) -> Table:
        rows = self.stays.nonzero()[0]
        return {name: values[rows] for name, values in {**features, **self.features}.items()}

    def kept(self, candidates: Candidates) -> Candidates:
        kept = replace(candidates, draft_probability=self.probability, features={}).where(self.stays)
        return kept.with_features(self.kept_rows(candidates.features))


def cut(query: Array, features: Table, scores: Array | None) -> Cut:
    """By the draft's scores. With no draft all stay, and Santos's provisional winner has the most similar text."""
    if scores is None:
        likeness = features.get("body_passage", np.zeros(len(query)))
        return Cut(np.asarray(group_ranks(query, likeness) == 0, np.float64), np.ones(len(query), bool), {})
    probability, ranks = sigmoid(scores), group_ranks(query, scores)
    gaps = scores - group_max(query, scores, query.max(initial=0) + 1)[query]
    stays = (ranks < _ALWAYS_KEPT) | (scores > _HOPELESS) | (gaps > _NEAR_THE_BEST)
    probability /= np.maximum(np.bincount(query, probability)[query], 1)
    return Cut(probability, stays, {"draft": scores, "draft_gap": gaps})
