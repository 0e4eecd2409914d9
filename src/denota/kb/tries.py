"""Names to entities: tries whose keys lead to postings."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import marisa_trie
import numpy as np

from denota.kb.columns import Strings, StringWriter, append_array, mapped, read_array
from denota.kb.folder import Manifest
from denota.kb.schema import NO_POSTINGS
from denota.support.arrays import Array

# Building a trie needs all its keys in memory, so a table is a row of tries over ranges of sorted keys.
KEYS_PER_TRIE = 400_000


class _Trie:
    """Checked before its first look-up, since damage to a trie can crash the whole process."""

    def __init__(self, path: Path, sha256: str) -> None:
        self._sha256 = sha256
        # Not marisa's own mmap, which on Windows cannot open a path with an accent in it.
        self._bytes = mapped(path)
        self._trie = marisa_trie.Trie().map(self._bytes)
        self.size = len(self._trie)

    @cached_property
    def checked(self) -> Any:
        if hashlib.sha256(self._bytes).hexdigest() != self._sha256:
            raise ValueError("damaged trie")
        return self._trie


class NameTable:
    def __init__(self, stem: Path, manifest: Manifest) -> None:
        first_keys = Strings(stem)
        self._first_keys = first_keys.take(np.arange(len(first_keys)))
        paths = (stem.with_suffix(f".trie{number}") for number in range(len(first_keys)))
        self._tries = [_Trie(path, manifest.files[path.name]["sha256"]) for path in paths]
        self._bases = [0, *accumulate(trie.size for trie in self._tries)]
        self._bounds = read_array(stem.with_suffix(".bounds"), "<i8").reshape(-1, 2)
        self._postings = read_array(stem.with_suffix(".postings"), "<u4").reshape(-1, 4)

    def __len__(self) -> int:
        return self._bases[-1]

    def __getitem__(self, key: str) -> Array:
        """Postings, the likeliest entity first."""
        trie = bisect_right(self._first_keys, key) - 1
        number = self._tries[trie].checked.get(key) if trie >= 0 else None
        if number is None:
            return NO_POSTINGS
        start, end = self._bounds[self._bases[trie] + number].tolist()
        return self._postings[start:end]

    def key(self, number: int) -> str:
        trie = bisect_right(self._bases, number) - 1
        return str(self._tries[trie].checked.restore_key(number - self._bases[trie]))

    def has_prefix(self, prefix: str) -> bool:
        following = bisect_right(self._first_keys, prefix)
        if following and next(self._tries[following - 1].checked.iterkeys(prefix), None) is not None:
            return True
        return following < len(self._tries) and self._first_keys[following].startswith(prefix)

    def starting_with(self, prefix: str) -> Iterator[str]:
        first = max(bisect_right(self._first_keys, prefix) - 1, 0)
        for trie in self._tries[first : bisect_right(self._first_keys, prefix + "\U0010ffff")]:
            yield from trie.checked.iterkeys(prefix)


class NameTableWriter:
    def __init__(self, stem: Path) -> None:
        self._stem = stem
        self._first_keys = StringWriter(stem)
        self._tries = self._keys = self._postings = 0
        stem.with_suffix(".bounds").touch()
        stem.with_suffix(".postings").touch()

    def add_trie(self, keys: list[str], lengths: Array, postings: Array) -> Array:
        """Keys must ascend, within a call and between calls. Returns the number that each key was given."""
        trie = marisa_trie.Trie(keys)
        self._stem.with_suffix(f".trie{self._tries}").write_bytes(trie.tobytes())
        numbers = np.fromiter(map(trie.key_id, keys), np.int64, len(keys))
        ends = self._postings + lengths.cumsum()
        bounds = np.empty((len(keys), 2), np.int64)
        bounds[numbers] = np.column_stack([ends - lengths, ends])
        append_array(self._stem.with_suffix(".bounds"), bounds, "<i8")
        append_array(self._stem.with_suffix(".postings"), postings, "<u4")
        self._first_keys.add(keys[:1])
        numbers += self._keys
        self._tries += 1
        self._keys += len(keys)
        self._postings += len(postings)
        return numbers
