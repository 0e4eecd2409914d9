"""Fit a CRF to a large corpus, by AdaGrad with dropout.

crfsuite's own trainers take several times as long, and can neither drop features at random nor let the four tags
of one type share what they learn.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from denota.pipeline.recognize.weights import TAGS
from denota.support.arrays import Array
from denota.train.crf_examples import TaggedSentence

_BATCH_TOKENS = 400
_IMPOSSIBLE = -12.0
_RATE = 0.12
_DROPOUT = 0.25
_SHARING = 0.7  # of a step for one tag, with those of its type or of its place in a name
# A model is too sure of new text. With its weights shrunk so, held-back documents are likeliest.
_SHRINKING = 0.8


class Fitted(NamedTuple):
    states: Array  # by feature and tag
    transitions: Array


@dataclass(frozen=True)
class Fitting:
    passes: int = 20
    last_passes: int = 5  # after pruning
    kept: int = 260_000  # weights


class _Batch(NamedTuple):
    """Sentences of one length."""

    features: Array
    tokens: sparse.csr_matrix  # has a column for each of `features`
    tags: Array  # by position and sentence


def fit_weights(
    sentences: Sequence[TaggedSentence], last: Sequence[TaggedSentence], features: int, fitting: Fitting
) -> Fitted:
    """Their features are numbered from 0. It ends on the `last` sentences, whose conventions thus prevail."""
    chance = np.random.default_rng(0)
    learner = _Learner(features, chance)
    learner.learn(list(_batches(sentences, chance)), fitting.passes)
    learner.prune(
        np.bincount(np.concatenate([each.features for each in sentences]), minlength=features), fitting.kept
    )
    learner.learn(list(_batches(last, chance)), fitting.last_passes)
    return Fitted(*(each * _SHRINKING for each in learner.weights))


def _batches(sentences: Sequence[TaggedSentence], chance: np.random.Generator) -> Iterator[_Batch]:
    by_length = defaultdict(list)
    for at in chance.permutation(len(sentences)):
        by_length[len(sentences[at].tags)].append(sentences[at])
    for length, alike in by_length.items():
        size = max(_BATCH_TOKENS // length, 1)
        for first in range(0, len(alike), size):
            numbers, counts, tags = map(np.concatenate, zip(*alike[first : first + size], strict=True))
            features, columns = np.unique(numbers, return_inverse=True)
            tokens = sparse.csr_matrix(
                (np.ones(len(columns), np.float32), columns, np.append(0, counts.cumsum()))
            )
            yield _Batch(features, tokens, tags.reshape(-1, length).T)


class _Learner:
    def __init__(self, features: int, chance: np.random.Generator) -> None:
        self._chance = chance
        transitions = [[0 if _may_follow(tag, before) else _IMPOSSIBLE for tag in TAGS] for before in TAGS]
        self.weights = Fitted(np.zeros((features, len(TAGS)), np.float32), np.array(transitions, np.float32))
        self._squares = np.ones(features, np.float32), np.ones_like(self.weights.transitions)
        self._free = np.ones(self.weights.states.shape, bool)
        alike = [[(tag[0] == other[0]) + (tag[2:] == other[2:]) for tag in TAGS] for other in TAGS]
        self._sharing = (np.eye(len(TAGS)) + _SHARING * np.array(alike)).astype(np.float32)

    def learn(self, batches: list[_Batch], passes: int) -> None:
        order = np.concatenate([self._chance.permutation(len(batches)) for _ in range(passes)])
        for at, rate in zip(order, np.linspace(_RATE, 0, len(order)).tolist(), strict=True):
            self._step(batches[at], rate)

    def prune(self, uses: Array, kept: int) -> None:
        """Keep the weights that are large, and of those the ones in more use."""
        states = self.weights.states
        # Adding one number to all of a feature's weights changes nothing.
        states -= np.median(states, axis=1, keepdims=True)
        worth = np.abs(states) * uses[:, None].astype(np.float32) ** 0.3
        dropped = max(worth.size - kept, 0)
        self._free = worth > np.partition(worth.ravel(), dropped)[dropped]
        states *= self._free

    def _step(self, batch: _Batch, rate: float) -> None:
        (states, transitions), (state_squares, transition_squares) = self.weights, self._squares
        tokens, used = batch.tokens, states[batch.features]
        tokens.data[:] = (self._chance.random(tokens.nnz, np.float32) >= _DROPOUT) / (1 - _DROPOUT)
        scores = (tokens @ used).reshape(*batch.tags.shape[::-1], len(TAGS)).swapaxes(0, 1)
        of_tags, of_pairs = marginals(scores, transitions)
        of_tags -= np.eye(len(TAGS), dtype=np.float32)[batch.tags]
        np.subtract.at(of_pairs, (batch.tags[:-1], batch.tags[1:]), 1)
        slopes = tokens.T @ of_tags.swapaxes(0, 1).reshape(-1, len(TAGS))
        state_squares[batch.features] += np.einsum("ij,ij->i", slopes, slopes)
        rates = rate / np.sqrt(state_squares[batch.features, None])
        states[batch.features] = used - slopes @ self._sharing * rates * self._free[batch.features]
        transition_squares += of_pairs**2
        transitions -= rate * of_pairs / np.sqrt(transition_squares)


def _may_follow(tag: str, before: str) -> bool:
    return (tag[0] in "IL" and tag[2:] == before[2:]) if before[0] in "BI" else tag[0] not in "IL"


def marginals(scores: Array, transitions: Array) -> tuple[Array, Array]:
    """The chance of each tag, by position and sentence as in `scores`, and the expected count of each pair."""
    own, step = np.exp(np.maximum(scores - scores.max(2, keepdims=True), -30)), np.exp(transitions)
    forward, backward = own.copy(), np.ones_like(own)
    for at in range(len(own)):
        if at:
            forward[at] *= forward[at - 1] @ step
        total = forward[at].sum(1, keepdims=True)
        forward[at] /= total
        own[at] /= total
    for at in range(len(own) - 1, 0, -1):
        backward[at - 1] = (own[at] * backward[at]) @ step.T
    pairs = forward[:-1].reshape(-1, len(step)).T @ (own * backward)[1:].reshape(-1, len(step)) * step
    return forward * backward, pairs
