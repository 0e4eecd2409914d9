"""Where a document's spans come from: the user, the CRF, or the recogniser that the user names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan
from pathlib import Path
from typing import NamedTuple, Protocol

from denota.documents import Document, Span
from denota.errors import DenotaError
from denota.kb.near import locate
from denota.kb.protocol import KnowledgeBase
from denota.pipeline.recognize.crf import Crf, crf_for
from denota.pipeline.recognize.given import around_marked, in_context, with_known_names
from denota.pipeline.recognize.proposals import Proposer
from denota.pipeline.tables import Spans, Texts, Tokens
from denota.text.normalize import CleanText


class Recognizer(Protocol):
    """Anything with this method can find names for a `Linker`."""

    def find(self, text: str, lang: str) -> list[Span]: ...


def choose_recognizer(choice: str | Path | Recognizer | None) -> Crf | Recognizer | None:
    """`spacy:MODEL`, `hf:MODEL`, a file from `denota train recognizer`, or an object with a `find` method."""
    if not isinstance(choice, str | Path):
        return choice
    if str(choice).startswith("spacy:"):
        from denota.pipeline.recognize.spacy_ner import SpacyRecognizer

        return SpacyRecognizer(str(choice).removeprefix("spacy:"))
    if str(choice).startswith("hf:"):
        from denota.pipeline.recognize.hf_ner import HfRecognizer

        return HfRecognizer(str(choice).removeprefix("hf:"))
    if not Path(choice).is_file():
        raise DenotaError(
            f"There is no recogniser {choice}. Give a file from `denota train recognizer`, spacy:MODEL or hf:MODEL."
        )
    return Crf.load(Path(choice))


class Checked(NamedTuple):
    """A document that can be linked: nothing that is its own fault is left to go wrong."""

    document: Document
    lang: str
    clean: CleanText
    spans: Sequence[Span] | None  # that it gives, or that another recogniser found, in the clean text
    near: tuple[float, float]  # where it comes from, or NaN
    marked: Sequence[Span] = ()  # in the clean text too

    @property
    def kind(self) -> tuple[str, bool]:
        """Those of one kind can be linked together."""
        return self.lang, self.document.spans is None


@dataclass(frozen=True)
class SpanFinder:
    recognizer: Crf | Recognizer | None = None

    def check(self, kb: KnowledgeBase, document: Document, lang: str, near: str | None = None) -> Checked:
        """`near` is for a document that does not say where it comes from."""
        place = document.near or near
        position = locate(place, kb) if place else (nan, nan)
        self._crf(lang)  # which refuses a language that has none
        clean, spans = CleanText(document.text), document.spans
        if spans is not None:
            spans = _in_clean_text(spans, clean)
        elif self.recognizer and not isinstance(self.recognizer, Crf):
            found = self.recognizer.find(clean.text, lang)
            spans = Document(clean.text, spans=found).spans or ()  # which checks them
        return Checked(document, lang, clean, spans, position, _in_clean_text(document.marked, clean))

    def tokenize(self, documents: Sequence[Checked]) -> Tokens:
        texts = Texts([each.document for each in documents], [each.clean for each in documents])
        return self._crf(documents[0].lang).tokenizer(texts)

    def propose(self, kb: KnowledgeBase, tokens: Tokens, documents: Sequence[Checked]) -> Spans:
        proposer, spans = (
            Proposer(self._crf(documents[0].lang), tokens),
            [each.spans or () for each in documents],
        )
        if documents[0].document.spans is not None:
            return in_context(proposer, spans)
        found = (
            proposer.proposals(kb) if documents[0].spans is None else with_known_names(proposer, spans, kb)
        )
        return around_marked(proposer, [each.marked for each in documents], found)

    def _crf(self, lang: str) -> Crf:
        own = self.recognizer
        return own if isinstance(own, Crf) and own.lang.code == lang else crf_for(lang)


def _in_clean_text(spans: Sequence[Span], clean: CleanText) -> list[Span]:
    edges = (clean.to_clean(span.start, span.end) for span in spans)
    return [replace(span, start=start, end=end) for span, (start, end) in zip(spans, edges, strict=True)]
