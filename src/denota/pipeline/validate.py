"""Decide whether each query's winner is a link or a NIL, and how sure that is."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features import entities, mention
from denota.pipeline.features.group import of_winners
from denota.pipeline.model import Model
from denota.pipeline.shapes import Candidates, Passage, Shortlist, Verdicts
from denota.support.arrays import Array, group_max, group_ranks, group_softmax, ratio


def score_features(query: Array, scores: Array, queries: int) -> tuple[Array, dict[str, Array]]:
    """Each query's best row, and how its score stands out from the others."""
    ranks = group_ranks(query, scores)
    winner = np.full(queries, -1)
    winner[query[ranks == 0]] = (ranks == 0).nonzero()[0]
    first, last = group_max(query, scores, queries), -group_max(query, -scores, queries)
    second = group_max(query[ranks == 1], scores[ranks == 1], queries)
    count = np.bincount(query, minlength=queries)
    mean = ratio(np.bincount(query, scores, queries), count)
    deviation = np.sqrt(ratio(np.bincount(query, (scores - mean[query]) ** 2, queries), count))
    return winner, {
        "score": first,
        "score_mean": mean,
        "score_deviation": deviation,
        "score_lead": first - mean,
        "score_lead_deviations": ratio(first - mean, deviation),
        "score_margin": first - second,
        "dixon_q": ratio(first - second, first - last),
    }


def validation_features(passage: Passage, shortlist: Shortlist, scores: Array) -> tuple[Array, Table]:
    candidates = shortlist.candidates
    by_row = {**shortlist.table, "answerable": ~candidates.facts["outside"]}
    unanswered = unanswered_features(passage, candidates)
    return winner_features(
        candidates.query, candidates.queries, by_row, candidates.belief, scores, unanswered
    )


def unanswered_features(passage: Passage, candidates: Candidates) -> Table:
    """A row for each query that has no candidate, with the features that need none."""
    numbers = (np.bincount(candidates.query, minlength=candidates.queries) == 0).nonzero()[0]
    if not len(numbers):
        return {}
    types = {name: values[numbers] for name, values in entities.of_queries(passage).items()}
    return {**mention.of_queries(passage, numbers), **types}


def winner_features(
    query: Array, queries: int, by_row: Table, belief: Array, scores: Array, unanswered: Table
) -> tuple[Array, Table]:
    """It reads no passage, so that training can run it on stored rows."""
    winner, table = score_features(query, scores, queries)
    shares, answerable = group_softmax(query, scores, queries), by_row["answerable"]
    table |= of_winners({**by_row, "score_share": shares}, winner)
    table["answerable_share"] = np.bincount(query, shares * answerable, queries)
    table["answerable_belief"] = np.bincount(query, belief * answerable, queries)
    for name in table.keys() & unanswered.keys():
        table[name][winner < 0] = unanswered[name]
    return winner, table


def decide(model: Model, winner: Array, table: Table) -> Verdicts:
    answerable = table["answerable"] == 1
    right, nil = model.right.probability(table) * (winner >= 0), model.nil.probability(table)
    # For an answerable winner the two exclude each other.
    excess = np.where(answerable, np.maximum(right + nil, 1), 1)
    right, nil = right / excess, nil / excess
    linked = answerable if model.settings.validator == "none" else answerable & (right > nil)
    return Verdicts(winner, linked, right, nil)
