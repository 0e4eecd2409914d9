"""Names that are spelt nearly as a given one."""

from bisect import bisect_left
from itertools import islice

from rapidfuzz.distance import OSA

from denota.kb.ngrams import ngram_vectors
from denota.kb.protocol import KnowledgeBase

_MISSPELT_LIKENESS = 0.8
_MISSPELT_KEYS = 3
_SHORTEST_MISSPELT = 5
_NEAREST_NAMES = 50
_LONG = 12
_SHORTEST_START = 4
_KEYS_READ = 40


def misspellings(key: str, kb: KnowledgeBase) -> list[str]:
    if len(key) < _SHORTEST_MISSPELT:
        return []
    slack = 1 if len(key) < _LONG else 2
    return _alike(key, kb.keys_near(key, count=6, slack=slack)) or _alike(key, _starting_alike(key, kb))


def _alike(key: str, others: list[str]) -> list[str]:
    scored = sorted((-OSA.normalized_similarity(key, other), other) for other in set(others) - {key})
    return [other for score, other in scored[:_MISSPELT_KEYS] if -score >= _MISSPELT_LIKENESS]


def _starting_alike(key: str, kb: KnowledgeBase) -> list[str]:
    """The search by trigrams reads the rarest, which in a short name may all be the slip's own.

    A slip lies at about the point where the KB's names stop sharing the key's start.
    """
    if len(key) >= _LONG:
        return []
    shared = bisect_left(range(1, len(key) + 1), True, key=lambda length: not kb.has_prefix(key[:length]))
    lengths = range(max(shared - 2, _SHORTEST_START), shared + 1)
    return [other for length in lengths for other in islice(kb.keys_starting(key[:length]), _KEYS_READ)]


def nearest_by_ngrams(key: str, kb: KnowledgeBase) -> list[str]:
    """By the cosine of character 1- to 4-grams, among the keys that share most trigrams."""
    near = kb.keys_near(key, count=2 * _NEAREST_NAMES, slack=6)
    cosines = ngram_vectors(near).dot(ngram_vectors([key]))[:, 0]
    return [near[at] for at in (-cosines).argsort(kind="stable")[:_NEAREST_NAMES]]
