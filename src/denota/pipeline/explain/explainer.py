"""Put the weightiest true reasons for each answer into words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from operator import itemgetter

import numpy as np

from denota.documents import Explanation, Reason
from denota.kb.schema import Entity
from denota.pipeline.explain import by_name, by_place, by_span, by_text, doubts
from denota.pipeline.explain.contest import Contest, Statement
from denota.pipeline.explain.contributions import Contributions
from denota.pipeline.explain.evidence import Evidence
from denota.pipeline.outcome import Outcome
from denota.support.arrays import Array

SUPPORTS = by_name.SUPPORTS | by_text.SUPPORTS | by_place.SUPPORTS
MOST_REASONS = 3
_LEAST_WEIGHT = 0.02
_DOUBTFUL_SPAN = 0.7
_HEDGES = ((0.95, "is almost surely"), (0.6, "is probably"), (0.0, "may be"))


class Explainer:
    def __init__(
        self, outcome: Outcome, spans: Array, entities: Callable[[Iterable[int]], dict[int, Entity]]
    ) -> None:
        """`spans` has the rows to explain."""
        self._outcome, self._spans = outcome, spans
        queries = np.unique(outcome.batch.spans.query[spans])
        self._queries = queries[outcome.verdicts.winner[queries] >= 0]
        self.evidence = evidence = Evidence(outcome, self._queries, entities)
        rows = zip(
            outcome.verdicts.winner[self._queries].tolist(),
            evidence.runner_up[self._queries].tolist(),
            strict=True,
        )
        self.contests = [
            Contest(evidence, evidence.contenders[winner], evidence.contenders.get(rival))
            for winner, rival in rows
        ]

    def explain(self, is_link: Array, is_unsure: Array) -> Iterator[Explanation]:
        """`is_unsure` marks a winner that the validator took, but that is too doubtful to be any user's link."""
        batch, verdicts, spans = self._outcome.batch, self._outcome.verdicts, self._spans
        query, grounds = batch.spans.query[spans], dict(self._grounds()) if self.contests else {}
        probability, written = (
            self._outcome.span_probability[spans],
            batch.tokens.written(batch.spans.start[spans], batch.spans.end[spans]),
        )
        sureness, has_name = (
            np.where(is_link, verdicts.right[query], verdicts.nil[query]),
            np.isin(query, batch.named.name),
        )
        rivals = by_span.likeliest_rivals(batch)[spans]
        columns = query, is_link, is_unsure, probability, sureness, has_name, rivals
        for text, number, linked, unsure, span, sure, is_named, rival in zip(
            written, *(each.tolist() for each in columns), strict=True
        ):
            contest, reasons, because = grounds.get(number, (None, (), []))
            because = [*by_span.short_for(text, self.evidence.queries[number].text), *because][:MOST_REASONS]
            if span < _DOUBTFUL_SPAN:
                because.insert(0 if span < sure else MOST_REASONS - 1, by_span.doubt(batch, rival))
            if contest is None:
                summary = "No link: " + (
                    "nothing that the knowledge base has by this name fits"
                    if is_named
                    else "the knowledge base has nothing with this name"
                )
            else:
                summary = _of_link(contest, span * sure) if linked else _of_nil(contest, unsure)
            yield Explanation(summary.removesuffix(".") + ".", reasons, tuple(because[:MOST_REASONS]))

    def _grounds(self) -> Iterator[tuple[int, tuple[Contest, tuple[Reason, ...], list[str]]]]:
        added = Contributions(self._outcome, self._queries, self.evidence.runner_up[self._queries])
        linked = self._outcome.verdicts.linked[self._queries]
        is_outside = np.array([each.winner.entity.outside for each in self.contests])
        has_won = linked | (is_outside & [each.winner.is_named for each in self.contests])
        supports = [[ground] for ground in SUPPORTS.values()]
        lead, for_link = (added.by_ground(each, supports).tolist() for each in (added.lead, added.for_link))
        against = iter(
            added.by_ground(
                added.against_link((~has_won).nonzero()[0]), list(doubts.DOUBTS.values())
            ).tolist()
        )
        for contest, won, reasons, own_lead, own in zip(
            self.contests, has_won.tolist(), added.reasons(linked | is_outside), lead, for_link, strict=True
        ):
            if not won:
                weights = next(against)
                because = weightiest(contest, doubts.DOUBTS, weights) or weightiest(
                    contest, doubts.DOUBTS, weights, -inf, 1
                )
            elif contest.rival and not added.by_model:
                because = ["Your own ranker put it first", *weightiest(contest, SUPPORTS, own)]
            else:
                # What put it ahead of its rival, or failing that, what speaks for it at all.
                because = (
                    (weightiest(contest, SUPPORTS, own_lead) if contest.rival else [])
                    or weightiest(contest, SUPPORTS, own)
                    or weightiest(contest, SUPPORTS, own, -inf, 1)
                    or by_name.bare_fact(contest)
                )
            yield contest.query.number, (contest, reasons, because)


def weightiest(
    contest: Contest,
    statements: Iterable[Statement],
    weights: Sequence[float],
    least: float = _LEAST_WEIGHT,
    most: int = MOST_REASONS,
) -> list[str]:
    """The true ones whose features added more than `least`, the weightiest first."""
    weighed = [
        (weight, statement) for weight, statement in zip(weights, statements, strict=True) if weight > least
    ]
    weighed.sort(key=itemgetter(0), reverse=True)
    return list(islice(filter(None, (statement(contest) for _, statement in weighed)), most))


def _of_link(contest: Contest, confidence: float) -> str:
    hedge = next(words for least, words in _HEDGES if confidence >= least)
    contrast = f" rather than {contest.rival_name}" if contest.rival and contest.rival.is_named else ""
    return f"This {hedge} {contest.winner.entity.label}{contrast}"


def _of_nil(contest: Contest, is_unsure: bool) -> str:
    winner = contest.winner.entity
    if contest.outcome.verdicts.linked[contest.query.number]:
        why = "too unsure to link" if is_unsure else "less sure than the minimum asked for"
        return f"No link: this may be {winner.label}, but that is {why}"
    if winner.outside and contest.winner.is_named:
        return f"No link: the best match is {winner.label}, which the knowledge base knows of but has no entry for"
    return f"No link: the closest match is {winner.label}, but the text more likely means something else"
