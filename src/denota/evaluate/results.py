"""Gold mentions beside a system's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from denota.documents import LinkedDocument, Mention, Span
from denota.formats.labelled.gold import GoldDocument, Label
from denota.kb.protocol import KnowledgeBase
from denota.support.globe import distance_km, unit_vectors

RIGHT_KM = 161


@dataclass(frozen=True)
class Mistake:
    """As a report shows it."""

    cause: str
    text: str
    start: int
    end: int
    gold: str
    answer: str
    confidence: float | None  # of a link or a NIL


@dataclass(frozen=True)
class Result:
    document: int
    text: str
    span: Span
    gold: Label
    answer: Mention

    @cached_property
    def rank(self) -> int | None:
        """Of the gold entity among the candidates, from 1."""
        entities = [candidate.entity for candidate in self.answer.candidates or ()]
        return entities.index(self.gold.entity) + 1 if self.gold.entity in entities else None

    def error_km(self, entity: str | None, lat: float | None, lon: float | None) -> float:
        """NaN when unresolved. The right id is 0 km, because gazetteers disagree on a country's centre."""
        if entity is not None and entity == self.gold.entity:
            return 0.0
        if self.gold.position is None or lat is None or lon is None:
            return np.nan
        return float(distance_km(*unit_vectors(*np.array([self.gold.position, (lat, lon)]).T)))

    @cached_property
    def km(self) -> float:
        return self.error_km(self.answer.entity, self.answer.lat, self.answer.lon)

    @property
    def right(self) -> bool:
        return self.km <= RIGHT_KM if self.gold.position else self.answer.entity == self.gold.entity

    @property
    def cause(self) -> str | None:
        if self.right:
            return None
        if self.gold.entity is None and self.gold.position is None:
            return "false link"
        if self.answer.candidates is None:  # another system's answer
            return "wrong entity" if self.answer.entity else "false NIL"
        return "candidate miss" if self.rank is None else "false NIL" if self.rank == 1 else "wrong rank"

    def mistake(self, kb: KnowledgeBase | None) -> Mistake | None:
        if self.cause is None:
            return None
        span, gold, answer = self.span, self._gold_in_words(kb), self._answer_in_words()
        return Mistake(self.cause, self.text, span.start, span.end, gold, answer, self.answer.confidence)

    def _gold_in_words(self, kb: KnowledgeBase | None) -> str:
        entity, position = self.gold.entity, self.gold.position
        if kb is not None and entity is not None:
            if (row := kb.find(entity)) is not None:
                return _with_id(kb.entity(row).label, entity)
            entity += " (not in the KB)"
        return " at ".join(filter(None, [entity, position and _degrees(*position)])) or "NIL"

    def _answer_in_words(self) -> str:
        answer = self.answer
        if answer.candidates is None:
            return answer.entity or "NIL"
        winner = answer.candidates[0].name if answer.candidates else "no candidate"
        if answer.entity is None:
            return f"NIL ({winner})"
        return _with_id(winner, answer.entity) + ("" if np.isnan(self.km) else f", {self.km:,.0f} km away")


def _with_id(label: str, entity: str) -> str:
    return label if label == entity else f"{label} ({entity})"


def _degrees(lat: float, lon: float) -> str:
    return f"{abs(lat):.2f}° {'S' if lat < 0 else 'N'}, {abs(lon):.2f}° {'W' if lon < 0 else 'E'}"


def pair_up(gold: Sequence[GoldDocument], linked: Sequence[LinkedDocument]) -> list[Result]:
    """`linked` has the gold documents' own spans, in their order."""
    return [
        Result(number, labelled.document.text, span, label, mention)
        for number, (labelled, output) in enumerate(zip(gold, linked, strict=True))
        for span, label, mention in zip(
            labelled.document.spans or (), labelled.labels, output.mentions, strict=True
        )
        if label.linked
    ]
