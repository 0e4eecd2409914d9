"""One document, from text to answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from denota.documents import Document, Span
from denota.kb.store import KnowledgeBase
from denota.link.expand import passages
from denota.link.model import Model
from denota.link.near import locate
from denota.link.rank import Shortlist, local_features, shortlist
from denota.link.retrieve import retrieve
from denota.link.shapes import Passage
from denota.link.validate import Verdicts, decide, validation_features
from denota.models.scorers import Table
from denota.recognize.crf import Crf, shipped_crf
from denota.recognize.finder import find_names
from denota.recognize.names import Name, Recognizer
from denota.support.arrays import Array
from denota.support.cancel import checkpoint
from denota.text.detection import supported_language
from denota.text.language import Language, language
from denota.text.normalize import CleanText


@dataclass(frozen=True)
class Reading:
    """A document with its names found. Offsets are into `clean.text`."""

    document: Document
    lang: Language
    clean: CleanText
    names: list[Name]  # those asked for first, in their order


@dataclass(frozen=True)
class Outcome:
    passage: Passage
    retrieved: Shortlist
    shortlist: Shortlist
    scores: Array
    validation: Table
    verdicts: Verdicts


@dataclass(frozen=True)
class Reader:
    kb: KnowledgeBase
    lang: str | None = None
    recognizer: Crf | Recognizer | None = None

    def read(self, document: Document) -> Reading:
        clean = CleanText(document.text)
        lang = document.lang or self.lang or supported_language(clean.text, default=self.kb.lang or "en")
        own = self.recognizer
        given: Sequence[Span] | None = None
        if document.spans is not None:
            given = [Span(*clean.to_clean(span.start, span.end), span.type) for span in document.spans]
        elif own and not isinstance(own, Crf):
            given = Document(clean.text, spans=own.find(clean.text, lang)).spans
        crf = own if isinstance(own, Crf) and own.lang.code == lang else shipped_crf(lang)
        return Reading(document, language(lang), clean, find_names(clean.text, given, crf, self.kb))


def passages_of(
    reading: Reading, kb: KnowledgeBase, expansion: str, near: str | None = None
) -> Iterator[Passage]:
    place = reading.document.near or near
    found = passages(
        reading.clean.text, reading.names, kb, reading.lang, expansion, locate(place, kb) if place else None
    )
    return (
        passage for passage in found if any(name.asked for query in passage.queries for name in query.names)
    )


def link_passage(passage: Passage, model: Model) -> Outcome:
    checkpoint()
    candidates = retrieve(passage, model.settings)
    retrieved = local_features(passage, candidates, model.settings)
    kept = shortlist(passage, retrieved, model.settings, model.draft)
    scores = model.ranker.score(kept.table)
    winners, validation = validation_features(passage, kept, scores)
    return Outcome(passage, retrieved, kept, scores, validation, decide(model, winners, validation))
