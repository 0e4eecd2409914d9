"""From documents to mentions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from denota.documents import Document
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import Entity
from denota.pipeline import registry
from denota.pipeline.choose import choose
from denota.pipeline.draft import cut
from denota.pipeline.mentions import Answerer, Detail, Unclustered
from denota.pipeline.method import Method
from denota.pipeline.model import Model, shipped_spans
from denota.pipeline.outcome import Outcome
from denota.pipeline.presets import method_for
from denota.pipeline.recognize.recognizer import Checked, SpanFinder
from denota.pipeline.tables import Batch, Candidates
from denota.pipeline.validate import decide, validation_features
from denota.support.arrays import Array
from denota.support.cancel import checkpoint
from denota.support.garbage import collected_afterwards
from denota.support.recent import Recent

_ENTITIES_REMEMBERED = 2000


class Ranker(Protocol):
    def rank(self, batch: Batch, candidates: Candidates) -> Array:
        """A score for each candidate. The highest of a query wins, and its lead counts as log odds."""


@dataclass(frozen=True)
class Pipeline:
    kb: KnowledgeBase
    model: Model
    finder: SpanFinder = SpanFinder()  # noqa: RUF009 (it is frozen)
    ranker: Ranker | None = None  # in place of the model's own
    near: str | None = None  # for a document that does not say

    def check(self, document: Document, lang: str) -> Checked:
        """Whatever can be one document's fault is raised here."""
        return self.finder.check(self.kb, document, lang, self.near)

    def link(self, documents: Sequence[Checked], detail: Detail) -> list[Unclustered]:
        """They are of one `kind`. Each has the answers that it would have alone."""
        answerer = Answerer(self._entities, detail, self.model.settings.least_confidence)
        with collected_afterwards():
            return answerer.documents(documents, self.outcomes(documents))

    def outcomes(self, documents: Sequence[Checked]) -> Iterator[Outcome]:
        tokens = self.finder.tokenize(documents)
        kb = self.kb.for_language(tokens.lang.code)
        spans = self.finder.propose(kb, tokens, documents)
        return map(self.decide, self.method.batches(kb, tokens, spans, documents))

    def decide(self, batch: Batch) -> Outcome:
        checkpoint()
        model, settings = self.model, self.model.settings
        retrieved = self.method.retrieve(batch)
        retrieved = retrieved.with_features(registry.compute(settings.first_features, batch, retrieved))
        drafted = cut(
            retrieved.query,
            retrieved.features,
            model.draft.score(retrieved.features) if model.draft else None,
        )
        candidates = drafted.kept(retrieved)
        candidates = candidates.with_features(registry.compute(settings.later_features, batch, candidates))
        scores = np.asarray((self.ranker or model).rank(batch, candidates), np.float64)
        verdicts = decide(model, *validation_features(batch, candidates, scores))
        chosen = choose(batch, candidates, verdicts, model.spans or shipped_spans())
        return Outcome(model, batch, retrieved, drafted, candidates, scores, verdicts, chosen)

    @cached_property
    def method(self) -> Method:
        method = method_for(self.model.settings)
        # Nothing says that a user's ranker keeps sections apart.
        return method._replace(queries_at_once=0) if self.ranker else method

    @cached_property
    def _recent(self) -> Recent[int, Entity]:
        return Recent(_ENTITIES_REMEMBERED)

    def _entities(self, rows: Iterable[int]) -> dict[int, Entity]:
        return self._recent.each(rows, self.kb.entities)
