"""Train a CRF recogniser on a corpus of the size of the shipped ones'."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count

import numpy as np

from denota.documents import Document
from denota.recognize.crf import Crf
from denota.recognize.features import Featurizer
from denota.recognize.probe import features_digest
from denota.train.crf_file import model_with
from denota.train.crf_weights import TAGS, Fitting, Tagged, fit_weights
from denota.train.recognizer import tagged_rows

# Weights are rounded to such steps, so that they compress well.
_STEPS = 64


def train_large_crf(documents: Iterable[Document], features: Featurizer, fitting: Fitting) -> Crf:
    numbers: dict[bytes, int] = defaultdict(count().__next__)
    sentences = [
        Tagged(
            np.fromiter(map(numbers.__getitem__, chain(*rows)), np.int32),
            np.array(list(map(len, rows))),
            np.array(list(map(TAGS.index, tags))),
        )
        for document in documents
        for rows, tags in tagged_rows(document, features)
    ]
    weights = (np.round(each * _STEPS) / _STEPS for each in fit_weights(sentences, len(numbers), fitting))
    return Crf(model_with(list(numbers), TAGS, *weights), features, features_digest(features))
