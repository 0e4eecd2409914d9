"""The CRF recogniser. Its tags mark a name's beginning, inside and last token, or its only one (BILOU)."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pycrfsuite

from denota.documents import Span
from denota.kb.schema import TYPES
from denota.models.archive import SHIPPED, load_archive, save_archive
from denota.recognize.consistency import harmonize
from denota.recognize.features import Featurizer, inner_words
from denota.recognize.lexicon import Lexicon
from denota.recognize.names import Name, Odds, certain
from denota.recognize.spans import Spans
from denota.recognize.titles import as_titled, has_title
from denota.support.cancel import checkpoint
from denota.text.language import language
from denota.text.tokens import Sentence, sentences


@cache
def shipped_crf(lang: str) -> "Crf":
    return Crf.load(SHIPPED / f"recognizer-{lang}.npz")


class Crf:
    def __init__(self, model: bytes, features: Featurizer) -> None:
        self.lang, self.features = features.lang, features
        self._model = model  # The tagger reads these bytes without owning them.
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)
        self._lock = threading.Lock()
        self._labels = [(label, TYPES.index(label[2:])) for label in self._tagger.labels() if label != "O"]
        self._first_labels = [(label, kind) for label, kind in self._labels if label[0] in "BU"]

    @classmethod
    def load(cls, path: Path) -> "Crf":
        header, arrays = load_archive(path, "recogniser")
        return cls(arrays["crf"].tobytes(), Featurizer(language(header["lang"]), Lexicon(arrays)))

    def save(self, path: Path) -> None:
        """With its lexicon, whose clusters its weights refer to."""
        arrays = {"crf": np.frombuffer(self._model, np.uint8), **self.features.lexicon.arrays}
        save_archive(path, "recogniser", {"lang": self.lang.code}, arrays)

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
        titled: list[Name] = []
        viewed = [
            Name(span.start, span.end, certain(span.type or ""), given=True, typed=bool(span.type))
            for span in given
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
                        titled.append(found[-1])
                for name in (viewed[index] for index in waiting.get(number, ())):
                    first = max(bisect_right(read, bisect_right(sentence.starts, name.start) - 1) - 1, 0)
                    last = max(bisect_right(read, bisect_left(sentence.starts, name.end) - 1) - 1, first)
                    name.opens_sentence = name.start <= sentence.starts[0]
                    if not name.typed:
                        name.odds = self._odds(self._labels, *{first, last})
        found = harmonize(found, texts, parts)
        for name in titled:
            name.odds = as_titled(name.odds)
        return found, viewed

    def _chance_outside(self, at: int) -> float:
        return float(self._tagger.marginal("O", at))

    def _odds(self, labels: list[tuple[str, int]], *positions: int) -> Odds:
        marginal, odds = self._tagger.marginal, [0.0] * len(TYPES)
        for at in positions:
            for label, kind in labels:
                odds[kind] += marginal(label, at) / len(positions)
        return tuple(odds)
