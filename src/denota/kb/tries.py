"""Names to entities: tries whose keys lead to postings."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import marisa_trie
import numpy as np

from denota.kb.columns import Offsets, OffsetWriter, Strings, StringWriter
from denota.kb.mapping import mapped, read_array
from denota.kb.numbers import Numbers, NumberWriter
from denota.kb.schema import ENTITY, NO_POSTINGS, NOTHING_LISTED, Listed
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
        if (number := next(self._numbers([key]))) < 0:
            return NO_POSTINGS
        if (postings := self._recent.get(number)) is None:
            postings = self._recent.keep(number, self._unpacked(self._postings.run(*self._offsets[number])))
        return postings

    def take(self, keys: Sequence[str]) -> Listed:
        numbers = np.fromiter(self._numbers(keys), np.int64, len(keys))
        if not len(known := (numbers >= 0).nonzero()[0]):
            return NOTHING_LISTED
        positions, owner = self._offsets.entries(numbers[known])
        return Listed(self._unpacked(self._postings.take(positions)), known[owner])

    def _numbers(self, keys: Iterable[str]) -> Iterator[int]:
        """With -1 for one that it lacks."""
        first_keys, tries, bases = self._first_keys, self._tries, self._bases
        for key in keys:
            trie = bisect_right(first_keys, key) - 1
            number = tries[trie].checked.get(key) if trie >= 0 else None
            yield -1 if number is None else number + bases[trie]

    def _unpacked(self, stored: Array) -> Array:
        trait, entity = np.divmod(stored, self._entities)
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


class PackedNames(NamedTuple):
    """One trie of a name table, with its postings in the order of its keys' numbers."""

    trie: bytes
    first_key: str
    numbers: Array  # of the keys as they were given
    lengths: Array
    entities: Array
    traits: Array  # the distinct ones
    trait_rows: Array


def pack_names(keys: list[str], lengths: Array, postings: Array) -> PackedNames:
    trie = marisa_trie.Trie(keys)
    numbers = np.fromiter(map(trie.key_id, keys), np.int32, len(keys))
    order = numbers.argsort()
    ordered = postings[ranges((lengths.cumsum() - lengths)[order], lengths[order])].astype("<u4")
    entities = ordered[:, ENTITY].copy()
    ordered[:, ENTITY] = 0
    by_traits = np.lexsort(ordered.view("<u8").T)
    is_new = np.append(True, np.diff(ordered[by_traits].view("<u8"), axis=0).any(axis=1))
    trait_rows = np.empty(len(ordered), np.int32)
    trait_rows[by_traits] = is_new.cumsum() - 1
    traits = ordered[by_traits[is_new]]
    return PackedNames(trie.tobytes(), min(keys), numbers, lengths[order], entities, traits, trait_rows)


class NameTableWriter:
    def __init__(self, stem: Path, entities: int) -> None:
        self._stem, self._entities = stem, entities
        self._first_keys = StringWriter(stem.with_name(f"{stem.name}-first"))
        self._offsets, self._postings = OffsetWriter(stem), NumberWriter(stem.with_suffix(".postings"))
        self._traits: dict[bytes, int] = {}
        self._tries = 0

    def add(self, names: PackedNames) -> int:
        """Its keys must all follow the last one's. Returns what is added to their numbers."""
        self._stem.with_suffix(f".trie{self._tries}").write_bytes(names.trie)
        self._tries += 1
        self._first_keys.add([names.first_key])
        first = self._offsets.rows
        self._offsets.add(names.lengths)
        traits = np.array([self._traits.setdefault(row.tobytes(), len(self._traits)) for row in names.traits])
        self._postings.add(traits[names.trait_rows] * self._entities + names.entities)
        return first

    def close(self) -> None:
        self._stem.with_suffix(".traits").write_bytes(b"".join(self._traits))
        for column in self._first_keys, self._offsets, self._postings:
            column.close()
