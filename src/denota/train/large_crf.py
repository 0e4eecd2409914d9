"""Train a CRF recogniser on a corpus of the size of the shipped ones'."""

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, compress, count
from typing import NamedTuple

import numpy as np

from denota.documents import Document
from denota.pipeline.recognize.crf import Crf
from denota.pipeline.recognize.features import Featurizer
from denota.pipeline.recognize.probe import features_digest
from denota.pipeline.recognize.weights import TAGS, Weights
from denota.train.crf_weights import Fitting, Tagged, fit_weights
from denota.train.recognizer import tagged_rows

# Weights are rounded to such steps, so that they compress well.
_STEPS = 64


class Lesson(NamedTuple):
    """Documents, and how often each of their sentences is read in a pass, on average."""

    documents: Iterable[Document]
    share: float = 1
    last_share: float = 1  # in the last passes, which settle the conventions


def train_large_crf(lessons: Iterable[Lesson], features: Featurizer, fitting: Fitting) -> Crf:
    numbers: dict[bytes, int] = defaultdict(count().__next__)
    sentences: list[Tagged] = []
    last: list[Tagged] = []
    chance = random.Random(0)
    for documents, share, last_share in lessons:
        for rows, tags in (
            sentence for document in documents for sentence in tagged_rows(document, features)
        ):
            tagged = Tagged(
                np.fromiter(map(numbers.__getitem__, chain(*rows)), np.int32),
                np.array(list(map(len, rows))),
                np.array(list(map(TAGS.index, tags))),
            )
            sentences += [tagged] * int(share + chance.random())
            last += [tagged] * int(last_share + chance.random())
    states, transitions = (
        np.round(each * _STEPS) / _STEPS for each in fit_weights(sentences, last, len(numbers), fitting)
    )
    used = states.any(axis=1)
    weights = Weights(list(compress(numbers, used)), states[used], transitions, np.ones(len(TAGS), bool))
    return Crf(weights, features, features_digest(features))
