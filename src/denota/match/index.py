"""The names of a list, found by their words' trigrams and by their initials, in any order and however misspelt."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from denota.kb.ngrams import trigrams
from denota.match.names import Words, words_of
from denota.match.vocabulary import skeleton
from denota.support.arrays import Array, owners, ranges, run_starts

_NEAREST, _ACRONYMS = 6, 12
_LEAST_COSINE, _LEAST_SHARE = 0.22, 0.62
# Reading only a name's rarer trigrams keeps a search quick in a long list.
_POSTINGS_READ = 6000
_MOST_TIES = 100


def _grams(names: Sequence[Words]) -> tuple[Array, Array]:
    """The distinct pairs of name and gram, in that order. A word's sound is one more gram."""
    words = [word for name in names for word in name.core]
    if not words:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    owner = owners(np.array([len(name.core) for name in names]))
    hashes, word = trigrams(words)
    sounds, sounded = trigrams([skeleton(word).upper() or "-" for word in words])
    pairs = np.unique(np.append(owner[word] << 32 | hashes, owner[sounded] << 32 | sounds))
    return pairs >> 32, pairs & 0xFFFFFFFF


class NameIndex:
    def __init__(self, named: Iterable[tuple[int, str]]) -> None:
        """Each name with its entity."""
        self.entities: list[int] = []
        self.names: list[str] = []
        self._by_initials: dict[str, list[int]] = defaultdict(list)
        self._by_key: dict[str, list[int]] = defaultdict(list)
        parsed = []
        for row, (entity, name) in enumerate(named):
            self.entities.append(entity)
            self.names.append(name)
            parsed.append(words := words_of(name))
            self._by_key[words.key].append(row)
            for initials in _acronyms(words):
                self._by_initials[initials].append(row)
        rows, grams = _grams(parsed)
        order = grams.argsort(kind="stable")
        self._rows, self._starts = rows[order].astype(np.int32), run_starts(grams[order])
        self._grams, self._sizes = grams[order][self._starts], np.diff(self._starts, append=len(order))
        self._weights = np.log1p(len(parsed) / self._sizes) ** 2
        self._norms = np.sqrt(np.bincount(self._rows, self._weights.repeat(self._sizes), len(parsed))) + 1e-9

    def find(self, names: Sequence[Words]) -> list[list[int]]:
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
        # Namesakes tie, and all of them compete.
        return [row for at, row in enumerate(best) if at < _NEAREST or close[row] == close[best[0]]]

    def _lettered(self, name: Words) -> list[int]:
        found = self._by_key.get(name.key, [])[:_MOST_TIES] + self._by_initials.get(name.key, [])[:_ACRONYMS]
        return found + [row for initials in _acronyms(name) for row in self._by_key.get(initials, [])[:2]]


def _acronyms(name: Words) -> set[str]:
    if len(name.core) < 2 or len(name.key) <= len(name.initials):
        return set()
    initials = "".join([word[0] for word in name.core])
    return {initials, name.initials, initials + name.legal_form[:1]}
