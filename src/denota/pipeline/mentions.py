"""Turn verdicts into mentions, and those into linked documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from denota.documents import LinkedDocument, Mention, ocr_pages
from denota.formats.write.pages import with_page_starts
from denota.kb.schema import FULL_NAME, OTHER, TYPES, Entity, NameKind, type_code
from denota.pipeline.explain.explainer import Explainer
from denota.pipeline.outcome import Outcome
from denota.pipeline.recognize.recognizer import Checked
from denota.pipeline.runners_up import runners_up
from denota.pipeline.tables import Lookup, Unknown
from denota.pipeline.unknown import describe_unknowns
from denota.support.arrays import Array
from denota.text.normalize import name_key

Unclustered = tuple[LinkedDocument, list[Unknown]]
"""A document, and what is known of each of its NILs."""


@dataclass(frozen=True)
class Detail:
    """What the user wants of each answer."""

    min_confidence: float = 0.0
    top_k: int = 0
    explain: bool = False


class _Answer(NamedTuple):
    document: int
    given: int  # its place among the document's own spans, or -1
    mention: Mention
    entity: Entity | None
    unknown: Unknown | None  # for a NIL


@dataclass(frozen=True)
class Answerer:
    entities: Callable[[Iterable[int]], dict[int, Entity]]  # by their rows in the KB
    detail: Detail
    least_confidence: float

    def documents(self, checked: Sequence[Checked], outcomes: Iterable[Outcome]) -> list[Unclustered]:
        found: list[list[_Answer]] = [[] for _ in checked]
        for outcome in outcomes:
            for answer in self._answers(outcome):
                found[answer.document].append(answer)
        linked = []
        for (document, lang, *_), answers in zip(checked, found, strict=True):
            if document.spans:
                answers.sort(key=attrgetter("given"))
            mentions = tuple([each.mention for each in answers])
            entities = {each.entity.id: each.entity for each in answers if each.entity}
            whole = LinkedDocument(
                document.id, lang, document.text, mentions, with_page_starts(document), entities
            )
            linked.append((whole, [each.unknown for each in answers if each.unknown]))
        return linked

    def _answers(self, outcome: Outcome) -> Iterator[_Answer]:
        batch, verdicts, texts = outcome.batch, outcome.verdicts, outcome.batch.tokens.texts
        rows = (~np.isnan(outcome.span_probability)).nonzero()[0]
        spans, span_probability = batch.spans.where(rows), outcome.span_probability[rows]
        query, winner = spans.query, verdicts.winner[spans.query]
        right, nil = (
            as_confidence(span_probability * each[query]) for each in (verdicts.right, verdicts.nil)
        )
        # Whoever gives a span asks for the likeliest answer.
        is_unsure = verdicts.linked[query] & (right < self.least_confidence) & (spans.given < 0)
        is_link = verdicts.linked[query] & ~is_unsure & (right >= self.detail.min_confidence)
        row = np.where(is_link, np.append(outcome.candidates.entity, -1)[winner], -1)
        entities = self.entities(np.unique(row[is_link]).tolist())
        unknowns = describe_unknowns(outcome, np.unique(query[~is_link]))
        shown = runners_up(
            outcome, query, np.maximum(self.detail.top_k, is_unsure), span_probability, self.entities
        )
        explanations = (
            Explainer(outcome, rows, self.entities).explain(is_link, is_unsure)
            if self.detail.explain
            else [None] * len(rows)
        )
        scanned = [ocr_pages(each.extra) for each in texts.documents]
        columns = batch.tokens.document[spans.first], spans.given, spans.start, spans.end, query, row
        told = _types(outcome, rows, np.where(is_link, winner, -1)), np.where(is_link, right, nil)
        for number, given, start, end, own, entity_row, kind, confidence, candidates, explanation in zip(
            *(each.tolist() for each in (*columns, *told)), shown, explanations, strict=True
        ):
            document, entity = texts.documents[number], entities.get(entity_row)
            # A given span may cut through something that cleaning changed, such as a line end.
            start, end = (
                (document.spans[given].start, document.spans[given].end)
                if document.spans
                else texts.to_given(number, start, end)
            )
            text, position = document.text[start:end], document.position_at(start)
            mention = Mention(
                start,
                end,
                text,
                TYPES[kind],
                confidence=confidence,
                candidates=candidates,
                explanation=explanation,
                page=position.page,
                time=position.time,
                ocr=position.page in scanned[number] or None,
                **(link_fields(entity) if entity else {"entity": None}),
            )
            yield _Answer(
                number,
                given,
                mention,
                entity,
                None if entity else Unknown(name_key(text), *unknowns[own][1:]),
            )


def as_confidence(probability: Array | float) -> Any:
    return np.round(np.clip(probability, 0.001, 0.999), 3)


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
        "kind": entity.kind,
        "country_code": entity.country_code,
    }


def _types(outcome: Outcome, rows: Array, linked: Array) -> Array:
    """By their places in `TYPES`. `linked` has each span's row of the candidates, or -1. A link takes its entity's."""
    spans, candidates = outcome.batch.spans, outcome.candidates
    code, kinds = (
        np.append(each.astype(np.int64), 0)[linked]
        for each in (candidates.facts["type"], candidates.kinds[:, Lookup.FOLDED])
    )
    reads_as_adjective = (kinds & int(NameKind.DEMONYM) > 0) | (spans.type_probabilities[rows, OTHER] > 0.5)
    is_adjective = (code == type_code("LOC")) & (kinds & FULL_NAME == 0) & reads_as_adjective
    return np.select([spans.is_typed[rows] | (code == 0), is_adjective], [spans.type[rows], OTHER], code - 1)
