"""Decide whether each query's winner is a link or a NIL, and how sure that is."""

import numpy as np

from denota.features import entities, mention
from denota.features.group import of_winners
from denota.link.model import Model
from denota.link.shapes import Passage, Shortlist, Verdicts
from denota.models.scorers import Table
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
    query, count, answerable = candidates.query, candidates.queries, ~candidates.facts["outside"]
    winner, table = score_features(query, scores, count)
    shares = group_softmax(query, scores, count)
    by_row = {**shortlist.table, "score_share": shares, "answerable": answerable}
    table |= of_winners(by_row, winner)
    table["answerable_share"] = np.bincount(query, shares * answerable, count)
    table["answerable_belief"] = np.bincount(query, candidates.belief * answerable, count)
    if "words" in table and len(unanswered := (winner < 0).nonzero()[0]):
        for name, values in mention.of_queries(passage, unanswered).items():
            table[name][unanswered] = values
    if "reads_as_PER" in table:
        table |= entities.of_queries(passage)
    return winner, table


def decide(model: Model, winner: Array, table: Table) -> Verdicts:
    answerable = table["answerable"] == 1
    right, nil = model.right.probability(table) * (winner >= 0), model.nil.probability(table)
    # For an answerable winner the two exclude each other.
    excess = np.where(answerable, np.maximum(right + nil, 1), 1)
    right, nil = right / excess, nil / excess
    linked = answerable if model.settings.validator == "none" else answerable & (right > nil)
    return Verdicts(winner, linked, right, nil)
