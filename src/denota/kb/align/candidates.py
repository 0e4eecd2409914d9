"""The entities of another layer that have an entry's name, or one of its aliases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from denota.kb.layer import Layer
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, LINKS, Level, type_name
from denota.names.readings import known_forms
from denota.names.variants import variants
from denota.support.arrays import Array
from denota.text.normalize import name_key

_PER_NAME = 5


@dataclass(frozen=True)
class Described:
    """An entry, or what it may be."""

    row: int
    card: dict[str, Any]
    facts: np.void

    @property
    def type(self) -> str | None:
        return type_name(self.facts["type"])

    @property
    def names(self) -> list[str]:
        """Its own first."""
        return list(dict.fromkeys([*known_forms(self.card["name"]), *self.card.get("aliases", ())]))


class SharedName(NamedTuple):
    text: str  # as the entry has it
    is_alias: bool
    is_as_written: bool  # and not without its legal form, say
    kinds: int  # in the other layer
    link_share: float  # of the links under this name, those that lead to the other. NaN with none
    bearers: int  # the other layer's entities that have it as a whole name


class NamesakePair(NamedTuple):
    entry: Described
    other: Described
    shared: list[SharedName]


def candidates(entries: Layer, rows: Sequence[int], other: Layer) -> list[NamesakePair]:
    """Not a gazetteer's places, which have rules of their own."""
    asked = [
        (entry, name, key)
        for entry in _described(entries, rows)
        for name in entry.names
        for key in (name_key(name), *variants(name, entry.type, None).same)
    ]
    listed = other.named_each([key for *_, key in asked])
    listed = listed.where((listed.postings[:, KINDS] & FULL_NAME > 0) | (listed.postings[:, LINKS] > 0))
    listed = listed.where(other.facts(listed.entities)["level"] == Level.NONE)
    found: dict[tuple[int, int], tuple[Described, list[SharedName]]] = {}
    for at, postings in groupby(zip(listed.name.tolist(), listed.postings, strict=True), itemgetter(0)):
        entry, name, key = asked[at]
        for row, shared in _bearers(entry, name, key, np.array([each for _, each in postings])):
            found.setdefault((entry.row, row), (entry, []))[1].append(shared)
    others = {each.row: each for each in _described(other, sorted({row for _, row in found}))}
    return [NamesakePair(entry, others[row], shared) for (_, row), (entry, shared) in found.items()]


def _described(layer: Layer, rows: Sequence[int]) -> Iterator[Described]:
    return map(Described, rows, map(layer.card, rows), layer.facts(np.array(rows, np.int64)))


def _bearers(entry: Described, name: str, key: str, postings: Array) -> Iterator[tuple[int, SharedName]]:
    links, bearers = int(postings[:, LINKS].sum()), int((postings[:, KINDS] & FULL_NAME > 0).sum())
    is_alias = name not in known_forms(entry.card["name"])
    for row, own_links, kinds in islice(postings[:, [ENTITY, LINKS, KINDS]].tolist(), _PER_NAME):
        if kinds & FULL_NAME or 2 * own_links > links:
            share = own_links / links if links else np.nan
            yield row, SharedName(name, is_alias, key == name_key(name), kinds, share, bearers)
