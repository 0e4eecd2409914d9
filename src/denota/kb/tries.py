"""Names to entities: tries whose keys lead to postings."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import marisa_trie
import numpy as np

from denota.kb.columns import Offsets, OffsetWriter, Strings, StringWriter
from denota.kb.mapping import mapped, read_array
from denota.kb.numbers import Numbers, NumberWriter
from denota.kb.schema import ENTITY, NO_POSTINGS
from denota.support.arrays import Array, ranges
from denota.support.recent import Recent

# Building a trie needs all its keys in memory, so a table is a row of tries over ranges of sorted keys.
KEYS_PER_TRIE = 400_000
_KEYS_REMEMBERED = 4000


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
    """A stored posting is its entity, plus the layer's size times the number of its other columns among the `traits`."""

    def __init__(self, stem: Path, entities: int, checksums: Mapping[str, str]) -> None:
        first_keys = Strings(stem.with_name(f"{stem.name}-first"))
        self._first_keys = first_keys.take(np.arange(len(first_keys)))
        paths = (stem.with_suffix(f".trie{number}") for number in range(len(first_keys)))
        self._tries = [_Trie(path, checksums[path.name]) for path in paths]
        self._bases = [0, *accumulate(trie.size for trie in self._tries)]
        self._offsets, self._postings = Offsets(stem), Numbers(stem.with_suffix(".postings"))
        self._traits = read_array(stem.with_suffix(".traits"), "<u4").reshape(-1, NO_POSTINGS.shape[1])
        self._entities = entities
        self._recent: Recent[int, Array] = Recent(_KEYS_REMEMBERED)

    def __len__(self) -> int:
        return self._bases[-1]

    def __getitem__(self, key: str) -> Array:
        """Postings, the likeliest entity first."""
        trie = bisect_right(self._first_keys, key) - 1
        number = self._tries[trie].checked.get(key) if trie >= 0 else None
        if number is None:
            return NO_POSTINGS
        number += self._bases[trie]
        postings = self._recent.get(number)
        return self._recent.keep(number, self._read(number)) if postings is None else postings

    def _read(self, number: int) -> Array:
        trait, entity = np.divmod(self._postings.run(*self._offsets[number]), self._entities)
        postings: Array = self._traits.take(trait, axis=0)
        postings[:, ENTITY] = entity
        postings.flags.writeable = False
        return postings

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
    def __init__(self, stem: Path, entities: int) -> None:
        self._stem, self._entities = stem, entities
        self._first_keys = StringWriter(stem.with_name(f"{stem.name}-first"))
        self._offsets, self._postings = OffsetWriter(stem), NumberWriter(stem.with_suffix(".postings"))
        self._traits: dict[bytes, int] = {}
        self._tries = 0

    def add_trie(self, keys: list[str], lengths: Array, postings: Array) -> Array:
        """A call's keys must all follow the last call's. Returns the number that each key was given."""
        trie = marisa_trie.Trie(keys)
        self._stem.with_suffix(f".trie{self._tries}").write_bytes(trie.tobytes())
        self._tries += 1
        self._first_keys.add([min(keys)])
        numbers = np.fromiter(map(trie.key_id, keys), np.int64, len(keys))
        order, first = numbers.argsort(), self._offsets.rows
        self._offsets.add(lengths[order])
        self._postings.add(
            self._stored(postings[ranges((lengths.cumsum() - lengths)[order], lengths[order])])
        )
        return numbers + first

    def _stored(self, postings: Array) -> Array:
        traits = postings.astype("<u4")
        traits[:, ENTITY] = 0
        rows = traits.view(f"V{traits.itemsize * traits.shape[1]}").ravel().tolist()
        numbers = [self._traits.setdefault(row, len(self._traits)) for row in rows]
        stored: Array = np.array(numbers, np.int64) * self._entities + postings[:, ENTITY]
        return stored

    def close(self) -> None:
        self._stem.with_suffix(".traits").write_bytes(b"".join(self._traits))
        for column in self._first_keys, self._offsets, self._postings:
            column.close()
