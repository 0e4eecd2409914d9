"""Turn a passage's verdicts into mentions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from denota.documents import Candidate, Mention
from denota.kb.schema import FULL_NAME, OTHER, Entity, NameKind
from denota.pipeline.explain import Explainer
from denota.pipeline.model import Model
from denota.pipeline.shapes import Lookup, Name, Outcome, Reading, Unknown
from denota.pipeline.unknown import Describer
from denota.text.normalize import name_key


@dataclass(frozen=True)
class Detail:
    """What the user wants of each answer."""

    min_confidence: float = 0.0
    top_k: int = 0
    explain: bool = False


class Answer(NamedTuple):
    mention: Mention
    entity: Entity | None
    unknown: Unknown | None  # for a NIL


def answers(
    outcome: Outcome, model: Model, detail: Detail, entity_at: Callable[[int], Entity]
) -> Iterator[tuple[Reading, Name, Answer]]:
    passage, candidates, verdicts = outcome.passage, outcome.shortlist.candidates, outcome.verdicts
    describer, readings = Describer(outcome), [each.reading for each in passage.stretches]
    entities, kinds = candidates.entity.tolist(), candidates.kinds[:, Lookup.FOLDED].tolist()
    columns = passage.stretch_of, verdicts.winner, verdicts.linked, verdicts.right, verdicts.nil
    judged = zip(passage.queries, *(each.tolist() for each in columns), strict=True)
    for number, (query, stretch, row, is_link, right, nil) in enumerate(judged):
        reading, spans, unknown = readings[stretch], outcome.chosen[stretch], None
        if not (chosen := [name for name in query.names if name in spans]):
            continue
        doubted = reading.kb.entries_in_doubt(entities[row]) if row >= 0 else ()
        best = _best(outcome, number, detail.top_k, doubted, entity_at) if detail.top_k or doubted else None
        explainer = Explainer(outcome, number, model, entity_at) if detail.explain else None
        for name in chosen:
            span = spans[name]
            confidence = as_confidence(span * right)
            entity = entity_at(entities[row]) if is_link and confidence >= detail.min_confidence else None
            start, end = reading.clean.to_given(name.start, name.end)
            position = reading.document.position_at(start)
            mention = Mention(
                start,
                end,
                reading.document.text[start:end],
                _type(name, entity, kinds[row]) if entity else name.type,
                confidence=confidence if entity else as_confidence(span * nil),
                candidates=best
                and tuple(replace(each, probability=round(span * each.probability, 3)) for each in best),
                explanation=explainer.explain(name, entity is not None) if explainer else None,
                page=position.page,
                time=position.time,
                **(link_fields(entity) if entity else {"entity": None}),
            )
            if entity:
                yield reading, name, Answer(mention, entity, None)
            else:
                unknown = unknown or describer.unknown(number)
                yield reading, name, Answer(mention, None, unknown._replace(written=name_key(mention.text)))


def as_confidence(chance: float) -> float:
    return round(min(max(chance, 0.001), 0.999), 3)


def link_fields(entity: Entity) -> dict[str, Any]:
    return {
        "entity": entity.id,
        "name": entity.name,
        "url": entity.url,
        "qid": entity.qid,
        "lat": entity.lat,
        "lon": entity.lon,
        "region": entity.region,
        "country": entity.country,
        "ids": entity.ids,
    }


def _type(name: Name, entity: Entity, kinds: int) -> str:
    if name.typed or entity.type is None:
        return name.type
    is_adjective = not kinds & FULL_NAME and (kinds & int(NameKind.DEMONYM) or name.odds[OTHER] > 0.5)
    return "MISC" if entity.type == "LOC" and is_adjective else entity.type


def _best(
    outcome: Outcome, query: int, count: int, doubted: Sequence[int], entity_at: Callable[[int], Entity]
) -> tuple[Candidate, ...]:
    """The winner with its calibrated probability, then the others, in the ranker's proportion to it.

    The entries that may be the same as the winner are there, however few are asked for.
    """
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
    shown = dict.fromkeys([*list(ranked)[: max(count, 1)], *doubted])
    best = [(entity_at(entity), ranked.get(entity, 0.0)) for entity in shown]
    return tuple(Candidate(each.id, each.label, float(chance), each.outside) for each, chance in best)
