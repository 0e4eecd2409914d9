"""Link documents against one KB, with the short ones of each language in shared passages."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from denota.documents import Document, LinkedDocument, Mention
from denota.kb.schema import Entity
from denota.link.answers import Detail, answers
from denota.link.pipeline import Pipeline
from denota.link.shapes import Name, Passage, Reading, Stretch, Unknown
from denota.write.pages import with_page_starts

# Some features compare every candidate of a passage with every other, so a larger one would cost more than it saves.
_SHARED_QUERIES, _SHARED_CHARACTERS = 100, 12_000


class Batch:
    def __init__(self, pipeline: Pipeline, detail: Detail, entity_at: Callable[[int], Entity]) -> None:
        self._pipeline, self._detail, self._entity_at = pipeline, detail, entity_at
        self._waiting: dict[str, list[Stretch]] = defaultdict(list)
        self._found: dict[Reading, dict[Name, tuple[Mention, Unknown | None]]] = defaultdict(dict)

    def add(self, document: Document) -> Reading:
        """It raises whatever is this document's fault. Its answers may wait for its neighbours."""
        reading = self._pipeline.reader.read(document)
        for passage in self._pipeline.passages(reading):
            if self._pipeline.takes_several and not self._detail.explain:
                if _are_too_much([*self._waiting[reading.lang.code], *passage.stretches]):
                    self._link_waiting(reading.lang.code)
                self._waiting[reading.lang.code] += passage.stretches
            else:
                self._link(passage)
        return reading

    def linked(self, reading: Reading) -> tuple[LinkedDocument, list[Unknown]]:
        self._link_waiting(reading.lang.code)
        document, found = reading.document, self._found.pop(reading, {})
        pairs = [found[name] for name in reading.names if name in found]
        mentions = [mention for mention, _ in pairs]
        for at, span in enumerate(document.spans or ()):
            # A given span may cut through something that cleaning changed, such as a line end.
            if (span.start, span.end) != (mentions[at].start, mentions[at].end):
                text = document.text[span.start : span.end]
                mentions[at] = replace(mentions[at], start=span.start, end=span.end, text=text)
        linked = LinkedDocument(
            document.id, reading.lang.code, document.text, tuple(mentions), with_page_starts(document)
        )
        return linked, [unknown for _, unknown in pairs if unknown]

    def _link_waiting(self, lang: str) -> None:
        if self._waiting[lang]:
            self._link(Passage(self._waiting[lang]))
            self._waiting[lang] = []  # Only now, so that a failure is each of these documents' in turn.

    def _link(self, passage: Passage) -> None:
        outcome = self._pipeline.link_passage(passage)
        for reading, name, mention, unknown in answers(
            outcome, self._pipeline.model, self._detail, self._entity_at
        ):
            self._found[reading][name] = mention, unknown


def _are_too_much(stretches: list[Stretch]) -> bool:
    queries, characters = (
        sum(len(each.queries) for each in stretches),
        sum(len(each.text) for each in stretches),
    )
    return queries > _SHARED_QUERIES or characters > _SHARED_CHARACTERS
