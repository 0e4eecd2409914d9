"""A spaCy pipeline as a recogniser."""

from collections.abc import Iterator

from denota.documents import Span, standard_type
from denota.errors import DenotaError, require_extra

# spaCy needs about 1 GB for every 100,000 characters that it reads at once.
_PIECE = 20_000


class SpacyRecognizer:
    def __init__(self, model: str) -> None:
        require_extra("spacy", "spacy")
        import spacy

        try:
            self._nlp = spacy.load(model)
        except OSError:
            raise DenotaError(
                f"spaCy has no pipeline {model!r}. Get it with: python -m spacy download {model}"
            ) from None

    def find(self, text: str, lang: str) -> list[Span]:
        """Dates, amounts and other labels that name no entity are left out."""
        return [
            Span(offset + entity.start_char, offset + entity.end_char, kind)
            for offset, piece in _pieces(text)
            for entity in self._nlp(piece).ents
            if (kind := standard_type(entity.label_))
        ]


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = start + _PIECE
        if end < len(text):
            breaks = (text.rfind(mark, start + _PIECE // 2, end) for mark in ("\n\n", ". ", " "))
            end = next((at + 1 for at in breaks if at > 0), end)
        yield start, text[start:end]
        start = end
