"""Our own decoder, against crfsuite's."""

import random

import numpy as np
import pycrfsuite
import pytest

from denota.pipeline.recognize.crfsuite_file import read_crfsuite
from denota.pipeline.recognize.features import BETWEEN, features_in
from denota.pipeline.recognize.weights import TAGS, Weights
from denota.train.recognizer import trained_model


@pytest.mark.parametrize("tags", [TAGS, ("U-LOC", "O", "U-PER"), ("B-ORG", "L-ORG")])
def test_sentences_of_any_lengths_get_the_marginals_that_crfsuite_gives_each(tags):
    chance, features = random.Random(0), [f"é{number} --> x".encode() for number in range(60)]

    def sentence(known):
        return [
            tuple(BETWEEN.join(chance.choices(features[:known], k=chance.randint(1, 3))) for _ in range(2))
            for _ in range(chance.choice([1, 2, 7, 30]))
        ]

    trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    for rows in (sentence(50) for _ in range(40)):
        trainer.append(list(map(features_in, rows)), chance.choices(tags, k=len(rows)))
    model = trained_model(trainer)
    tagger.open_inmemory(model)
    sentences, expected = [sentence(60) for _ in range(12)], []
    for rows in sentences:
        tagger.set(list(map(features_in, rows)))
        expected += [
            [tagger.marginal(tag, at) if tag in tags else 0 for tag in TAGS] for at in range(len(rows))
        ]
    found = Weights.stored(read_crfsuite(model).arrays).marginals(sentences)
    np.testing.assert_allclose(found, expected, rtol=1e-5)
