"""The CRF recogniser. Its tags mark a name's beginning, inside and last token, or its only one (BILOU)."""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pycrfsuite

from denota.errors import DenotaError
from denota.kb.schema import TYPES
from denota.languages import language
from denota.link.shapes import Odds
from denota.models.archive import load_archive, save_archive
from denota.recognize.features import Featurizer, inner_words
from denota.recognize.hashtags import with_hashtags_apart
from denota.recognize.tagging import ROLES, Run, Tagging
from denota.support.cancel import checkpoint
from denota.text.lexicon import Lexicon
from denota.text.tokens import Sentence, sentences

_SURELY_OUTSIDE = 0.995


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
        learned = self._tagger.labels()
        self._has_outside = "O" in learned
        self._labels = [label.encode() * (label in learned) for label in map("-".join, product(ROLES, TYPES))]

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
            parts.append(with_hashtags_apart(sentence))
        return parts

    def tag(self, parts: Sequence[Sentence]) -> list[Tagging]:
        inner, taggings = inner_words(parts), []
        for sentence in parts:
            checkpoint()
            read, rows = self.features.sentence(sentence, inner)
            with self._lock:
                self._tagger.set(rows)
                marginal = self._tagger.marginal
                marginals = {
                    at: [marginal(label, at) if label else 0.0 for label in self._labels]
                    for at in range(len(rows))
                    if sentence.words[read[at]][0].isupper()
                    or not self._has_outside
                    or marginal(b"O", at) < _SURELY_OUTSIDE
                }
            taggings.append(Tagging(sentence, read, marginals))
        return taggings

    def setting(self, sentence: Sentence, run: Run) -> Odds:
        """What the words around a span say that it is. In tagging, its own fame drowns them: "Turkey sandwiches"."""
        row = self.features.context(sentence.words, *run)
        with self._lock:
            self._tagger.set([row])
            marginal = self._tagger.marginal
            odds = [marginal(label, 0) if label else 0.0 for label in self._labels[-len(TYPES) :]]
            total = sum(odds) + (marginal(b"O", 0) if self._has_outside else 0.0)
        return tuple([total and each / total for each in odds])
