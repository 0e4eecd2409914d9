"""The one fuzzy index: names are found by their words' trigrams and by their initials, in any order and however misspelt."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from denota.names.parts import ParsedName
from denota.names.trigrams import trigrams
from denota.names.variants import acronyms, key_of
from denota.names.vocabulary import shipped_vocabulary, skeleton
from denota.support.arrays import Array, owners, ranges, run_starts
from denota.support.packing import pack, unpack

_NEAREST, _ACRONYMS = 6, 12
_LEAST_COSINE, _LEAST_SHARE = 0.22, 0.62
# Reading only a name's rarer trigrams keeps a search quick in a long list.
_POSTINGS_READ = 6000
_MOST_TIES = 30
_LEAST_SOUNDS = 4


def _grams(names: Sequence[ParsedName]) -> tuple[Array, Array]:
    """The distinct pairs of name and gram, in that order. A word's sound is one more gram."""
    words = [part.meaning for name in names for part in name.core]
    if not words:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    owner = owners(np.array([len(name.core) for name in names]))
    hashes, word = trigrams(words)
    sounds, sounded = trigrams([skeleton(word).upper() or "-" for word in words])
    pairs = np.unique(np.append(pack(owner[word], hashes), pack(owner[sounded], sounds)))
    return unpack(pairs)


class NameIndex:
    def __init__(self, parsed: Sequence[ParsedName]) -> None:
        self._by_initials: dict[str, list[int]] = defaultdict(list)
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(parsed):
            for key in {name.key, key_of(name.parts)}:
                self._by_key[key].append(row)
            for initials in acronyms(name):
                self._by_initials[initials].append(row)
        rows, grams = _grams(parsed)
        order = grams.argsort(kind="stable")
        self._rows, self._starts = rows[order].astype(np.int32), run_starts(grams[order])
        self._grams, self._sizes = grams[order][self._starts], np.diff(self._starts, append=len(order))
        self._weights = np.log1p(len(parsed) / self._sizes) ** 2
        self._norms = np.sqrt(np.bincount(self._rows, self._weights.repeat(self._sizes), len(parsed))) + 1e-9

    def find(self, names: Sequence[ParsedName]) -> list[list[int]]:
        """For each, the rows that may be it."""
        if not names or not len(self._grams):
            return [[] for _ in names]
        owner, grams = _grams(names)
        at = np.minimum(self._grams.searchsorted(grams), len(self._grams) - 1)
        is_known = self._grams[at] == grams
        # A gram that the list lacks counts as a middling one, or a typo would weigh more than the rest.
        norms = np.sqrt(
            np.bincount(owner, np.where(is_known, self._weights[at], self._weights.mean() / 2), len(names))
        )
        owner, at = owner[is_known], at[is_known]
        order = np.lexsort((self._sizes[at], owner))
        by_name = np.split(at[order], owner.searchsorted(np.arange(1, len(names))))
        return [
            list(dict.fromkeys([*self._nearest(own, norm), *self._lettered(name)]))
            for name, own, norm in zip(names, by_name, norms.tolist(), strict=True)
        ]

    def _nearest(self, grams: Array, norm: float) -> list[int]:
        """`grams` has the rarest first."""
        if not len(grams):
            return []
        grams = grams[: max(4, int(self._sizes[grams].cumsum().searchsorted(_POSTINGS_READ)))]
        sizes = self._sizes[grams]
        rows = self._rows.take(ranges(self._starts[grams], sizes))
        cosines = np.bincount(rows, self._weights[grams].repeat(sizes)).take(rows) / self._norms.take(rows)
        is_close = cosines >= max(_LEAST_COSINE * norm, _LEAST_SHARE * cosines.max())
        close = dict(zip(rows[is_close].tolist(), cosines[is_close].tolist(), strict=True))
        best = sorted(close, key=close.__getitem__, reverse=True)[:_MOST_TIES]
        # Names of the same words tie, and all of them compete.
        return [row for at, row in enumerate(best) if at < _NEAREST or close[row] == close[best[0]]]

    def _lettered(self, name: ParsedName) -> list[int]:
        found = self._by_key.get(name.key, [])[:_MOST_TIES] + self._by_initials.get(name.key, [])[:_ACRONYMS]
        return found + [row for initials in acronyms(name) for row in self._by_key.get(initials, [])[:2]]


def sound_keys(name: ParsedName) -> list[str]:
    """For a stream of names, which cannot be indexed at once. Most respellings and other orders share this key."""
    sounds = sorted([part.meaning if part.is_ordinal else skeleton(part.word) for part in name.core])
    return [" ".join(sounds)] if sum(map(len, sounds)) >= _LEAST_SOUNDS else []


def loose_keys(name: ParsedName) -> list[str]:
    """Two forms of a name nearly always share one of these."""
    words = sorted(name.words, key=lambda word: (-shipped_vocabulary().word(word).rarity, word))[:3]
    if len(words) == 1:
        return [*sound_keys(name), f"{name.key[:5]}-", f"-{name.key[-5:]}"]
    return [
        *sound_keys(name),
        skeleton(name.key),
        *(f"{word} {other[0]}" for word, other in permutations(words, 2)),
    ]
