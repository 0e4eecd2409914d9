"""All the names of a document: those to link, and those that only give context."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from denota.documents import Document
from denota.kb.protocol import KnowledgeBase
from denota.link.shapes import Name, Reading
from denota.recognize.choice import Recognizer
from denota.recognize.crf import Crf, crf_for
from denota.recognize.known import with_known_names
from denota.text.detection import supported_language
from denota.text.normalize import CleanText


@dataclass(frozen=True)
class Reader:
    kb: KnowledgeBase
    lang: str | None = None
    recognizer: Crf | Recognizer | None = None

    def read(self, document: Document) -> Reading:
        clean = CleanText(document.text)
        lang = document.lang or self.lang or supported_language(clean.text, default=self.kb.lang or "en")
        own, kb = self.recognizer, self.kb.for_language(lang)
        crf = own if isinstance(own, Crf) and own.lang.code == lang else crf_for(lang)
        if document.spans is not None:
            edges = ((span, clean.to_clean(span.start, span.end)) for span in document.spans)
            given = [replace(span, start=start, end=end) for span, (start, end) in edges]
            names = _in_context(*crf.read(crf.split(clean.text), given)) if given else []
        else:
            sentences = crf.split(clean.text)
            if own and not isinstance(own, Crf):
                spans = Document(clean.text, spans=own.find(clean.text, lang)).spans  # which checks them
                names = _in_context(*crf.read(sentences, spans or ()))
            else:
                names = crf.read(sentences)[0]
            asked = with_known_names([name for name in names if name.asked], sentences, crf.features, kb)
            names = asked + _apart_from(asked, [name for name in names if not name.asked])
        return Reading(document, kb, crf.lang, crf.features.lexicon, clean, names)


def _in_context(found: list[Name], given: list[Name]) -> list[Name]:
    """The given names in their order, and then the CRF's other names, not asked for."""
    return given + [name._replace(asked=False) for name in _apart_from(given, found)]


def _apart_from(taken: Sequence[Name], names: list[Name]) -> list[Name]:
    if not names:
        return []
    ordered = sorted(taken, key=lambda name: name.start)
    starts, reach = [name.start for name in ordered], [0, *accumulate((name.end for name in ordered), max)]
    return [name for name in names if reach[bisect_left(starts, name.end)] <= name.start]
