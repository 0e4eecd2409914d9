"""Decide whether each query's winner is a link or a NIL, and how sure that is."""

from typing import NamedTuple

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features import mention, name_types
from denota.pipeline.features.group import Feature, Ground, flag, of_winners
from denota.pipeline.model import Model
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array, group_max, group_ranks, group_softmax, ratio

FEATURES = {
    Ground.CLOSE_RIVAL: {
        "score_margin": Feature("its lead over the runner-up"),
        "score_share": Feature("its share of the ranker's scores"),
        "score_lead": Feature("its lead over the mean of the ranker's scores"),
        "score_lead_deviations": Feature("that lead, in standard deviations"),
        "dixon_q": Feature("its lead over the runner-up, as a share of its lead over the last"),
    },
    Ground.NONE: {
        "score": Feature("its score from the ranker"),
        "score_mean": Feature("the mean of the ranker's scores"),
        "score_deviation": Feature("the standard deviation of the ranker's scores"),
        "answerable": flag("it has an entry"),
        "answerable_share": Feature("the share of the ranker's scores that goes to entities with an entry"),
        "answerable_belief": Feature("the first pass's probability that some entity with an entry is meant"),
    },
}


class Verdicts(NamedTuple):
    """For each query."""

    winner: Array  # a row of the candidates, or -1 where it has none
    linked: Array
    right: Array  # the probability that the winner is the right entity
    nil: Array  # the probability that the KB has no answer
    features: Table  # that the validators read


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


def validation_features(batch: Batch, candidates: Candidates, scores: Array) -> tuple[Array, Table]:
    by_row = {**candidates.features, "answerable": ~candidates.facts["outside"]}
    unanswered = unanswered_features(batch, candidates)
    return winner_features(
        candidates.query, len(batch.queries), by_row, candidates.draft_probability, scores, unanswered
    )


def unanswered_features(batch: Batch, candidates: Candidates) -> Table:
    """A row for each query that has no candidate, with the features that need none."""
    unanswered = np.bincount(candidates.query, minlength=len(batch.queries)) == 0
    features = (
        {**batch.once(mention.of_queries), **batch.once(name_types.of_queries)} if unanswered.any() else {}
    )
    return {name: values[unanswered].astype(np.float32) for name, values in features.items()}


def winner_features(
    query: Array, queries: int, by_row: Table, draft_probability: Array, scores: Array, unanswered: Table
) -> tuple[Array, Table]:
    """It reads no batch, so that training can run it on stored rows."""
    winner, table = score_features(query, scores, queries)
    shares, answerable = group_softmax(query, scores, queries), by_row["answerable"]
    table |= of_winners({**by_row, "score_share": shares}, winner)
    table["answerable_share"] = np.bincount(query, shares * answerable, queries)
    table["answerable_belief"] = np.bincount(query, draft_probability * answerable, queries)
    without_winner = (winner < 0).nonzero()[0]
    for name in table.keys() & unanswered.keys():
        table[name][without_winner] = unanswered[name]
    return winner, table


def decide(model: Model, winner: Array, features: Table) -> Verdicts:
    answerable = features["answerable"] == 1
    right, nil = model.right.probability(features) * (winner >= 0), model.nil.probability(features)
    # For an answerable winner the two exclude each other.
    excess = np.where(answerable, np.maximum(right + nil, 1), 1)
    right, nil = right / excess, nil / excess
    linked = answerable if model.settings.validator == "none" else answerable & (right > nil)
    return Verdicts(winner, linked, right, nil, features)
