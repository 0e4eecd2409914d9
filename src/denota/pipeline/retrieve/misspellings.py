"""Names that are spelt nearly as a given one."""

from bisect import bisect_left
from itertools import islice

from rapidfuzz.distance import OSA

from denota.kb.protocol import KnowledgeBase

_MISSPELT_LIKENESS = 0.8
_NEAR_KEYS, _MISSPELT_KEYS = 6, 3
_SHORTEST_MISSPELT = 5
_LONG = 12
_SHORTEST_START = 4
_KEYS_READ = 40


def misspellings(keys: list[str], kb: KnowledgeBase) -> list[list[str]]:
    short = [key for key in dict.fromkeys(keys) if _SHORTEST_MISSPELT <= len(key) < _LONG]
    long = [key for key in dict.fromkeys(keys) if len(key) >= _LONG]
    near = [*kb.keys_near(short, _NEAR_KEYS, slack=1), *kb.keys_near(long, _NEAR_KEYS, slack=2)]
    found = {
        key: _alike(key, own) or _alike(key, _starting_alike(key, kb))
        for key, own in zip(short + long, near, strict=True)
    }
    return [found.get(key, []) for key in keys]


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
