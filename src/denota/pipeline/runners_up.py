"""The candidates that an answer shows."""

from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np

from denota.documents import Candidate
from denota.kb.schema import Entity, distinct_labels
from denota.pipeline.outcome import Outcome
from denota.support.arrays import Array


def runners_up(
    outcome: Outcome,
    query: Array,
    count: Array,
    span_probability: Array,
    entities: Callable[[Iterable[int]], dict[int, Entity]],
) -> list[tuple[Candidate, ...] | None]:
    """For each span, with its query. The entries that may be the same as its winner are there, however few are asked for."""
    winners = np.append(outcome.candidates.entity, -1)[outcome.verdicts.winner[query]].tolist()
    doubted = list(map(outcome.batch.kb.entries_in_doubt, winners))
    wanted = [at for at, asked in enumerate(zip(count.tolist(), doubted, strict=True)) if any(asked)]
    ranked = {own: _ranked(outcome, own) for own in set(query[wanted].tolist())}
    chosen = {
        at: dict.fromkeys([*list(ranked[query[at]])[: max(count[at], 1)], *doubted[at]]) for at in wanted
    }
    known = entities(chain(*chosen.values()))
    shown: list[tuple[Candidate, ...] | None] = [None] * len(query)
    for at, rows in chosen.items():
        probabilities = (
            round(float(span_probability[at] * ranked[query[at]].get(row, 0)), 3) for row in rows
        )
        own = [known[row] for row in rows]
        shown[at] = tuple(
            Candidate(each.id, label, probability, each.outside)
            for each, label, probability in zip(own, distinct_labels(own), probabilities, strict=True)
        )
    return shown


def _ranked(outcome: Outcome, query: int) -> dict[int, float]:
    """The winner with its calibrated probability, then the others, in the ranker's proportion to it."""
    kept, cut = (
        np.arange(*each.query.searchsorted([query, query + 1]))
        for each in (outcome.candidates, outcome.retrieved)
    )
    if not len(kept):
        return {}
    kept, right = kept[(-outcome.scores[kept]).argsort(kind="stable")], outcome.verdicts.right[query]
    others = right * np.exp(outcome.scores[kept[1:]] - outcome.scores[kept[0]])
    probabilities = [right, *(others * min(1.0, (1 - right) / max(others.sum(), 1e-12)))]
    ranked = dict(zip(outcome.candidates.entity[kept].tolist(), probabilities, strict=True))
    for entity in outcome.retrieved.entity[
        cut[(-outcome.cut.probability[cut]).argsort(kind="stable")]
    ].tolist():
        ranked.setdefault(entity, 0.0)
    return ranked
