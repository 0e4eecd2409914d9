"""Choose among the proposed spans, now that each has been linked."""

from bisect import bisect_right
from itertools import accumulate, chain, pairwise

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.spans import span_features
from denota.pipeline.model import Calibrated
from denota.pipeline.shapes import Name, Passage, Shortlist, Verdicts
from denota.support.arrays import Array, group_max

# A mention adds to the expected F1 when its probability is over half of that F1.
_WORTH_GIVING = 0.4


def choose(
    passage: Passage, shortlist: Shortlist, validation: Table, verdicts: Verdicts, spans: Calibrated
) -> list[dict[Name, float]]:
    """Each stretch's names to answer, with the probability that just its span is a name."""
    names = passage.names
    is_open = np.array([name.is_open for name in names])
    if not is_open.any():
        return [{name: name.chance for name in each.names if name.asked} for each in passage.stretches]
    chances = spans.probability(span_features(passage, shortlist.candidates, validation, verdicts)) * is_open
    one, other = passage.overlaps
    # Of spans that overlap, at most one is right.
    chances /= np.fmax(chances + group_max(one, chances[other], len(names)), 1)
    edges, gains = passage.occurrences[:, 1:], chances - _WORTH_GIVING
    bounds = list(pairwise([0, *accumulate(len(each.names) for each in passage.stretches)]))
    chosen = [
        [first + at for at in _best_apart(edges[first:last], gains[first:last])] for first, last in bounds
    ]
    replaced = set(one[np.isin(other, [*chain(*chosen)])].tolist())
    return [
        {names[at]: names[at].chance for at in range(*span) if names[at].given and at not in replaced}
        | {names[at]: float(chances[at]) for at in own}
        for span, own in zip(bounds, chosen, strict=True)
    ]


def _best_apart(edges: Array, gains: Array) -> list[int]:
    """The spans that do not overlap and gain most, by weighted interval scheduling."""
    rows = sorted((gains > 0).nonzero()[0].tolist(), key=lambda row: edges[row, 1])
    ends = edges[rows, 1].tolist()
    before = [bisect_right(ends, start) for start in edges[rows, 0].tolist()]
    best = [0.0]
    for earlier, gain in zip(before, gains[rows].tolist(), strict=True):
        best.append(max(best[-1], best[earlier] + gain))
    chosen, count = [], len(rows)
    while count:
        if best[count] > best[count - 1]:
            chosen.append(rows[count - 1])
            count = before[count - 1]
        else:
            count -= 1
    return chosen
