"""Labelled examples for a linker."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from denota.documents import Document, Span
from denota.formats.labelled.gold import GoldDocument
from denota.kb.layering import Layering
from denota.kb.protocol import KnowledgeBase
from denota.kb.space import Space
from denota.text.terms import text_hash
from denota.train.drawing import seeded


@dataclass(frozen=True)
class GoldAnswer:
    entity: int | None  # may be an outside entity; None when the KB does not have it at all
    position: tuple[float, float] | None = None  # given for places, which are right when they are near
    weight: float = 1.0


class Covers(Enum):
    """What a text's spans are known to cover, which says what their absence means."""

    ALL_NAMES = auto()
    ALL_BUT_MISC = auto()
    PLACES = auto()
    SOME_NAMES = auto()


@dataclass(frozen=True)
class Example:
    document: Document
    answers: list[GoldAnswer]
    kb: KnowledgeBase
    origin: str  # examples of one origin are trained on, or held out, together
    style: str
    covers: Covers | None = None  # With this, the text is read raw, and the spans are only its labels.
    unlabelled: GoldAnswer | None = None  # for the names of raw text that have no span

    def raw(self, covers: Covers, unlabelled: GoldAnswer | None = None) -> "Example":
        return replace(self, covers=covers, unlabelled=unlabelled)

    def untyped(self) -> "Example":
        spans = [Span(span.start, span.end) for span in self.document.spans or ()]
        return replace(self, document=replace(self.document, spans=spans))

    def weighted(self, factor: float) -> "Example":
        return replace(self, answers=[replace(each, weight=each.weight * factor) for each in self.answers])

    def under(self, layer: KnowledgeBase) -> "Example":
        """With another layer on top, which has none of its answers."""
        answers = [
            each if each.entity is None else replace(each, entity=each.entity + len(layer))
            for each in self.answers
        ]
        return replace(self, kb=Space(Layering([layer, self.kb])), answers=answers)

    def chance(self, purpose: str) -> random.Random:
        """Its own, whatever other examples there are."""
        return seeded(purpose, self.origin, self.style, self.document.text)

    @property
    def teaches(self) -> bool:
        return bool(self.covers) or any(answer.weight for answer in self.answers)

    @property
    def as_read(self) -> Document:
        return replace(self.document, spans=None) if self.covers else self.document

    @property
    def names(self) -> list[str]:
        return [self.document.text[span.start : span.end] for span in self.document.spans or ()]


def from_gold(kb: KnowledgeBase, documents: Iterable[GoldDocument]) -> Iterator[Example]:
    for gold in documents:
        answers = []
        for label in gold.labels:
            entity = kb.find(label.entity or label.cluster or "")
            if entity is not None and label.entity is None and not kb.entity(entity).outside:
                entity = None  # a cluster's name that happens to be an entity's id
            answers.append(GoldAnswer(entity, label.position, weight=float(label.linked)))
        yield Example(gold.document, answers, kb, gold.origin, "labelled")


def partly_raw(examples: Iterable[Example], share: float) -> Iterator[Example]:
    return (each.raw(Covers.SOME_NAMES) if each.chance("raw").random() < share else each for each in examples)


def fold_of(origin: str, folds: int, salt: str = "") -> int:
    return (text_hash(salt + origin) * 2654435761 >> 16) % folds
