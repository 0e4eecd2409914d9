"""Turn a passage's verdicts into mentions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from denota.documents import Candidate, Mention
from denota.kb.schema import FULL_NAME, ORGANISATION, OTHER, Entity, NameKind
from denota.link.explain import explain
from denota.link.model import Model
from denota.link.shapes import Lookup, Name, Outcome, Reading, Unknown
from denota.link.unknown import describe_unknown, weightiest_terms
from denota.text.normalize import name_key


@dataclass(frozen=True)
class Detail:
    """What the user wants of each answer."""

    min_confidence: float = 0.0
    top_k: int = 0
    explain: bool = False


def answers(
    reading: Reading, outcome: Outcome, model: Model, detail: Detail, entity_at: Callable[[int], Entity]
) -> Iterator[tuple[Name, Mention, Unknown | None]]:
    candidates, verdicts = outcome.shortlist.candidates, outcome.verdicts
    rights, nils = (
        np.clip(chance, 0.001, 0.999).round(3).tolist() for chance in (verdicts.right, verdicts.nil)
    )
    terms = weightiest_terms(outcome.passage)
    for number, query in enumerate(outcome.passage.queries):
        asked = [name for name in query.names if name.asked]
        if not asked:
            continue
        row = int(verdicts.winner[number])
        linked = bool(verdicts.linked[number]) and rights[number] >= detail.min_confidence
        entity = entity_at(int(candidates.entity[row])) if linked else None
        kinds = int(candidates.kinds[row, Lookup.FOLDED]) if row >= 0 else 0
        common = {
            **(_link_fields(entity) if entity else {"entity": None}),
            "confidence": rights[number] if linked else nils[number],
            "candidates": _best(outcome, number, detail.top_k, entity_at) if detail.top_k else None,
            "explanation": explain(outcome, number, model, linked, entity_at) if detail.explain else None,
        }
        unknown = None if linked else describe_unknown(outcome, number, terms)
        for name in asked:
            start, end = reading.clean.to_given(name.start, name.end)
            mention = Mention(
                start, end, reading.document.text[start:end], _type(name, entity, kinds), **common
            )
            yield name, mention, unknown and unknown._replace(written=name_key(mention.text))


def _link_fields(entity: Entity) -> dict[str, object]:
    shown = ("name", "url", "qid", "lat", "lon", "region", "country", "ids")
    return {"entity": entity.id, **{field: getattr(entity, field) for field in shown}}


def _type(name: Name, entity: Entity | None, kinds: int) -> str:
    if name.typed or entity is None or entity.type is None:
        return name.type
    is_own_name = kinds & FULL_NAME
    if entity.type == "LOC" and not is_own_name and (kinds & NameKind.DEMONYM or name.odds[OTHER] > 0.5):
        return "MISC"
    # A country that plays or votes reads as an organisation, and is still that country.
    return (
        name.type
        if name.type == "ORG" and entity.type == "LOC" and name.odds[ORGANISATION] > 0.8
        else entity.type
    )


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
    return tuple(
        Candidate(each.id, each.label, round(float(chance), 3), each.outside) for each, chance in best
    )
