"""Train a CRF recogniser on documents whose spans have types."""

import tempfile
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path

import numpy as np
import pycrfsuite

from denota.documents import Document
from denota.errors import DenotaError
from denota.pipeline.recognize.crf import Crf
from denota.pipeline.recognize.crfsuite_file import read_crfsuite
from denota.pipeline.recognize.weights import TAGS, Weights
from denota.pipeline.tables import Tokenizer
from denota.train.crf_examples import features_digest, tagged_sentences


def train_crf(documents: Iterable[Document], tokenizer: Tokenizer) -> Crf:
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.1, "c2": 0.3, "max_iterations": 130, "feature.possible_transitions": True})
    has_names = False
    for features, counts, tags in tagged_sentences(documents, tokenizer):
        has_names |= bool(tags.any())
        by_token = np.split(features, counts.cumsum()[:-1])
        trainer.append([list(map(str, each.tolist())) for each in by_token], [TAGS[tag] for tag in tags])
    if not has_names:
        raise DenotaError("The training data has no names with a type (PER, ORG, LOC or MISC).")
    return Crf(weights_in(trained_model(trainer)), tokenizer, features_digest(tokenizer))


def trained_model(trainer: pycrfsuite.Trainer) -> bytes:
    # By a plain relative name, since on Windows crfsuite cannot open a path with an accent in it.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        trainer.train("model.crf")
        return Path("model.crf").read_bytes()


def weights_in(model: bytes) -> Weights:
    features, *weights = read_crfsuite(model)
    return Weights(np.array(list(map(int, features)), np.uint32), *weights)
