"""Learn the roles that words take in names from what is known of each word, and not from its own labels.

A CRF trained on a word's own labels would trust them far more than it can for the words that it never saw.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from warnings import catch_warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from denota.documents import Document
from denota.kb.schema import TYPES
from denota.pipeline.recognize.weights import TAGS
from denota.pipeline.tables import Texts, Tokenizer, Trait
from denota.support.arrays import Array
from denota.support.batching import in_batches
from denota.text.lexicon import ROLE_STEPS
from denota.train.crf_examples import tags_of
from denota.train.examples import fold_of

Uses = Counter[tuple[str, int]]
"""How often each word takes each role."""

_FOLDS = 5
_ROLES = {"O": 0} | {
    f"{place}-{name}": 1 + number + len(TYPES) * (place != "U")
    for number, name in enumerate(TYPES)
    for place in "BILU"
}


def count_roles(documents: Iterable[Document], tokenizer: Tokenizer) -> Uses:
    """Of capitalised words. A document that repeats a name counts once."""
    uses: Uses = Counter()
    for batch in in_batches(documents, lambda each: len(each.text)):
        tokens = tokenizer(Texts.of(batch))
        rows, roles = tokens.are(Trait.CAPITALISED), np.array([_ROLES[tag] for tag in TAGS])[tags_of(tokens)]
        used = zip(
            tokens.document[rows].tolist(),
            tokens.words.text[tokens.word[rows]],
            roles[rows].tolist(),
            strict=True,
        )
        uses.update((word, role) for _, word, role in dict.fromkeys(used))
    return uses


def learn_roles(words: list[str], evidence: Array, uses: Mapping[str, Uses]) -> dict[str, Array]:
    """Each language's steps for each word. `evidence` has a row for each word, and serves all the languages."""
    row_of = {word: row for row, word in enumerate(words)}
    cases = []
    for code, counted in enumerate(uses.values()):
        totals: Counter[str] = Counter()
        for (word, _), count in counted.items():
            totals[word] += count
        cases += [
            (row_of[word], code, role, count / totals[word] ** 0.6)
            for (word, role), count in counted.items()
            if word in row_of
        ]
    rows, codes, roles, weights = map(np.array, zip(*cases, strict=True))
    folds = np.array([fold_of(word.lower(), _FOLDS) for word in words])
    flags = np.eye(len(uses), dtype=np.float32)
    steps = {lang: np.zeros((len(words), 1 + 2 * len(TYPES)), np.uint8) for lang in uses}
    for fold in range(_FOLDS):
        others, own = folds[rows] != fold, np.flatnonzero(folds == fold)
        model = MLPClassifier((128,), alpha=0.2, batch_size=256, max_iter=9, random_state=0)
        with catch_warnings(action="ignore", category=ConvergenceWarning):
            inputs = np.hstack([evidence[rows[others]], flags[codes[others]]])
            model.fit(inputs, roles[others], sample_weight=weights[others].astype(np.float32))
        for code, lang in enumerate(uses):
            chances = model.predict_proba(np.hstack([evidence[own], flags[[code] * len(own)]]))
            steps[lang][np.ix_(own, model.classes_)] = np.searchsorted(ROLE_STEPS, chances)
    return steps
