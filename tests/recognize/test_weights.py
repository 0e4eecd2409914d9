"""Our own decoder, against crfsuite's."""

import random

import numpy as np
import pycrfsuite
import pytest

from denota.pipeline.recognize.weights import TAGS, Weights
from denota.support.arrays import owners
from denota.train.recognizer import trained_model, weights_in


@pytest.mark.parametrize("tags", [TAGS, ("U-LOC", "O", "U-PER"), ("B-ORG", "L-ORG")])
def test_sentences_of_any_lengths_get_the_marginals_that_crfsuite_gives_each(tags):
    chance = random.Random(0)

    def sentence(known):
        return [chance.choices(range(1, known), k=4) for _ in range(chance.choice([1, 2, 7, 30]))]

    def written(rows):
        return [list(map(str, row)) for row in rows]

    trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    for rows in (sentence(50) for _ in range(40)):
        trainer.append(written(rows), chance.choices(tags, k=len(rows)))
    model = trained_model(trainer)
    tagger.open_inmemory(model)
    sentences, expected = [sentence(60) for _ in range(12)], []
    for rows in sentences:
        tagger.set(written(rows))
        expected += [
            [tagger.marginal(tag, at) if tag in tags else 0 for tag in TAGS] for at in range(len(rows))
        ]
    stored = weights_in(model).arrays
    weights = Weights.stored(stored, stored["feature_gaps"].cumsum())
    scores = weights.scores(np.concatenate(sentences).T.astype(np.uint32))
    found = weights.marginals(scores, owners(np.array(list(map(len, sentences)))))
    np.testing.assert_allclose(found, expected, rtol=1e-5)
