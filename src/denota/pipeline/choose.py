"""Choose among the proposed spans, now that each has been linked."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features import spans as evidence
from denota.pipeline.model import Calibrated
from denota.pipeline.tables import Batch, Candidates
from denota.pipeline.validate import Verdicts
from denota.support.arrays import Array, group_max

# A mention adds to the expected F1 when its probability is over half of that F1.
_WORTH_GIVING = 0.4


def span_features(batch: Batch, candidates: Candidates, verdicts: Verdicts) -> Table:
    spans = batch.spans
    by_query = evidence.of_queries(evidence.of_candidates(candidates), verdicts.winner, verdicts.features)
    by_query |= {"right": verdicts.right, "nil": verdicts.nil}
    return evidence.span_features(
        evidence.of_spans(batch), by_query, spans.query, (spans.start, spans.end), spans.overlaps
    )


def choose(batch: Batch, candidates: Candidates, verdicts: Verdicts, model: Calibrated) -> Array:
    """For each span to answer, the probability that just it is a name. NaN for the others."""
    spans = batch.spans
    if not spans.is_open.any():
        return np.where(spans.is_asked, spans.probability, np.nan)
    probability = model.probability(span_features(batch, candidates, verdicts)) * spans.is_open
    one, other = spans.overlaps
    # Of spans that overlap, at most one is right.
    probability /= np.fmax(probability + group_max(one, probability[other], len(spans)), 1)
    is_chosen = probability > _WORTH_GIVING
    rivals = np.unique(one[is_chosen[one] & is_chosen[other]])
    is_chosen[rivals] = best_apart(
        spans.start[rivals], spans.end[rivals], probability[rivals] - _WORTH_GIVING
    )
    stands = (spans.given >= 0) & (np.bincount(one, is_chosen[other], len(spans)) == 0)
    return np.select([is_chosen, stands], [probability, spans.probability], np.nan)


def best_apart(starts: Array, ends: Array, gains: Array) -> Array:
    """Marks the spans that do not overlap and gain most, by weighted interval scheduling."""
    rows = ends.argsort(kind="stable")
    before = ends[rows].searchsorted(starts[rows], "right").tolist()
    best = [0.0]
    for earlier, gain in zip(before, gains[rows].tolist(), strict=True):
        best.append(max(best[-1], best[earlier] + gain))
    is_chosen, count = np.zeros(len(rows), bool), len(rows)
    while count:
        is_chosen[rows[count - 1]] = is_taken = best[count] > best[count - 1]
        count = before[count - 1] if is_taken else count - 1
    return is_chosen
