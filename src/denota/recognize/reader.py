"""All the names of a document: those to link, and those that only give context."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from denota.documents import Document, Span
from denota.kb.protocol import KnowledgeBase
from denota.link.shapes import Name, Offer, Reading
from denota.recognize.choice import Recognizer
from denota.recognize.crf import Crf, crf_for
from denota.recognize.proposals import Proposer
from denota.text.detection import supported_language
from denota.text.normalize import CleanText


@dataclass(frozen=True)
class Reader:
    kb: KnowledgeBase
    recognizer: Crf | Recognizer | None = None

    def read(self, document: Document) -> Reading:
        clean = CleanText(document.text)
        lang = document.lang or supported_language(clean.text, default=self.kb.lang or "en")
        own, kb = self.recognizer, self.kb.for_language(lang)
        crf = own if isinstance(own, Crf) and own.lang.code == lang else crf_for(lang)
        if document.spans is not None:
            edges = ((span, clean.to_clean(span.start, span.end)) for span in document.spans)
            spans = [replace(span, start=start, end=end) for span, (start, end) in edges]
            names = _in_context(Proposer(crf, clean.text), spans) if spans else []
        elif own and not isinstance(own, Crf):
            found = Document(clean.text, spans=own.find(clean.text, lang)).spans  # which checks them
            names = _with_known_names(Proposer(crf, clean.text), found or (), kb)
        else:
            names = list(Proposer(crf, clean.text).proposals(kb))
        return Reading(document, kb, crf.lang, crf.features.lexicon, clean, names)


def _in_context(proposer: Proposer, spans: Sequence[Span]) -> list[Name]:
    """The given names in their order, and then the CRF's other names, not asked for."""
    given = list(map(proposer.given, spans))
    taken = _Taken(given)
    others = (name for name in proposer.first_guesses() if not taken.has(name.start, name.end))
    return given + [name._replace(asked=False) for name in others]


def _with_known_names(proposer: Proposer, spans: Sequence[Span], kb: KnowledgeBase) -> list[Name]:
    """Another recogniser's names stand, unless a longer one that the KB knows is chosen in their place."""
    found = [
        name._replace(
            chance=min(sum(name.odds), 1.0) if span.probabilities else 1.0, offers=int(Offer.FIRST_GUESS)
        )
        for span, name in zip(spans, map(proposer.given, spans), strict=True)
    ]
    taken, edges = _Taken(found), {(name.start, name.end) for name in found}
    others = [
        name._replace(asked=is_known, leads=name.leads and is_apart)
        for name in proposer.proposals(kb)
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
