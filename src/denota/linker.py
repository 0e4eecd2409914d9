"""The linker as Python programs use it."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from denota.catalog.naming import KbNames
from denota.catalog.opening import Stack
from denota.cluster.documents import Unclustered, cluster_all
from denota.documents import Document, LinkedDocument, Span
from denota.errors import UnsupportedLanguage, UsageError
from denota.kb.schema import Entity
from denota.languages import language_code
from denota.link import presets
from denota.link.answers import Detail, answers
from denota.link.model import Model
from denota.link.near import locate
from denota.link.pipeline import Pipeline
from denota.link.shapes import Ranker
from denota.recognize.choice import Recognizer, choose_recognizer
from denota.recognize.reader import Reader
from denota.support.cancel import checkpoint
from denota.write.html import notebook_frame

Input = str | Document | Mapping[str, Any]


class Linker:
    """Links names to a KB, or to several as layers. Each is a folder from `denota build`, or `default`.

    A linker may be shared between threads. One that is pickled opens its KBs anew where it is loaded.
    """

    def __init__(
        self,
        kb: KbNames = None,
        *,
        lang: str | None = None,
        preset: str = "default",
        model: Model | None = None,
        recognizer: str | Path | Recognizer | None = None,
        ranker: Ranker | None = None,
        min_confidence: float = 0.0,
        top_k: int = 0,
        explain: bool = False,
        near: str | None = None,
    ) -> None:
        lang = language_code(lang) if lang is not None else None
        if not 0 <= min_confidence <= 1 or top_k < 0:
            raise UsageError("min_confidence must be from 0 to 1, and top_k must not be negative.")
        preset = presets.preset(preset).name
        self.stack = Stack(kb)
        self.kb = self.stack.kb
        self.model = model or presets.model_for(self.kb, preset, self.stack.trained_model_path(preset))
        with self.stack.blaming_damage():
            near = near and "{:.5f},{:.5f}".format(*locate(near, self.kb))
        self._pipeline = Pipeline(
            Reader(self.kb, lang, choose_recognizer(recognizer)), self.model, ranker, near
        )
        self._detail = Detail(min_confidence, top_k, explain)
        self._entity_at = lru_cache(2000)(self.kb.for_language(self.kb.stems).entity)
        is_file = isinstance(recognizer, str | Path) and Path(recognizer).is_file()
        self._remake = partial(
            type(self),
            self.stack.names,
            lang=lang,
            preset=preset,
            model=model,
            recognizer=Path(str(recognizer)).absolute() if is_file else recognizer,
            ranker=ranker,
            min_confidence=min_confidence,
            top_k=top_k,
            explain=explain,
            near=near,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()

    def link(
        self, text: Input, *, lang: str | None = None, spans: Sequence[Span] | None = None
    ) -> LinkedDocument:
        document = as_document(text)
        document = replace(
            document, lang=lang or document.lang, spans=document.spans if spans is None else spans
        )
        return self._clustered([self.link_unclustered(document)])[0]

    def link_all(self, texts: Iterable[Input]) -> list[LinkedDocument]:
        """NILs are clustered across all the texts. One in another language comes back with only an `error`."""
        if isinstance(texts, str):
            raise UsageError("link_all takes several texts. For one, call link.")
        linked: list[Unclustered] = []
        for document in map(as_document, texts):
            try:
                linked.append(self.link_unclustered(document))
            except UnsupportedLanguage as error:
                warnings.warn(f"The document at index {len(linked)} was not linked: {error}", stacklevel=2)
                linked.append((LinkedDocument.refused(document, error), []))
        return self._clustered(linked)

    def _clustered(self, linked: Sequence[Unclustered]) -> list[LinkedDocument]:
        return [self.with_entities(each) for each in cluster_all(linked, self.model.settings.clustering)]

    def entity(self, entity_id: str) -> Entity | None:
        with self.stack.blaming_damage():
            found = self.kb.find(entity_id)
            return None if found is None else self._entity_at(found)

    def with_entities(self, document: LinkedDocument) -> LinkedDocument:
        ids = {mention.entity for mention in document.mentions if mention.entity is not None}
        entities = {each: entity for each in sorted(ids) if (entity := self.entity(each))}
        return replace(document, entities=entities, view=notebook_frame)

    def link_unclustered(self, document: Document, detail: Detail | None = None) -> Unclustered:
        checkpoint()
        with self.stack.blaming_damage():
            return self._link(document, detail or self._detail)

    def _link(self, document: Document, detail: Detail) -> Unclustered:
        reading, outcomes = self._pipeline.link(document)
        found = {
            name: (mention, unknown)
            for outcome in outcomes
            for name, mention, unknown in answers(reading, outcome, self.model, detail, self._entity_at)
        }
        pairs = [found[name] for name in reading.names if name.asked]
        mentions = [mention for mention, _ in pairs]
        for at, span in enumerate(document.spans or ()):
            # A given span may cut through something that cleaning changed, such as a line end.
            if (span.start, span.end) != (mentions[at].start, mentions[at].end):
                text = document.text[span.start : span.end]
                mentions[at] = replace(mentions[at], start=span.start, end=span.end, text=text)
        linked = LinkedDocument(
            document.id, reading.lang.code, document.text, tuple(mentions), document.extra
        )
        return linked, [unknown for _, unknown in pairs if unknown]


def as_document(text: Input) -> Document:
    if isinstance(text, Mapping):
        return Document.from_dict(dict(text))
    return text if isinstance(text, Document) else Document(text)
