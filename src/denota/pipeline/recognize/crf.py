"""The CRF recogniser. Its tags mark a name's beginning, inside and last token, or its only one (BILOU)."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from denota.errors import DenotaError
from denota.kb.schema import TYPES
from denota.models.archive import load_archive, save_archive
from denota.pipeline.recognize.crfsuite_file import read_crfsuite
from denota.pipeline.recognize.features import Featurizer, inner_words
from denota.pipeline.recognize.hashtags import with_hashtags_apart
from denota.pipeline.recognize.tagging import Run, Tagging
from denota.pipeline.recognize.weights import TAGS, Weights
from denota.pipeline.shapes import Odds
from denota.support.cancel import checkpoint
from denota.support.pieces import in_pieces
from denota.text.languages import language
from denota.text.lexicon import Lexicon
from denota.text.tokens import Sentence, sentences

_SURELY_OUTSIDE = 0.995
_SENTENCES_AT_ONCE, _SPANS_AT_ONCE = 400, 4000
_ALONE = [TAGS.index(f"U-{kind}") for kind in TYPES]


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
    def __init__(self, weights: Weights, features: Featurizer, trained_on: str | None = None) -> None:
        self.lang, self.features, self.weights = features.lang, features, weights
        self.trained_on = trained_on  # the `features_digest` at its training

    @classmethod
    def load(cls, path: Path) -> "Crf":
        header, arrays = load_archive(path, "recogniser")
        features = Featurizer(language(header["lang"]), Lexicon(arrays))
        # Earlier versions stored crfsuite's own file.
        weights = read_crfsuite(arrays["crf"].tobytes()) if "crf" in arrays else Weights.stored(arrays)
        return cls(weights, features, header.get("trained_on"))

    def save(self, path: Path) -> None:
        """With its lexicon, whose clusters its weights refer to."""
        arrays = {**self.weights.arrays, **self.features.lexicon.arrays}
        save_archive(path, "recogniser", {"lang": self.lang.code, "trained_on": self.trained_on}, arrays)

    def split(self, text: str) -> list[Sentence]:
        parts = []
        for sentence in sentences(text, self.lang):
            checkpoint()
            parts.append(with_hashtags_apart(sentence))
        return parts

    def tag(self, documents: Iterable[Sequence[Sentence]]) -> Tagging:
        """Their sentences are numbered through."""
        placed = [(each, inner) for parts in documents for inner in [inner_words(parts)] for each in parts]
        reads: list[list[int]] = []
        kept, marginals = [np.zeros(0, bool)], [np.zeros((0, len(TAGS) - 1))]
        for piece in in_pieces(placed, _SENTENCES_AT_ONCE):
            read, rows = zip(*(self.features.sentence(*each) for each in piece), strict=True)
            chances = self.weights.marginals(rows)
            capitals = [
                sentence.words[at][0].isupper()
                for (sentence, _), own in zip(piece, read, strict=True)
                for at in own
            ]
            reads += read
            kept.append((chances[:, 0] < _SURELY_OUTSIDE) | capitals)
            marginals.append(chances[kept[-1], 1:])
        return Tagging([each for each, _ in placed], reads, np.concatenate(kept), np.concatenate(marginals))

    def settings(self, spans: Sequence[tuple[Sentence, Run]]) -> list[Odds]:
        """What the words around a span say that it is. In tagging, its own fame drowns them: "Turkey sandwiches"."""
        found: list[Odds] = []
        for piece in in_pieces(spans, _SPANS_AT_ONCE):
            weighed = self.weights.alone([self.features.context(each.words, *run) for each, run in piece])
            odds = weighed[:, _ALONE]
            total = odds.sum(axis=1) + weighed[:, 0]
            found += map(tuple, (odds / np.where(total, total, 1)[:, None]).tolist())
        return found
