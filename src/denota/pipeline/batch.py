"""Link documents against one KB. Each stage takes many at once, which shares the fixed cost of its array operations."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from denota.documents import Document, LinkedDocument
from denota.formats.write.pages import with_page_starts
from denota.kb.schema import Entity
from denota.pipeline.answers import Answer, Detail, answers
from denota.pipeline.expand import stretches
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.recognize.reader import Opened
from denota.pipeline.shapes import Name, Passage, Point, Reading, Stretch, Unknown

# A larger passage would take more memory, and be no quicker.
_PASSAGE_QUERIES, _PASSAGE_CHARACTERS, _PASSAGE_POSTINGS = 800, 80_000, 40_000

_Linked = tuple[LinkedDocument, list[Unknown]]


class _Added(NamedTuple):
    text: Opened
    origin: Point | None


class Batch:
    def __init__(self, pipeline: Pipeline, detail: Detail, entity_at: Callable[[int], Entity]) -> None:
        self._pipeline, self._detail, self._entity_at = pipeline, detail, entity_at
        self._shares = pipeline.takes_several and not detail.explain
        self._added: list[_Added] = []
        self._waiting: dict[tuple[str, bool], list[int]] = defaultdict(list)
        self._linked: dict[int, _Linked] = {}

    def add(self, document: Document) -> int:
        """Returns its ticket, or raises whatever is this document's fault."""
        text, ticket = self._pipeline.reader.open(document), len(self._added)
        self._added.append(_Added(text, self._pipeline.origin(document)))
        self._waiting[text.kind].append(ticket)
        return ticket

    def linked(self, ticket: int) -> _Linked:
        alike = self._waiting.pop(self._added[ticket].text.kind, [])
        if self._shares and len(alike) > 1:
            with suppress(Exception):  # Each is then linked alone, so that the failure is its own document's.
                self._link(alike)
        if ticket not in self._linked:
            self._link([ticket])
        return self._linked.pop(ticket)

    def _link(self, tickets: Sequence[int]) -> None:
        pipeline, (texts, origins) = self._pipeline, zip(*map(self._added.__getitem__, tickets), strict=True)
        readings = pipeline.reader.read_all(texts)
        found: dict[Reading, dict[Name, Answer]] = defaultdict(dict)
        for passage in self._passages(stretches(readings, pipeline.model.settings.expansion, origins)):
            outcome = pipeline.link_passage(passage)
            for reading, name, answer in answers(outcome, pipeline.model, self._detail, self._entity_at):
                found[reading][name] = answer
        self._linked |= {
            ticket: _assembled(each, found[each]) for ticket, each in zip(tickets, readings, strict=True)
        }

    def _passages(self, all_stretches: Iterable[Stretch]) -> Iterator[Passage]:
        held: list[Stretch] = []
        queries = characters = 0
        for stretch in all_stretches:
            held.append(stretch)
            queries, characters = queries + len(stretch.queries), characters + len(stretch.text)
            if not self._shares or queries >= _PASSAGE_QUERIES or characters >= _PASSAGE_CHARACTERS:
                yield from _uncrowded(held)
                held, queries, characters = [], 0, 0
        if held:
            yield from _uncrowded(held)


def _uncrowded(stretches: Sequence[Stretch]) -> Iterator[Passage]:
    """A list may have thousands of entries for one name."""
    passage, half = Passage(stretches), len(stretches) // 2
    if not half or len(passage.named.postings) <= _PASSAGE_POSTINGS:
        yield passage
    else:
        del passage
        yield from _uncrowded(stretches[:half])
        yield from _uncrowded(stretches[half:])


def _assembled(reading: Reading, found: dict[Name, Answer]) -> _Linked:
    document, answered = reading.document, [*filter(None, map(found.get, reading.names))]
    mentions = [each.mention for each in answered]
    for at, span in enumerate(document.spans or ()):
        # A given span may cut through something that cleaning changed, such as a line end.
        if (span.start, span.end) != (mentions[at].start, mentions[at].end):
            text = document.text[span.start : span.end]
            mentions[at] = replace(mentions[at], start=span.start, end=span.end, text=text)
    linked = LinkedDocument(
        document.id,
        reading.lang.code,
        document.text,
        tuple(mentions),
        with_page_starts(document),
        {each.entity.id: each.entity for each in answered if each.entity},
    )
    return linked, [each.unknown for each in answered if each.unknown]
