"""Learn a recogniser's lexicon from unlabelled text: capitalisation, word clusters and likeness to each type."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from denota.errors import DenotaError
from denota.support.arrays import Array
from denota.text.languages import Language
from denota.text.lexicon import CAPITAL_STEPS, Word
from denota.text.tokens import token_pattern

_LEAST_USES = 3
_LEAST_WORDS = 20
_CONTEXT_WORDS = 6000
_DIMENSIONS = 96
_CLUSTERS = (48, 256, 1024)
_LIKENESS_STEPS = (0.1, 0.3, 0.6, 0.85)


def learn_words(
    texts: Iterable[str], typed_words: dict[str, str], lang: Language
) -> tuple[dict[str, Word], Array]:
    """The words, and a vector of each one's contexts. `typed_words` are examples from names of PER, ORG and LOC."""
    ids: dict[str, int] = defaultdict(count().__next__)
    stream = array("i")
    for text in texts:
        stream.extend(map(ids.__getitem__, token_pattern(lang).findall(text.replace("\n", " . ") + " .")))
    tokens, vocabulary = np.array(stream), list(ids)
    uses = np.bincount(tokens)
    kept = np.array(
        [at for at, word in enumerate(vocabulary) if uses[at] >= _LEAST_USES and not word[0].isdigit()]
    )
    if len(kept) < _LEAST_WORDS:
        raise DenotaError(
            f"Word classes need text with at least {_LEAST_WORDS} words that each occur {_LEAST_USES} times. "
            "Give more with --words."
        )
    words = [vocabulary[at] for at in kept]
    vectors = _embed(tokens, uses, kept)
    capitals, acronyms = _case_statistics(tokens, vocabulary)
    sizes = [min(size, len(words)) for size in _CLUSTERS]
    clusters = [
        MiniBatchKMeans(size, batch_size=4096, n_init=1, init="random", random_state=0).fit_predict(vectors)
        + 1
        for size in sizes
    ]
    rows = np.column_stack(
        [capitals[kept], acronyms[kept], *clusters, _likeness(words, vectors, typed_words)]
    )
    return {word: Word(*row) for word, row in zip(words, rows.tolist(), strict=True)}, vectors


def _embed(tokens: Array, uses: Array, kept: Array) -> Array:
    """A truncated SVD of each word's positive PMI with the common words one and two places away."""
    columns = np.full(len(uses), _CONTEXT_WORDS, np.int32)
    commonest = (-uses).argsort()[:_CONTEXT_WORDS]
    columns[commonest] = np.arange(len(commonest))
    blocks = []
    for offset in -2, -1, 1, 2:
        pairs = (np.ones(len(tokens), np.float32), (tokens, np.roll(columns[tokens], offset)))
        counts = sparse.csr_matrix(pairs, shape=(len(uses), _CONTEXT_WORDS + 1))[kept].tocoo()
        smoothed = np.bincount(counts.col, counts.data) ** 0.75
        expected = uses[kept][counts.row] * smoothed[counts.col] / smoothed.sum()
        counts.data = (np.maximum(np.log(counts.data / expected), 0) / abs(offset) ** 0.5).astype(np.float32)
        counts.eliminate_zeros()
        blocks.append(counts)
    matrix = normalize(sparse.hstack(blocks).tocsr())
    left, singular, _ = randomized_svd(matrix, _DIMENSIONS, n_iter=3, random_state=0)
    return np.asarray(normalize(left * singular**0.5))


def _case_statistics(tokens: Array, vocabulary: list[str]) -> tuple[Array, Array]:
    # Only after a word or a comma is a capital the writer's choice.
    continues = np.array([word[-1].isalnum() or word == "," for word in vocabulary])
    inner = np.bincount(tokens[1:][continues[tokens[:-1]]], minlength=len(vocabulary)) + 0.01
    family = np.unique(np.array([word.lower() for word in vocabulary], object), return_inverse=True)[1]

    def share(chosen: list[bool]) -> Array:
        shares: Array = (np.bincount(family, inner * chosen) / np.bincount(family, inner))[family]
        return shares

    capitalised = share([word != word.lower() for word in vocabulary])
    return np.searchsorted(CAPITAL_STEPS, capitalised) + 1, share(
        [word.isupper() for word in vocabulary]
    ) > 0.6


def _likeness(words: list[str], vectors: Array, typed_words: dict[str, str]) -> Array:
    """Predicted from a word's contexts alone, so that it holds for words that no typed name has."""
    kinds = ["PER", "ORG", "LOC", "O"]
    labelled = {
        row: kinds.index(typed_words.get(word, "O"))
        for row, word in enumerate(words)
        if word in typed_words or (word.islower() and row % 8 == 0)
    }
    chances = np.zeros((len(words), len(kinds)))
    if len(set(labelled.values())) < 2:
        return chances[:, :-1].astype(np.int64)
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=300)
    model.fit(vectors[list(labelled)], list(labelled.values()))
    chances[:, model.classes_] = model.predict_proba(vectors)
    return np.searchsorted(_LIKENESS_STEPS, chances[:, :-1])
