"""The fuzzy index of each of the user's lists. It is made in memory, when it is first asked for."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import type_name
from denota.kb.space import Space
from denota.names.index import NameIndex
from denota.names.parse import parse
from denota.names.parts import ParsedName
from denota.names.readings import known_forms

LONGEST_FOR_TEXT = 20_000
"""Entries. A longer list would delay a text's first answer, and has too many names that are alike by chance."""


class ListedName(NamedTuple):
    form: str
    type: str | None
    written: str  # as the list has it, for one of the rows
    rows: dict[int, None]  # of the entries that bear it, in their order


class ListIndex:
    def __init__(self, layer: KnowledgeBase) -> None:
        types = list(map(type_name, layer.facts(np.arange(len(layer)))["type"].tolist()))
        names: dict[tuple[str, str | None], ListedName] = {}
        for row, written in sorted(layer.full_names()):
            for form in known_forms(written):
                names.setdefault((form, types[row]), ListedName(form, types[row], written, {})).rows[row] = (
                    None
                )
        self._names, self._index = list(names.values()), NameIndex([parse(*each) for each in names])

    def find(self, names: Sequence[ParsedName]) -> list[list[ListedName]]:
        """For each, the listed names that may be it."""
        return [[self._names[at] for at in found] for found in self._index.find(names)]


_indexes: WeakKeyDictionary[KnowledgeBase, ListIndex | None] = WeakKeyDictionary()


def indexed_lists(kb: KnowledgeBase, longest: int) -> dict[KnowledgeBase, ListIndex]:
    """Of its layers that are the user's lists, and have at most so many entries."""
    short = [
        layer
        for layer in (kb.layering.layers if isinstance(kb, Space) else [kb])
        if 0 < len(layer) <= longest
    ]
    for layer in short:
        if layer not in _indexes:
            _indexes[layer] = (
                ListIndex(layer) if layer.facts(np.arange(len(layer)))["in_own_list"].any() else None
            )
    return {layer: index for layer in short if (index := _indexes[layer])}
