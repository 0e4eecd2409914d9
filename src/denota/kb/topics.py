"""LDA topic mixtures: stored for articles, and inferred for other text in the same way."""

from pathlib import Path

import numpy as np

from denota.kb.mapping import read_array
from denota.support.arrays import Array, run_starts
from denota.support.bags import Bags

TOPICS = 100
ALPHA = 0.1
_ROUNDS = 12


def infer(counts: Bags, vocabulary: Array, word_given_topic: Array) -> Array:
    """Each row's mixture by expectation-maximisation, with the topics held fixed. NaN with no known word."""
    mixtures = np.full((counts.count, word_given_topic.shape[1]), np.nan, np.float32)
    known = counts.where(np.isin(counts.keys, vocabulary))
    if not len(known.rows):
        return mixtures
    likelihood = word_given_topic[vocabulary.searchsorted(known.keys)]
    starts = run_starts(known.rows)
    sizes = np.diff(starts, append=len(known.rows))
    mixture = np.ones((len(starts), mixtures.shape[1]), np.float32)
    for _ in range(_ROUNDS):
        shares = likelihood * mixture.repeat(sizes, axis=0)
        shares *= (known.weights / shares.sum(axis=1)).astype(np.float32)[:, None]
        mixture = np.add.reduceat(shares, starts) + np.float32(ALPHA)
    mixtures[known.rows[starts]] = mixture / mixture.sum(axis=1, keepdims=True)
    return mixtures


class Topics:
    def __init__(self, stem: Path) -> None:
        self._vocabulary = read_array(stem.with_suffix(".terms"), "<u4")
        self._words = read_array(stem.with_suffix(".words"), "<f4").reshape(-1, TOPICS)
        self._mixtures = read_array(stem.with_suffix(".mixtures"), "<f2").reshape(-1, TOPICS)

    def of_text(self, counts: Bags) -> Array:
        return infer(counts, self._vocabulary, self._words)

    def of_entities(self, entities: Array) -> Array:
        has_article = entities < len(self._mixtures)
        return np.where(has_article[:, None], self._mixtures[entities * has_article], np.nan).astype(
            np.float64
        )
