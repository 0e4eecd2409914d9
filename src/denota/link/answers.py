"""Turn a passage's verdicts into mentions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from denota.documents import Candidate, Mention
from denota.kb.schema import FULL_NAME, OTHER, Entity, NameKind
from denota.link.explain import Explainer
from denota.link.model import Model
from denota.link.shapes import Lookup, Name, Outcome, Reading, Unknown
from denota.link.unknown import Describer
from denota.text.normalize import name_key


@dataclass(frozen=True)
class Detail:
    """What the user wants of each answer."""

    min_confidence: float = 0.0
    top_k: int = 0
    explain: bool = False


def answers(
    outcome: Outcome, model: Model, detail: Detail, entity_at: Callable[[int], Entity]
) -> Iterator[tuple[Reading, Name, Mention, Unknown | None]]:
    candidates, verdicts = outcome.shortlist.candidates, outcome.verdicts
    describer = Describer(outcome)
    passage = outcome.passage
    for number, (query, stretch) in enumerate(zip(passage.queries, passage.stretch_of.tolist(), strict=True)):
        reading, spans = passage.stretches[stretch].reading, outcome.chosen[stretch]
        chosen = [name for name in query.names if name in spans]
        if not chosen:
            continue
        row, right, nil = (
            int(verdicts.winner[number]),
            float(verdicts.right[number]),
            float(verdicts.nil[number]),
        )
        kinds = int(candidates.kinds[row, Lookup.FOLDED]) if row >= 0 else 0
        best = _best(outcome, number, detail.top_k, entity_at) if detail.top_k else None
        unknown = cache(partial(describer.unknown, number))
        explainer = Explainer(outcome, number, model, entity_at)
        for name in chosen:
            span = spans[name]
            linked = bool(verdicts.linked[number]) and as_confidence(span * right) >= detail.min_confidence
            entity = entity_at(int(candidates.entity[row])) if linked else None
            start, end = reading.clean.to_given(name.start, name.end)
            position = reading.document.position_at(start)
            mention = Mention(
                start,
                end,
                reading.document.text[start:end],
                _type(name, entity, kinds),
                confidence=as_confidence(span * (right if linked else nil)),
                candidates=best
                and tuple(replace(each, probability=round(span * each.probability, 3)) for each in best),
                explanation=explainer.explain(name, linked) if detail.explain else None,
                page=position.page,
                time=position.time,
                **(link_fields(entity) if entity else {"entity": None}),
            )
            yield (
                reading,
                name,
                mention,
                None if linked else unknown()._replace(written=name_key(mention.text)),
            )


def as_confidence(chance: float) -> float:
    return round(min(max(chance, 0.001), 0.999), 3)


def link_fields(entity: Entity) -> dict[str, Any]:
    shown = ("name", "url", "qid", "lat", "lon", "region", "country", "ids")
    return {"entity": entity.id, **{field: getattr(entity, field) for field in shown}}


def _type(name: Name, entity: Entity | None, kinds: int) -> str:
    if name.typed or entity is None or entity.type is None:
        return name.type
    is_adjective = not kinds & FULL_NAME and (kinds & NameKind.DEMONYM or name.odds[OTHER] > 0.5)
    return "MISC" if entity.type == "LOC" and is_adjective else entity.type


def _best(
    outcome: Outcome, query: int, count: int, entity_at: Callable[[int], Entity]
) -> tuple[Candidate, ...]:
    """The winner with its calibrated probability, then the others, in the ranker's proportion to it."""
    kept, retrieved = outcome.shortlist.candidates, outcome.retrieved
    rows = (kept.query == query).nonzero()[0]
    if not len(rows):
        return ()
    rows = rows[(-outcome.scores[rows]).argsort(kind="stable")]
    right = outcome.verdicts.right[query]
    others = right * np.exp(outcome.scores[rows[1:]] - outcome.scores[rows[0]])
    chances = [right, *(others * min(1.0, (1 - right) / max(others.sum(), 1e-12)))]
    ranked = dict(zip(kept.entity[rows].tolist(), chances, strict=True))
    pruned = (retrieved.query == query).nonzero()[0]
    for entity in retrieved.entity[pruned[(-retrieved.belief[pruned]).argsort(kind="stable")]].tolist():
        ranked.setdefault(entity, 0.0)
    best = [(entity_at(entity), chance) for entity, chance in list(ranked.items())[:count]]
    return tuple(Candidate(each.id, each.label, float(chance), each.outside) for each, chance in best)
