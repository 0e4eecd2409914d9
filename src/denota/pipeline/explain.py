"""Say why an answer was given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import inf

from denota.documents import Explanation, Reason
from denota.kb.schema import Entity
from denota.pipeline.model import Model
from denota.pipeline.reasons import by_name, by_place, by_span, by_text, doubts
from denota.pipeline.reasons.case import MOST_REASONS, Case, Contender, weightiest
from denota.pipeline.reasons.weights import Weights
from denota.pipeline.shapes import Name, Outcome
from denota.support.arrays import Array

_SUPPORTS = (*by_name.GROUNDS, *by_text.GROUNDS, *by_place.GROUNDS)
_DOUBTFUL_SPAN = 0.7
_HEDGES = ((0.95, "is almost surely"), (0.6, "is probably"), (0.0, "may be"))


@dataclass(frozen=True)
class Explainer:
    """For the mentions of one query. It does no work until it is asked."""

    outcome: Outcome
    query: int
    model: Model
    entity_at: Callable[[int], Entity]

    def explain(self, name: Name, linked: bool) -> Explanation:
        verdicts, span = self.outcome.verdicts, self.outcome.chosen[0][name]
        reasons, because = self._grounds
        because = [*by_span.short_for(self.outcome.passage, self.query, name), *because][:MOST_REASONS]
        if span < _DOUBTFUL_SPAN:
            doubt = by_span.doubt(self.outcome.passage, name)
            is_main = span < (verdicts.right if linked else verdicts.nil)[self.query]
            because.insert(0 if is_main else MOST_REASONS - 1, doubt)
        summary = _summary(self._case, linked, span) if self._case else self._without_candidates()
        return Explanation(summary, reasons, tuple(because[:MOST_REASONS]))

    @cached_property
    def _rows(self) -> Array:
        """Of the winner and the runner-up, where there are any."""
        rows = (self.outcome.shortlist.candidates.query == self.query).nonzero()[0]
        best: Array = rows[(-self.outcome.scores[rows]).argsort(kind="stable")[:2]]
        return best

    @cached_property
    def _case(self) -> Case | None:
        best = [Contender(self.outcome, row, self.entity_at) for row in self._rows.tolist()]
        return Case(self.outcome, self.query, best[0], best[1] if best[1:] else None) if best else None

    @cached_property
    def _grounds(self) -> tuple[tuple[Reason, ...], list[str]]:
        if not (case := self._case):
            return (), []
        weights = Weights(self.outcome, self.query, self._rows, self.model)
        linked, outside = bool(self.outcome.verdicts.linked[self.query]), case.winner.entity.outside
        has_won = linked or (outside and case.winner.is_named)
        return weights.reasons(linked or outside), (_supports if has_won else _doubts)(case, weights)

    def _without_candidates(self) -> str:
        passage = self.outcome.passage
        if len(passage.kb.named(passage.queries[self.query].key)):
            return "No link: nothing that the knowledge base has by this name fits."
        return "No link: the knowledge base has nothing with this name."


def _supports(case: Case, weights: Weights) -> list[str]:
    """What put it ahead of its rival, or failing that, what speaks for it at all."""
    if case.rival and not weights.by_model:
        return ["Your own ranker put it first", *weightiest(case, _SUPPORTS, weights.for_link)]
    return (
        (weightiest(case, _SUPPORTS, weights.lead) if case.rival else [])
        or weightiest(case, _SUPPORTS, weights.for_link)
        or weightiest(case, _SUPPORTS, weights.for_link, -inf)[:1]
        or by_name.bare_fact(case)
    )


def _doubts(case: Case, weights: Weights) -> list[str]:
    against = weights.against_link
    return weightiest(case, doubts.GROUNDS, against) or weightiest(case, doubts.GROUNDS, against, -inf)[:1]


def _summary(case: Case, linked: bool, span: float) -> str:
    verdicts, winner = case.outcome.verdicts, case.winner.entity
    if linked:
        hedge = next(words for least, words in _HEDGES if span * verdicts.right[case.number] >= least)
        contrast = f" rather than {case.rival_name}" if case.rival and case.rival.is_named else ""
        summary = f"This {hedge} {winner.label}{contrast}"
    elif verdicts.linked[case.number]:
        summary = f"No link: this may be {winner.label}, but that is less sure than the minimum asked for"
    elif winner.outside and case.winner.is_named:
        summary = f"No link: the best match is {winner.label}, which the knowledge base knows of but has no entry for"
    else:
        summary = (
            f"No link: the closest match is {winner.label}, but the text more likely means something else"
        )
    return summary.removesuffix(".") + "."
