"""The CRF recogniser. Its tags mark a name's beginning, inside and last token, or its only one (BILOU)."""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pycrfsuite

from denota.documents import Span
from denota.kb.schema import TYPES
from denota.learn.archive import SHIPPED, load_archive, save_archive
from denota.recognize.consistency import harmonize
from denota.recognize.features import Featurizer, inner_words
from denota.recognize.lexicon import Lexicon
from denota.recognize.names import Name, Odds, certain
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
        known = self._tagger.labels()
        self._labels = [sorted(label for label in known if label.endswith(name)) for name in TYPES]

    @classmethod
    def load(cls, path: Path) -> "Crf":
        header, arrays = load_archive(path, "recogniser")
        return cls(arrays["crf"].tobytes(), Featurizer(language(header["lang"]), Lexicon(arrays)))

    def save(self, path: Path) -> None:
        """With its lexicon, whose clusters its weights refer to."""
        arrays = {"crf": np.frombuffer(self._model, np.uint8), **self.features.lexicon.arrays}
        save_archive(path, "recogniser", {"lang": self.lang.code}, arrays)

    def split(self, text: str) -> list[Sentence]:
        return list(sentences(text, self.lang))

    def read(self, parts: Sequence[Sentence], given: Sequence[Span] = ()) -> tuple[list[Name], list[Name]]:
        """The names that the CRF finds, in order, and its view of each given span."""
        inner = inner_words(parts)
        starts = [sentence.starts[0] for sentence in parts]
        waiting: dict[int, list[int]] = {}
        for index, span in enumerate(given):
            waiting.setdefault(max(bisect_right(starts, span.start) - 1, 0), []).append(index)
        found: list[Name] = []
        texts: list[tuple[str, ...]] = []
        viewed = [
            Name(span.start, span.end, certain(span.type or ""), typed=bool(span.type)) for span in given
        ]
        for number, sentence in enumerate(parts):
            read, rows = self.features.sentence(sentence, inner)
            with self._lock:
                for first, last in self._runs([sentence.words[at] for at in read], self._tagger.tag(rows)):
                    start, end = sentence.starts[read[first]], sentence.end(read[last])
                    found.append(Name(start, end, self._odds(first, last), first == 0))
                    texts.append(tuple(sentence.words[read[first] : read[last] + 1]))
                for name in (viewed[index] for index in waiting.get(number, ())):
                    first = max(bisect_right(read, bisect_right(sentence.starts, name.start) - 1) - 1, 0)
                    last = max(bisect_right(read, bisect_left(sentence.starts, name.end) - 1) - 1, first)
                    name.opens_sentence = name.start <= sentence.starts[0]
                    if not name.typed:
                        name.odds = self._odds(first, last)
        return harmonize(found, texts, parts), viewed

    def _odds(self, first: int, last: int) -> Odds:
        marginal, ends = self._tagger.marginal, {first, last}
        return tuple(
            [
                sum([marginal(label, at) for label in labels for at in ends]) / len(ends)
                for labels in self._labels
            ]
        )

    def _runs(self, words: list[str], tags: list[str]) -> Iterator[tuple[int, int]]:
        """The first and last token of each name, without stray punctuation, and never a mere date or number."""
        at = 0
        while at < len(tags):
            first = at
            at += 1
            if tags[first] == "O":
                continue
            while at < len(tags) and tags[at][0] in "IL" and tags[at - 1][0] in "BI":
                at += 1
            last = at - 1
            while first <= last and not words[first][0].isalnum():
                first += 1
            while first <= last and _is_loose_end(words[first : last + 1], tags[first]):
                last -= 1
            lettered = [word for word in words[first : last + 1] if any(map(str.isalpha, word))]
            if lettered and (tags[first].endswith("PER") or not self._is_calendar(lettered)):
                yield first, last

    def _is_calendar(self, words: list[str]) -> bool:
        return all(word.lower() in self.lang.calendar or word in self.lang.stop_words for word in words)


def _is_loose_end(words: list[str], tag: str) -> bool:
    if words[-1].lower() in ("'s", "’s"):
        return tag.endswith("PER")
    closing = {")": "(", '"': '"', "”": "“", "»": "«"}
    return not words[-1][0].isalnum() and closing.get(words[-1]) not in words[:-1]
