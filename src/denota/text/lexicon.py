"""What was learned about words from unlabelled text, filed by each word's hash."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from denota.support.arrays import Array
from denota.text.hashed import HashedRows, as_gaps, by_hash, text_hashes

CAPITAL_STEPS = (0.03, 0.15, 0.4, 0.7, 0.9, 0.98)
"""Shares of a word's uses, inside sentences, that are capitalised. A word's step counts from 1."""
ORDINARY_STEP = 3
NAME_STEP = 6
_WORDS_REMEMBERED = 8000
_CLUSTER_FIELDS = ("coarse", "middle", "fine")

GIVEN_NAME, SURNAME, TOWN, CITY, REGION, COUNTRY, DEMONYM = (1 << bit for bit in range(7))

ROLE_STEPS = (0.04, 0.1, 0.2, 0.35, 0.55, 0.75, 0.9)
ROLES = 9
_CASES = (str, str.title, str.lower, str.upper)

# Lexicons from earlier versions lack these.
_OPTIONAL: dict[str, Array] = {
    "role_hashes": np.zeros(0, np.uint32),
    "role_rows": np.zeros(0, np.uint16),
    "roles": np.zeros((0, 0), np.uint8),
    "title_hashes": np.zeros(0, np.uint32),
    "titles": np.zeros(0, np.uint8),
}
_LISTS = ("name_hashes", "lists", *_OPTIONAL)


class Word(NamedTuple):
    """All 0 for an unknown word."""

    capitals: int = 0
    acronym: int = 0
    coarse: int = 0  # word clusters, at three sizes
    middle: int = 0
    fine: int = 0
    person: int = 0  # how like each type's names its contexts are, from 0 to 4
    organisation: int = 0
    place: int = 0

    @property
    def is_ordinary(self) -> bool:
        return 0 < self.capitals <= ORDINARY_STEP

    @property
    def is_name(self) -> bool:
        return self.capitals >= NAME_STEP


class Lexicon:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        arrays = {**_OPTIONAL, **arrays}
        self.arrays = {name: arrays[name] for name in ("hashes", "words", *_LISTS)}
        # Stored field by field, which compresses well, and read word by word.
        self._word_rows, self._words = HashedRows(arrays["hashes"]), np.asfortranarray(arrays["words"])
        self._name_rows, self._lists = HashedRows(arrays["name_hashes"]), arrays["lists"]
        self._role_words, self._role_rows = HashedRows(arrays["role_hashes"]), arrays["role_rows"]
        self._roles = arrays["roles"].reshape(-1, ROLES)
        self._title_rows, self._titles = HashedRows(arrays["title_hashes"]), arrays["titles"]
        self.word = lru_cache(_WORDS_REMEMBERED)(self._word)

    @classmethod
    def of(cls, words: dict[str, Word], lists: dict[str, int]) -> "Lexicon":
        hashes, rows = by_hash(list(words), np.array(list(words.values()), np.uint16))
        name_hashes, flags = by_hash(list(lists), np.array(list(lists.values()), np.uint8))
        return cls({"hashes": hashes, "words": rows.T.copy(), "name_hashes": name_hashes, "lists": flags})

    def with_lists_of(self, other: "Lexicon") -> "Lexicon":
        return Lexicon({**self.arrays, **{name: other.arrays[name] for name in _LISTS}})

    def with_roles(self, words: list[str], steps: Array) -> "Lexicon":
        hashes, steps = by_hash(words, steps.astype(np.uint8))
        roles, rows = np.unique(steps, axis=0, return_inverse=True)
        rows = rows.ravel().astype(np.min_scalar_type(len(roles)))
        return Lexicon({**self.arrays, "role_hashes": hashes, "role_rows": rows, "roles": roles})

    def with_titles(self, titles: dict[str, int]) -> "Lexicon":
        hashes, kinds = by_hash(list(titles), np.array(list(titles.values()), np.uint8))
        return Lexicon({**self.arrays, "title_hashes": hashes, "titles": kinds})

    def with_names_of(self, others: Sequence["Lexicon"]) -> "Lexicon":
        """Adds the names that only other languages' texts have. Their clusters would mean nothing here."""
        hashes, words = [self._word_rows.hashes], [self._words]
        for other in others:
            names = other._words[0] >= NAME_STEP
            hashes.append(other._word_rows.hashes[names])
            words.append(
                other._words[:, names] * np.isin(Word._fields, _CLUSTER_FIELDS, invert=True)[:, None]
            )
        distinct, first = np.unique(np.concatenate(hashes), return_index=True)
        return Lexicon(
            {**self.arrays, "hashes": as_gaps(distinct), "words": np.hstack(words)[:, first].copy()}
        )

    def _word(self, word: str) -> Word:
        for case in _CASES:
            if (row := self._word_rows.find(case(word))) is not None:
                return Word._make(self._words[:, row].tolist())
        return Word()

    def words(self, words: Sequence[str]) -> Array:
        """A row for each, with the fields of `Word`."""
        return _taken(self._words.T, _rows_in_any_case(self._word_rows, words, _CASES))

    def lists(self, key: str) -> int:
        """The name lists that hold this `name_key`, as bits."""
        row = self._name_rows.find(key)
        return 0 if row is None else self._lists.item(row)

    def lists_each(self, keys: Iterable[str]) -> Array:
        return _taken(self._lists, self._name_rows.rows(text_hashes(keys)))

    def roles(self, words: Sequence[str]) -> Array:
        """A row of steps for each: its chances of being no name, a whole name of each type, and a part of one.

        All are 0 for an unknown word.
        """
        rows = _rows_in_any_case(self._role_words, words, (str, str.title, str.upper))
        return _taken(self._roles, np.where(rows < 0, -1, _taken(self._role_rows, rows).astype(np.intp)))

    def title(self, key: str) -> int:
        """The class of the name of several words that has this `name_key`, and 0 if none is known."""
        row = self._title_rows.find(key)
        return 0 if row is None else self._titles.item(row)

    def titles(self, keys: Iterable[str]) -> Array:
        return _taken(self._titles, self._title_rows.rows(text_hashes(keys)))


def _rows_in_any_case(
    table: HashedRows, words: Sequence[str], cases: Sequence[Callable[[str], str]]
) -> Array:
    rows = np.full(len(words), -1)
    for case in cases:
        missing = (rows < 0).nonzero()[0]
        rows[missing] = table.rows(text_hashes(map(case, map(words.__getitem__, missing.tolist()))))
    return rows


def _taken(values: Array, rows: Array) -> Array:
    """With 0 for a row of -1."""
    taken = np.zeros((len(rows), *values.shape[1:]), values.dtype)
    taken[rows >= 0] = values[rows[rows >= 0]]
    return taken
