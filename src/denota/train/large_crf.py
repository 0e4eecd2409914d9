"""Train a CRF recogniser on a corpus of the size of the shipped ones'."""

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from denota.documents import Document
from denota.pipeline.recognize.crf import Crf
from denota.pipeline.recognize.weights import TAGS, Weights
from denota.pipeline.tables import Tokenizer
from denota.support.arrays import run_starts
from denota.text.hashed import HashedRows, as_gaps
from denota.train.crf_examples import TaggedSentence, features_digest, tagged_sentences
from denota.train.crf_weights import Fitting, fit_weights

# Weights are rounded to such steps, so that they compress well.
_STEPS = 64


class Lesson(NamedTuple):
    """Documents, and how often each of their sentences is read in a pass, on average."""

    documents: Iterable[Document]
    share: float = 1
    last_share: float = 1  # in the last passes, which settle the conventions


def train_large_crf(lessons: Iterable[Lesson], tokenizer: Tokenizer, fitting: Fitting) -> Crf:
    read = [(list(tagged_sentences(lesson.documents, tokenizer)), lesson) for lesson in lessons]
    features = np.sort(np.concatenate([each.features for own, _ in read for each in own]))
    features = features[run_starts(features)]
    numbers, chance = HashedRows(as_gaps(features)), random.Random(0)
    sentences: list[TaggedSentence] = []
    last: list[TaggedSentence] = []
    for own, lesson in read:
        for sentence in own:
            sentence.features[:] = numbers.rows(sentence.features)
            sentences += [sentence] * int(lesson.share + chance.random())
            last += [sentence] * int(lesson.last_share + chance.random())
    states, transitions = (
        np.round(each * _STEPS) / _STEPS for each in fit_weights(sentences, last, len(features), fitting)
    )
    used = states.any(axis=1)
    weights = Weights(features[used], states[used], transitions, np.ones(len(TAGS), bool))
    return Crf(weights, tokenizer, features_digest(tokenizer))
