"""Names to entities: tries whose keys lead to postings, and the names that an entity's own name implies."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import marisa_trie
import numpy as np

from denota.arrays import Array
from denota.kb.columns import Strings, StringWriter, append_array, mapped, read_array
from denota.kb.folder import Manifest
from denota.kb.schema import NO_POSTINGS, NameKind
from denota.text.language import Language
from denota.text.normalize import fold, without_qualifier

# Building a trie needs all its keys in memory, so a table is a row of tries over ranges of sorted keys.
KEYS_PER_TRIE = 400_000
_ROMAN_OR_INITIAL = re.compile(r"[IVX]+|\w\.|[JS]r\.?")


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


def base_name(name: str, entity_type: str | None) -> str:
    """`Paris, Texas` is called Paris, and `Mercury (planet)` Mercury."""
    base = without_qualifier(name)
    head, comma, tail = base.partition(", ")
    return head if comma and entity_type != "MISC" and tail[:1].isupper() and " & " not in tail else base


def folded_title(name: str, entity_type: str | None) -> str:
    return fold(base_name(name, entity_type))


def implied_names(
    name: str, entity_type: str | None, lang: Language, *, listed: bool
) -> Iterator[tuple[str, int]]:
    """The shorter ways in which people write a name, each with its NameKind."""
    base = base_name(name, entity_type)
    words = base.split()
    if len(words) > 1 and words[0].lower() in lang.articles:
        words = words[1:]
    while entity_type not in ("PER", "LOC") and len(words) > 1 and fold(words[-1]) in lang.legal_forms:
        words = words[:-1]
    if base != name:
        yield base, NameKind.BASE
    if len(words) <= base.count(" "):
        yield " ".join(words).rstrip(","), NameKind.BASE

    capitalised = [word for word in words if word[0].isupper()]
    if listed and entity_type == "LOC":
        return  # A gazetteer has a York of its own, and no links to say when New York is meant.
    if not 1 < len(capitalised) <= 6 or any(not w[0].isupper() and w not in lang.particles for w in words):
        return
    if len(capitalised) == 3 or (entity_type != "PER" and (len(capitalised) > 2 or entity_type)):
        yield "".join(word[0] for word in capitalised), NameKind.ACRONYM
    parts = [word for word in capitalised if not _ROMAN_OR_INITIAL.fullmatch(word)]
    if not parts:
        return
    last = words.index(parts[-1])
    yield parts[-1], NameKind.SURNAME
    yield parts[0], NameKind.PART
    if len(words) > 2:
        yield " ".join(words[:2] if words[1][0].isupper() else words[:3]), NameKind.PART
        if last > 1:
            yield " ".join(words[last - 1 : last + 1]), NameKind.SURNAME
        if entity_type in ("PER", None) and len(parts) > 1:
            yield f"{parts[0]} {parts[-1]}", NameKind.PART
        if entity_type == "PER":
            yield " ".join([*(word[0] for word in capitalised[:-1]), capitalised[-1]]), NameKind.PART
            if len(parts) > 2:
                yield " ".join([parts[0], *(word[0] for word in parts[1:-1]), parts[-1]]), NameKind.PART
            for middle in parts[1:-1]:
                yield middle, NameKind.PART
                yield " ".join(words[words.index(middle) : last + 1]), NameKind.SURNAME
        if len(words) > 3:
            yield " ".join(words[:-1]), NameKind.PART
            yield " ".join(words[1:]), NameKind.SURNAME
