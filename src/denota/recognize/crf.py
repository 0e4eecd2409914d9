"""The CRF recogniser. Its tags mark a name's beginning, inside and last token, or its only one (BILOU)."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pycrfsuite

from denota.documents import Span
from denota.errors import DenotaError
from denota.kb.schema import TYPES
from denota.languages import language
from denota.link.shapes import Name, Odds, certain
from denota.models.archive import load_archive, save_archive
from denota.recognize.consistency import harmonize
from denota.recognize.features import Featurizer, inner_words
from denota.recognize.spans import Spans
from denota.recognize.titles import as_titled, has_title
from denota.support.cancel import checkpoint
from denota.text.lexicon import Lexicon
from denota.text.tokens import Sentence, sentences


@cache
def crf_for(lang: str) -> "Crf":
    path = language(lang).recognizer_path
    if not path.exists():
        raise DenotaError(
            f"The language {lang} has no recogniser yet. "
            f"Train one with: denota train recognizer LABELLED --lang {lang} -o {path}"
        )
    return Crf.load(path)


class Crf:
    def __init__(self, model: bytes, features: Featurizer, trained_on: str | None = None) -> None:
        self.lang, self.features = features.lang, features
        self.trained_on = trained_on  # the `features_digest` at its training
        self._model = model  # The tagger reads these bytes without owning them.
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)
        self._lock = threading.Lock()
        self._labels = [(label, TYPES.index(label[2:])) for label in self._tagger.labels() if label != "O"]
        self._first_labels = [(label, kind) for label, kind in self._labels if label[0] in "BU"]

    @classmethod
    def load(cls, path: Path) -> "Crf":
        header, arrays = load_archive(path, "recogniser")
        features = Featurizer(language(header["lang"]), Lexicon(arrays))
        return cls(arrays["crf"].tobytes(), features, header.get("trained_on"))

    def save(self, path: Path) -> None:
        """With its lexicon, whose clusters its weights refer to."""
        arrays = {"crf": np.frombuffer(self._model, np.uint8), **self.features.lexicon.arrays}
        save_archive(path, "recogniser", {"lang": self.lang.code, "trained_on": self.trained_on}, arrays)

    def split(self, text: str) -> list[Sentence]:
        parts = []
        for sentence in sentences(text, self.lang):
            checkpoint()
            parts.append(sentence)
        return parts

    def read(self, parts: Sequence[Sentence], given: Sequence[Span] = ()) -> tuple[list[Name], list[Name]]:
        """The names that the CRF finds, in order, and its view of each given span."""
        inner = inner_words(parts)
        starts = [sentence.starts[0] for sentence in parts]
        waiting: dict[int, list[int]] = {}
        for index, span in enumerate(given):
            waiting.setdefault(max(bisect_right(starts, span.start) - 1, 0), []).append(index)
        found: list[Name] = []
        texts: list[tuple[str, ...]] = []
        titled: set[int] = set()
        viewed = [
            Name(span.start, span.end, _said_odds(span), given=True, typed=bool(span.type)) for span in given
        ]
        for number, sentence in enumerate(parts):
            checkpoint()
            read, rows = self.features.sentence(sentence, inner)
            with self._lock:
                tags = self._tagger.tag(rows)
                for first, last in Spans(
                    [sentence.words[at] for at in read], tags, self.features, self._chance_outside
                ):
                    start, end = sentence.starts[read[first]], sentence.end(read[last])
                    labels = self._first_labels if tags[first][0] in "BU" else self._labels
                    found.append(Name(start, end, self._odds(labels, first), first == 0))
                    texts.append(tuple(sentence.words[read[first] : read[last] + 1]))
                    if has_title(sentence.words, read[first], self.lang):
                        titled.add(start)
                for index in waiting.get(number, ()):
                    name = viewed[index]
                    first = max(bisect_right(read, bisect_right(sentence.starts, name.start) - 1) - 1, 0)
                    last = max(bisect_right(read, bisect_left(sentence.starts, name.end) - 1) - 1, first)
                    odds = name.odds if any(name.odds) else self._odds(self._labels, *{first, last})
                    viewed[index] = name._replace(odds=odds, opens_sentence=name.start <= sentence.starts[0])
        found = [
            name._replace(odds=as_titled(name.odds)) if name.start in titled else name
            for name in harmonize(found, texts, parts)
        ]
        # A name that the CRF found too has heard the rest of the document.
        heard = {(name.start, name.end): name.odds for name in found} if given else {}
        return found, [
            name
            if any(_said_odds(span))
            else name._replace(odds=heard.get((name.start, name.end), name.odds))
            for span, name in zip(given, viewed, strict=True)
        ]

    def _chance_outside(self, at: int) -> float:
        return float(self._tagger.marginal("O", at))

    def _odds(self, labels: list[tuple[str, int]], *positions: int) -> Odds:
        marginal, odds = self._tagger.marginal, [0.0] * len(TYPES)
        for at in positions:
            for label, kind in labels:
                odds[kind] += marginal(label, at) / len(positions)
        return tuple(odds)


def _said_odds(span: Span) -> Odds:
    """All 0 where the span says nothing of its type."""
    if span.type or not span.probabilities:
        return certain(span.type or "")
    return tuple(float(span.probabilities.get(name, 0)) for name in TYPES)
