"""All the names of a document: those to link, and those that only give context."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from denota.documents import Document, Span
from denota.kb.protocol import KnowledgeBase
from denota.pipeline.recognize.choice import Recognizer
from denota.pipeline.recognize.crf import Crf, crf_for
from denota.pipeline.recognize.proposals import Proposer
from denota.pipeline.shapes import Name, Offer, Reading
from denota.text.detection import supported_language
from denota.text.normalize import CleanText


class Opened(NamedTuple):
    """A document whose language is known. Its spans are those that it gives, or that another recogniser found."""

    document: Document
    lang: str
    clean: CleanText
    spans: Sequence[Span] | None

    @property
    def kind(self) -> tuple[str, bool]:
        """Those of one kind can be read together."""
        return self.lang, self.document.spans is None


@dataclass(frozen=True)
class Reader:
    kb: KnowledgeBase
    recognizer: Crf | Recognizer | None = None

    def read(self, document: Document) -> Reading:
        return self.read_all([self.open(document)])[0]

    def open(self, document: Document) -> Opened:
        """Whatever can be one document's fault is raised here."""
        clean = CleanText(document.text)
        lang = document.lang or supported_language(clean.text, default=self.kb.lang or "en")
        self._crf(lang)  # which refuses a language that has none
        spans: Sequence[Span] | None = None
        if document.spans is not None:
            edges = ((span, clean.to_clean(span.start, span.end)) for span in document.spans)
            spans = [replace(span, start=start, end=end) for span, (start, end) in edges]
        elif self.recognizer and not isinstance(self.recognizer, Crf):
            found = self.recognizer.find(clean.text, lang)
            spans = Document(clean.text, spans=found).spans or ()  # which checks them
        return Opened(document, lang, clean, spans)

    def read_all(self, texts: Sequence[Opened]) -> list[Reading]:
        """They are of one `kind`."""
        kb, crf = self.kb.for_language(texts[0].lang), self._crf(texts[0].lang)
        spans = [each.spans or () for each in texts]
        proposer = Proposer(crf, ["" if each.document.spans == [] else each.clean.text for each in texts])
        names: Iterable[list[Name]]
        if texts[0].spans is None:
            names = proposer.proposals(kb)
        elif texts[0].document.spans is None:
            names = map(_with_known_names, spans, proposer.given(spans), proposer.proposals(kb))
        else:
            names = map(_in_context, proposer.given(spans), proposer.first_guesses())
        return [
            Reading(each.document, kb, crf.lang, crf.features.lexicon, each.clean, own)
            for each, own in zip(texts, names, strict=True)
        ]

    def _crf(self, lang: str) -> Crf:
        own = self.recognizer
        return own if isinstance(own, Crf) and own.lang.code == lang else crf_for(lang)


def _in_context(given: list[Name], first_guesses: list[Name]) -> list[Name]:
    """The given names in their order, and then the CRF's other names, not asked for."""
    taken = _Taken(given)
    others = (name for name in first_guesses if not taken.has(name.start, name.end))
    return given + [name._replace(asked=False) for name in others]


def _with_known_names(spans: Sequence[Span], given: list[Name], proposals: list[Name]) -> list[Name]:
    """Another recogniser's names stand, unless a longer one that the KB knows is chosen in their place."""
    found = [
        name._replace(
            chance=min(sum(name.odds), 1.0) if span.probabilities else 1.0, offers=int(Offer.FIRST_GUESS)
        )
        for span, name in zip(spans, given, strict=True)
    ]
    taken, edges = _Taken(found), {(name.start, name.end) for name in found}
    others = [
        name._replace(asked=is_known, leads=name.leads and is_apart)
        for name in proposals
        for is_known, is_apart in [(bool(name.offers & Offer.KNOWN), not taken.has(name.start, name.end))]
        if (is_known or (name.leads and is_apart))
        and (name.start, name.end) not in edges
        and not (taken.has(name.start, name.start) or taken.has(name.end, name.end))
    ]
    return sorted(found + others, key=lambda name: (name.start, -name.end))


class _Taken:
    def __init__(self, names: Sequence[Name]) -> None:
        ordered = sorted(names, key=lambda name: name.start)
        self._starts = [name.start for name in ordered]
        self._reach = [0, *accumulate((name.end for name in ordered), max)]

    def has(self, start: int, end: int) -> bool:
        """Whether a name overlaps this stretch, or, if it is empty, lies on both sides of it."""
        return self._reach[bisect_left(self._starts, end)] > start
