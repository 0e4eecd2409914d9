"""Run examples through the linker's own first stages, and label what comes out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from denota.kb.schema import Level
from denota.pipeline.passages import passages_of
from denota.pipeline.recognize.reader import Reader
from denota.pipeline.retrieve import retrieve
from denota.pipeline.settings import Settings
from denota.pipeline.tables import Candidates, Passage, Reading
from denota.support.arrays import Array
from denota.support.globe import distance_km, unit_vectors
from denota.train.examples import Example, GoldAnswer
from denota.train.labels import Truth, truths

EXACT, NEAR = 2, 1
_NEAR_KM = 100
_FIRST_LEVELS = (Level.FEATURE, Level.TOWN, Level.DISTRICT)  # of each kind of place


@dataclass(frozen=True)
class Case:
    passage: Passage
    candidates: Candidates
    answers: list[GoldAnswer | None]  # for each query; None for one that is only context
    truths: list[Truth]  # for each of the passage's names
    origin: str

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
            levels = self.passage.kb.facts(np.maximum(wanted, 0))["level"] * (wanted >= 0)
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
        missing = (entities < 0) | self.passage.kb.facts(np.maximum(entities, 0))["outside"]
        return np.asarray(missing & (answered == 0))


def make_cases(examples: Iterable[Example], settings: Settings) -> Iterator[Case]:
    for example in examples:
        if example.teaches:
            yield from cases_of(example, Reader(example.kb).read(example.as_read), settings, retrieve)


def cases_of(
    example: Example,
    reading: Reading,
    settings: Settings,
    candidates_of: Callable[[Passage, Settings], Candidates],
) -> Iterator[Case]:
    known = defaultdict(Truth, truths(example, reading))
    for passage in passages_of(reading, settings.expansion):
        by_query = [
            next(filter(None, (known[name].answer for name in query.names)), None)
            for query in passage.queries
        ]
        by_name = [known[name] for name in passage.names]
        if any(each.span_weight for each in by_name) or any(each and each.weight for each in by_query):
            yield Case(passage, candidates_of(passage, settings), by_query, by_name, example.origin)
