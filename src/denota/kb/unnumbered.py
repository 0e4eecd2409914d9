"""Rows that came with no id: which of the entries of their name each one is, if any."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from denota.kb.additions import NAMED_PREFIX, Entry
from denota.kb.described import described_words
from denota.kb.identity import facts_differ

_NUMBER = re.compile(r" \([0-9]+\)$")
_GATHERED = ("aliases", "contexts", "links", "same_as", "not_same_as")


def named_id(name: str, number: int = 1) -> str:
    return NAMED_PREFIX + name + (f" ({number})" if number > 1 else "")


def names_of_id(key: str) -> set[str]:
    """The names that may have given it."""
    name = key.removeprefix(NAMED_PREFIX)
    return {name, _NUMBER.sub("", name)} if name != key else set()


class _Said(NamedTuple):
    entry: Entry
    words: frozenset[int]

    @classmethod
    def of(cls, entry: Entry) -> "_Said":
        return cls(entry, described_words(entry))


class Namesakes:
    """The entries that have an id from the name of one of the rows. `entry_of` is asked for no others."""

    def __init__(self, rows: Sequence[Entry], ids: Iterable[str], entry_of: Callable[[str], Entry]) -> None:
        self._rows, self._taken = list(map(_Said.of, rows)), set[str]()
        self._known: dict[str, list[_Said]] = {row["name"]: [] for row in rows}
        for key in ids:
            self._taken.add(key)
            if (names := names_of_id(key)) & self._known.keys():
                entry = entry_of(key)
                # `Pier (2)` may be a name of its own, and an entry may have been renamed.
                if (name := entry["name"] if entry["name"] in names else min(names)) in self._known:
                    self._known[name].append(_Said.of(entry))

    def earlier_version(self, lists: Mapping[str, str], same_file: Collection[str]) -> set[str]:
        """The ids that came from an earlier version of these rows. `lists` has the list that each id came from.

        A file may be overwritten by another list, so it must still have most of its names.
        A list may be saved under another name, and is then known by most rows of both being the same.
        """
        sizes = Counter[str | None](lists.values())
        named = Counter(lists.get(key) for key in self._known_ids())
        unchanged = Counter(lists.get(key) for key in self._unchanged(()).values())
        same: set[str | None] = {each for each in same_file if 2 * named[each] > sizes[each]}
        same |= {each for each, rows in unchanged.items() if 2 * rows > max(len(self._rows), sizes[each])}
        return {key for key in self._known_ids() if lists.get(key) in same}

    def with_ids(self, own: Collection[str]) -> list[Entry]:
        """A row may contradict only an entry of its `own` list. Else it is a namesake, and gets the next free id."""
        ids = self._unchanged(own)
        claimed = set(ids.values())
        for *_, at, key in sorted(self._pairs(ids.keys(), claimed, own)):
            if at not in ids and key not in claimed:
                claimed.add(ids.setdefault(at, key))
        taken, numbers = set(self._taken), defaultdict[str, Iterator[int]](lambda: count(1))
        for at, (row, _) in enumerate(self._rows):
            if at not in ids:
                keys = (named_id(row["name"], number) for number in numbers[row["name"]])
                taken.add(ids.setdefault(at, next(key for key in keys if key not in taken)))
        return [row | {"id": ids[at]} for at, (row, _) in enumerate(self._rows)]

    def _known_ids(self) -> set[str]:
        return {entry["id"] for each in self._known.values() for entry, _ in each}

    def _unchanged(self, own: Collection[str]) -> dict[int, str]:
        """By the row's place. They are looked up, since a name may have thousands of entries."""
        waiting = defaultdict(list)
        for name, namesakes in self._known.items():
            for entry, words in sorted(namesakes, key=lambda each: each.entry["id"] not in own):
                waiting[name, words].append(entry)
        found = {}
        for at, (row, words) in enumerate(self._rows):
            alike = waiting[row["name"], words]
            if (same := next((each for each in alike if not facts_differ(each, row)), None)) is not None:
                alike.remove(same)
                found[at] = same["id"]
        return found

    def _pairs(
        self, placed: Collection[int], claimed: Collection[str], own: Collection[str]
    ) -> Iterator[tuple[bool, bool, float, int, str]]:
        """Of a row and an entry that it may be. The likeliest sort first."""
        free = {
            name: [said for said in each if said.entry["id"] not in claimed]
            for name, each in self._known.items()
        }
        for at, (row, words) in enumerate(self._rows):
            for entry, known in free[row["name"]] if at not in placed else ():
                agrees = (words <= known or known <= words) and not facts_differ(entry, row)
                if agrees or entry["id"] in own:
                    shared = len(words & known) / max(len(words | known), 1)
                    yield not (agrees and shared), entry["id"] not in own, -shared, at, entry["id"]


def with_columns_of(earlier: Entry, row: Entry) -> Entry:
    """An amendment keeps those of the list's own columns that it does not fill."""
    return row | {"columns": earlier["columns"] | row.get("columns", {})} if "columns" in earlier else row


def without_loss(known: Entry, row: Entry) -> Entry:
    """The row as an amendment that takes nothing from an entry of another list."""
    lists = {
        field: list(dict.fromkeys(known[field] + row[field]))
        for field in _GATHERED
        if field in known.keys() & row.keys()
    }
    row = with_columns_of(known, row)
    own, theirs = (described_words({"description": each.get("description")}) for each in (row, known))
    return {field: value for field, value in (row | lists).items() if field != "description" or own - theirs}
