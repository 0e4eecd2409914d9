"""Run examples through the linker's own first stages, and label what comes out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import Level
from denota.pipeline.method import Method
from denota.pipeline.presets import method_for
from denota.pipeline.recognize.recognizer import Checked, SpanFinder
from denota.pipeline.settings import Settings
from denota.pipeline.tables import Batch, Candidates, Spans, Tokens
from denota.support.arrays import Array
from denota.support.globe import distance_km, unit_vectors
from denota.text.detection import supported_language
from denota.train.examples import Example, GoldAnswer
from denota.train.labels import Truths, truths

EXACT, NEAR = 2, 1
_NEAR_KM = 100
_FIRST_LEVELS = (Level.FEATURE, Level.TOWN, Level.DISTRICT)  # of each kind of place


@dataclass(frozen=True)
class Case:
    batch: Batch
    candidates: Candidates
    answers: list[GoldAnswer | None]  # for each query; None for one that is only context
    truths: Truths
    origin: str
    style: str

    @property
    def weights(self) -> Array:
        return np.array([answer.weight if answer else 0.0 for answer in self.answers])

    @property
    def _wanted(self) -> Array:
        return np.array(
            [-1 if not answer or answer.entity is None else answer.entity for answer in self.answers]
        )

    def grade(self, query: Array, entity: Array, facts: Array) -> Array:
        grades = EXACT * (entity == self._wanted[query])
        if any(answer and answer.position for answer in self.answers):
            positions = np.array(
                [(answer and answer.position) or (np.nan, np.nan) for answer in self.answers]
            )
            km = distance_km(unit_vectors(facts["lat"], facts["lon"]), unit_vectors(*positions[query].T))
            wanted = self._wanted[query]
            levels = self.batch.kb.facts(np.maximum(wanted, 0))["level"] * (wanted >= 0)
            # However near, a town is neither its airport nor the area that is named after it.
            own_kind, wanted_kind = (np.digitize(each, _FIRST_LEVELS) for each in (facts["level"], levels))
            is_other_kind = (own_kind > 0) & (wanted_kind > 0) & (own_kind != wanted_kind)
            grades = np.maximum(grades, NEAR * ((km < _NEAR_KM) & ~is_other_kind))
        return np.asarray(grades)

    def grades(self, candidates: Candidates) -> Array:
        return self.grade(candidates.query, candidates.entity, candidates.facts)

    def is_nil(self) -> Array:
        """For each query, whether NIL is the right answer."""
        entities = self._wanted
        candidates = self.candidates
        answered = np.bincount(
            candidates.query, self.grades(candidates) * ~candidates.facts["outside"], len(entities)
        )
        missing = (entities < 0) | self.batch.kb.facts(np.maximum(entities, 0))["outside"]
        return np.asarray(missing & (answered == 0))


class Reading(NamedTuple):
    """An example's text, ready for its spans."""

    kb: KnowledgeBase
    tokens: Tokens
    documents: list[Checked]

    @classmethod
    def of(cls, example: Example) -> "Reading":
        document = example.as_read
        lang = document.lang or supported_language(document.text, default=example.kb.lang or "en")
        documents = [SpanFinder().check(example.kb, document, lang)]
        return cls(example.kb.for_language(lang), SpanFinder().tokenize(documents), documents)

    def spans(self) -> Spans:
        return SpanFinder().propose(*self)


def make_cases(examples: Iterable[Example], settings: Settings) -> Iterator[Case]:
    for example in (each for each in examples if each.teaches):
        reading = Reading.of(example)
        yield from cases_of(example, reading, reading.spans(), method_for(settings))


def cases_of(example: Example, reading: Reading, spans: Spans, method: Method) -> Iterator[Case]:
    for batch in method.batches(reading.kb, reading.tokens, spans, reading.documents):
        known = truths(example, batch)
        answers: list[GoldAnswer | None] = [None] * len(batch.queries)
        for query, answer in zip(batch.spans.query.tolist(), known.answers, strict=True):
            answers[query] = answers[query] or answer
        if known.weight.any() or any(each and each.weight for each in answers):
            yield Case(batch, method.retrieve(batch), answers, known, example.origin, example.style)
