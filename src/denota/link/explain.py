"""Say why an answer was given, from what each feature added to the models' scores."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from denota.documents import Explanation, Reason
from denota.features.registry import GROUPS
from denota.kb.schema import ORGANISATION, PERSON, Entity, Level
from denota.link.model import Model
from denota.link.shapes import Outcome
from denota.models.scorers import Scorer, Table
from denota.support.arrays import Array

_FAMILY = {name: group.family for group in GROUPS.values() for name in group.features}
_MEANING = {name: meaning for group in GROUPS.values() for name, meaning in group.features.items()}
_MEANING |= {
    "score": "its score from the ranker",
    "score_share": "its share of the ranker's scores",
    "score_margin": "its lead over the runner-up",
    "draft": "its score from the first pass",
    "answerable_share": "the share of the ranker's scores that goes to entities with an entry",
    "answerable_belief": "the first pass's probability that some entity with an entry is meant",
}
_DRAFT = ("draft", "draft_gap")
# Features are stored as the models like them, and shown as people do.
_SHOWN: dict[str, Callable[[float], str]] = {
    **dict.fromkeys(
        [
            "name_links",
            "name_total",
            "links",
            "named_in",
            "length",
            "other_names",
            "name_in_kb_text",
            "passage_words",
        ],
        lambda value: f"{np.expm1(value):,.0f}",
    ),
    **dict.fromkeys(["population", "area"], lambda value: f"{float(f'{10**value - 1:.4g}'):,.0f}"),
    **dict.fromkeys(
        ["near_km", "mean_km", "least_km", "spread_km"], lambda value: f"{np.exp(value) - 10:,.0f} km"
    ),
    **{name: lambda value: f"no. {value + 1:.0f}" for name in _MEANING if name.endswith("_rank")},
    **dict.fromkeys(
        ["match", "match_long_form", "match_qualified", "match_variant", "match_shorter", "match_best"],
        lambda value: ("not at all", "by a part", "by links", "by another name", "by its own name")[
            int(value)
        ],
    ),
    "level": lambda value: Level(int(value)).name.lower().replace("_", " "),
}
_YES_OR_NO = (
    "is_",
    "has_",
    "in_",
    "holds_qualified",
    "holds_namesake",
    "inside_",
    "title_in",
    "equal",
    "any_in",
    "from_list",
    "on_disambiguation_page",
)


def explain(
    outcome: Outcome, query: int, model: Model, linked: bool, entity_at: Callable[[int], Entity]
) -> Explanation:
    candidates, verdicts = outcome.shortlist.candidates, outcome.verdicts
    rows = (candidates.query == query).nonzero()[0]
    if not len(rows):
        return Explanation(f"No link: {_why_no_candidate(outcome, query)}.")
    rows = rows[(-outcome.scores[rows]).argsort(kind="stable")[:2]]
    winner, *others = (entity_at(int(entity)) for entity in candidates.entity[rows])
    right, nil = min(verdicts.right[query], 0.99), min(verdicts.nil[query], 0.99)
    if others:
        margin = outcome.scores[rows[0]] - outcome.scores[rows[1]]
        contest = f"{winner.label} beat {others[0].label} by {margin:.1f} points"
    else:
        region = outcome.passage.queries[query].qualifier
        contest = f"{winner.label} was the only candidate" + (
            f" in {region}" if region and winner.country else ""
        )
    if linked:
        summary = f"{contest}, and is right with probability {right:.2f}."
    elif winner.outside:
        summary = f"No link: {contest}, and the KB knows of it but has no entry to give."
    elif verdicts.linked[query]:
        summary = f"No link: {contest}, but its probability of {right:.2f} is under the minimum asked for."
    else:
        summary = (
            f"No link: {contest}, but is right with probability {right:.2f}, against {nil:.2f} for no entry."
        )

    table = _rows(outcome.shortlist.table, rows)
    # Another ranker's reasons cannot be known.
    by_model = np.allclose(model.ranker.score(table), outcome.scores[rows])
    if others and by_model and (verdicts.linked[query] or winner.outside):
        added = _added(model.ranker, table)
    else:
        # With no rival to beat, or a winner turned down, the answer was the validator's.
        table = _rows(outcome.validation, np.array([query]))
        added = _added(model.right.scorer, table)
    if model.draft:
        _credit_draft(added, _added(model.draft, table))
    return Explanation(summary, _reasons(added, table))


def _why_no_candidate(outcome: Outcome, number: int) -> str:
    query = outcome.passage.queries[number]
    if not len(outcome.passage.kb.named(query.key)):
        return "the KB has nothing with this name or one like it"
    if outcome.passage.odds[number].argmax() in (PERSON, ORGANISATION):
        return "the name reads as a person or an organisation, and the KB has only places by it"
    return f"nothing that the KB has by this name fits{f' {query.qualifier}' if query.qualifier else ''}"


def _rows(table: Table, rows: Array) -> Table:
    return {name: values[rows] for name, values in table.items()}


def _added(scorer: Scorer, table: Table) -> dict[str, float]:
    """By each feature to the first row, less what it added to the second if there is one."""
    first, *second = scorer.contributions(table)
    return dict(zip(scorer.features, (first - sum(second)).tolist(), strict=True))


def _credit_draft(added: dict[str, float], to_draft: dict[str, float]) -> None:
    """The draft's score is itself a feature. Pass its credit on to the features that made it."""
    total = sum(to_draft.values())
    if abs(total) > 0.25:
        credit = sum(added.pop(name, 0.0) for name in _DRAFT)
        for name, value in to_draft.items():
            added[name] = added.get(name, 0.0) + credit * value / total


def _reasons(added: dict[str, float], table: Table) -> tuple[Reason, ...]:
    families: dict[str, dict[str, float]] = defaultdict(dict)
    for name, value in added.items():
        families[_FAMILY.get(name, "scores")][name] = value
    reasons = []
    for family, features in families.items():
        weight = sum(features.values())
        if abs(weight) >= 0.005:
            lead = max(
                features, key=lambda name: (_is_telling(name, table), features[name] * np.sign(weight))
            )
            values = " against ".join(_shown(lead, float(value)) for value in table[lead])
            meaning = _MEANING.get(lead, lead.replace("_", " ")).removesuffix(", in log km")
            reasons.append(Reason(family, round(weight, 2), f"{meaning}: {values}"))
    return tuple(sorted(reasons, key=lambda reason: -abs(reason.weight)))


def _is_telling(name: str, table: Table) -> bool:
    """Whether a feature's values would make sense to a reader."""
    shown = [_shown(name, float(value)) for value in table[name]]
    return not name.endswith("_gap") and len(set(shown)) == len(shown) and shown[0] != "unknown"


def _shown(name: str, value: float) -> str:
    if np.isnan(value):
        return "unknown"
    if name.startswith(_YES_OR_NO):
        return "yes" if value else "no"
    return _SHOWN[name](value) if name in _SHOWN else f"{round(value, 3):g}"
