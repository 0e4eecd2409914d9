"""From text to answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from denota.documents import Document
from denota.pipeline.choose import choose
from denota.pipeline.features.registry import GROUPS
from denota.pipeline.model import Model, shipped_spans
from denota.pipeline.passages import origin_of, passages_of
from denota.pipeline.rank import local_features, shortlist
from denota.pipeline.recognize.reader import Reader
from denota.pipeline.retrieve import retrieve
from denota.pipeline.shapes import Outcome, Passage, Point, Ranker, Reading
from denota.pipeline.validate import decide, validation_features
from denota.support.cancel import checkpoint


@dataclass(frozen=True)
class Pipeline:
    reader: Reader
    model: Model
    ranker: Ranker | None = None  # in place of the model's own
    near: str | None = None

    def link(self, document: Document) -> tuple[Reading, Iterator[Outcome]]:
        reading = self.reader.read(document)
        return reading, map(self.link_passage, passages_of(reading, self.model.settings.expansion, self.near))

    @cached_property
    def takes_several(self) -> bool:
        """Whether a passage may have several stretches."""
        settings = self.model.settings
        return not (
            self.ranker
            or settings.similar_texts
            or any(GROUPS[name].one_at_a_time for name in settings.groups)
        )

    def origin(self, document: Document) -> Point | None:
        return origin_of(document, self.near, self.reader.kb)

    def link_passage(self, passage: Passage) -> Outcome:
        checkpoint()
        model, settings = self.model, self.model.settings
        candidates = retrieve(passage, settings)
        retrieved, kept = shortlist(
            passage, local_features(passage, candidates, settings), settings, model.draft
        )
        scores = np.asarray((self.ranker or model).rank(passage, kept), np.float64)
        winners, validation = validation_features(passage, kept, scores)
        verdicts = decide(model, winners, validation)
        chosen = choose(passage, kept, validation, verdicts, model.spans or shipped_spans())
        return Outcome(passage, retrieved, kept, scores, validation, verdicts, chosen)
