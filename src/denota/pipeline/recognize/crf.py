"""The CRF recogniser. Its tags mark a name's beginning, inside and last token, or its only one (BILOU)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from denota.errors import DenotaError
from denota.kb.schema import TYPES
from denota.models.archive import load_archive, save_archive
from denota.pipeline.recognize.casing import as_usually_written, casings
from denota.pipeline.recognize.earlier_formats import hashed_weights
from denota.pipeline.recognize.tagging import Tagging
from denota.pipeline.recognize.token_features import Seen, context_features, token_features
from denota.pipeline.recognize.weights import TAGS, Weights
from denota.pipeline.recognize.word_features import word_features
from denota.pipeline.tables import Tokenizer, Tokens, Trait
from denota.pipeline.tables.tokens import WORDS_REMEMBERED
from denota.support.arrays import Array, ratio
from denota.support.cancel import checkpoint
from denota.support.columns import Columns, RowCache
from denota.text.languages import language
from denota.text.lexicon import Lexicon

_SURELY_OUTSIDE = 0.995
_TOKENS_AT_ONCE = 20_000  # of one document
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


@dataclass(frozen=True)
class WordScores(Columns):
    scores: Array  # by step and by tag
    role: Array


class Crf:
    def __init__(self, weights: Weights, tokenizer: Tokenizer, trained_on: str | None = None) -> None:
        self.weights, self.tokenizer, self.lang, self.lexicon = (
            weights,
            tokenizer,
            tokenizer.lang,
            tokenizer.lexicon,
        )
        self.trained_on = trained_on  # the digest of its features at its training
        self._word_scores = RowCache(self._score_words, WORDS_REMEMBERED)

    @classmethod
    def load(cls, path: Path) -> "Crf":
        header, arrays = load_archive(path, "recogniser")
        if "feature_gaps" in arrays:
            weights = Weights.stored(arrays, arrays["feature_gaps"].cumsum(dtype=np.uint32))
        else:
            weights = hashed_weights(arrays)
        return cls(weights, Tokenizer(language(header["lang"]), Lexicon(arrays)), header.get("trained_on"))

    def save(self, path: Path) -> None:
        """With its lexicon, whose clusters its weights refer to."""
        arrays = {**self.weights.arrays, **self.lexicon.arrays}
        save_archive(path, "recogniser", {"lang": self.lang.code, "trained_on": self.trained_on}, arrays)

    def tag(self, tokens: Tokens) -> Tagging:
        casing, kept, marginals = casings(tokens), [], []
        for first, written in _pieces(tokens):
            own_casing = casing[first : first + len(written)]
            usual = as_usually_written(written, own_casing, self.tokenizer)
            words = self._word_scores(usual.words.text.tolist())
            seen = token_features(written, usual, own_casing, words.role)
            scores = self._scores(seen, words, len(usual))
            probabilities = self.weights.marginals(scores, usual.sentence[seen.read])
            may_be_name = (probabilities[:, 0] < _SURELY_OUTSIDE) | written.are(Trait.CAPITALISED)[seen.read]
            kept.append(first + seen.read[may_be_name])
            marginals.append(probabilities[may_be_name, 1:])
        return Tagging(tokens, casing, np.concatenate(kept), np.concatenate(marginals))

    def context_probabilities(self, tokens: Tokens, first: Array, last: Array) -> Array:
        """What the words around each span say that it is. In tagging, its own fame drowns them: "Turkey sandwiches"."""
        seen = context_features(tokens, first, last)
        used = np.unique(np.concatenate([words for _, words in seen.words]))
        seen = seen._replace(words=[(rows, used.searchsorted(words)) for rows, words in seen.words])
        tags = self.weights.alone(
            self._scores(seen, self._word_scores(tokens.words.text[used].tolist()), len(first))
        )
        return np.nan_to_num(ratio(tags[:, _ALONE], tags[:, [0, *_ALONE]].sum(axis=1, keepdims=True)))

    def _score_words(self, texts: list[str]) -> WordScores:
        features, role = word_features(self.tokenizer.words(texts), self.lang, self.lexicon)
        return WordScores(np.stack(list(map(self.weights.scores, features)), axis=1), role)

    def _scores(self, seen: Seen, words: WordScores, count: int) -> Array:
        scores = np.zeros((count, len(TAGS)), np.float32)
        for step, (rows, word) in enumerate(seen.words):
            scores[rows] += words.scores[word, step]
        for block in (each for each in seen.blocks if len(each.rows)):
            scores[block.rows] += self.weights.scores(block.features)
        return scores[seen.read]


def _pieces(tokens: Tokens) -> Iterator[tuple[int, Tokens]]:
    """Each with its first token. A long document is cut at the same sentences whatever its neighbours."""
    openings = (tokens.position == 0).nonzero()[0]
    piece = (openings - tokens.document.searchsorted(tokens.document[openings])) // _TOKENS_AT_ONCE
    cuts = openings[np.diff(piece, prepend=0) > 0].tolist()
    for first, end in pairwise([0, *cuts, len(tokens)]):
        checkpoint()
        yield first, tokens.part(first, end) if cuts else tokens
