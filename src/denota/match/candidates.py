"""Find the entities that a cell may name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import fuzz

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, WHOLE_NAME, NameKind, origins
from denota.kb.search import lies_in
from denota.kb.space import Space
from denota.match.index import NameIndex
from denota.match.names import LONGEST_NAME, Words, without_aside, words_of
from denota.match.vocabulary import other_forms
from denota.support.arrays import Array, turns
from denota.text.headings import natural_order, read_heading
from denota.text.normalize import CleanText, fold, name_key

# A longer list is searched through its stored tables, as a Wikipedia is.
_LONGEST_INDEXED = 250_000
_NAMESAKES, _BY_PARTS, _NEAR_KEYS = 12, 4, 6
_LEAST_RATIO = 55


class Cell(NamedTuple):
    name: str
    context: tuple[str, ...] = ()


class Pair(NamedTuple):
    """One of an entity's names, against one way to read a cell."""

    reading: str
    entity: int
    name: str
    is_cut: bool = False  # the reading is without its aside
    kinds: int = 0  # how the KB has just this name for it
    uses: int = 0  # links with just this name


def readings(cell: str) -> list[tuple[str, bool]]:
    """The cell in its natural order, and then without any aside. Each says whether it was cut so."""
    cell = CleanText(cell).text
    name, life = read_heading(cell)
    if "," in name and (natural := natural_order(name)) and without_aside(name):
        cell = f"{natural} ({life})" if life else natural
    found = [(cell, False)]
    return [*found, (cut[0], True)] if (cut := without_aside(name)) else found


def _names_on(card: dict[str, Any]) -> list[str]:
    """Only a name with a bracket is also taken without its aside."""
    names = [card["name"], *card.get("aliases", ())]
    whole_or_bare = (each for name in names for each, is_cut in readings(name) if not is_cut or "(" in name)
    return list(dict.fromkeys(whole_or_bare))


class Finder:
    def __init__(self, space: Space) -> None:
        self.kb, layering = space.for_language(space.stems), space.layering
        self.card = lru_cache(20_000)(self.kb.card)
        self._names = lru_cache(20_000)(lambda entity: _names_on(self.card(entity)))
        lists = [layer for layer in layering.layers if _is_short_list(layer)]
        self._index = NameIndex(
            (entity, name)
            for layer in lists
            for row, entity in enumerate(layering.entities_of(layer, np.arange(len(layer))).tolist())
            for name in _names_on(layer.card(row))
        )
        self._has_others = len(lists) < len(layering.layers)

    def find(self, cells: Sequence[Cell]) -> list[list[Pair]]:
        found: list[list[Pair]] = [[] for _ in cells]
        asked = [(number, *reading) for number, cell in enumerate(cells) for reading in readings(cell.name)]
        index = self._index
        for (number, reading, is_cut), rows in zip(
            asked, index.find([words_of(reading) for _, reading, _ in asked]), strict=True
        ):
            found[number] += (Pair(reading, index.entities[row], index.names[row], is_cut) for row in rows)
            if self._has_others:
                found[number] += self._in_tables(cells[number], reading, is_cut)
        return found

    def _in_tables(self, cell: Cell, reading: str, is_cut: bool) -> Iterator[Pair]:
        kb, words, areas, seen = self.kb, words_of(reading), areas_of(cell, is_cut), set[int]()
        own_keys = dict.fromkeys([name_key(reading if is_cut else cell.name), name_key(reading), words.key])
        for key in own_keys:
            for entity, links, kinds, external in self._best(kb.named(key), _NAMESAKES, areas).tolist():
                if entity not in seen and (links or external or kinds & (WHOLE_NAME | NameKind.CODE)):
                    seen.add(entity)
                    yield Pair(reading, entity, reading, is_cut, kinds, links + external)
        is_known = bool(seen)
        near = (
            [] if is_known and not areas else kb.keys_near(words.key, _NEAR_KEYS, 2 + (len(words.key) > 12))
        )
        for key in dict.fromkeys([*own_keys, *_other_keys(words), *near]):
            for entity in self._best(kb.named(key), _BY_PARTS, areas)[:, ENTITY].tolist():
                if entity not in seen:
                    seen.add(entity)
                    ratio, name = max((_ratio(words, words_of(name)), name) for name in self._names(entity))
                    if ratio >= _LEAST_RATIO or key == words.key:
                        yield Pair(reading, entity, name, is_cut)

    def _best(self, postings: Array, count: int, areas: Sequence[str]) -> Array:
        """The first of each Origin, and all that lie where the context says."""
        if len(postings) <= count:
            return postings
        kept = turns(origins(self.kb.facts(postings[:, ENTITY]))) < count
        if areas:
            holders = self.kb.ancestors(postings[:, ENTITY])
            depth = np.sum([lies_in(self.kb, holders, area) for area in areas], axis=0)
            kept[((depth > 0) & (depth == depth.max())).nonzero()[0][: 3 * count]] = True
        best: Array = postings[kept]
        return best


def areas_of(cell: Cell, is_cut: bool) -> list[str]:
    """Whatever may say where it is: its context, and an aside that was cut from it."""
    aside = without_aside(read_heading(cell.name).name) if is_cut else None
    said = [*cell.context, aside[1]] if aside else cell.context
    return [part for each in said for part in each[:LONGEST_NAME].split(",")[:4] if fold(part)]


def _is_short_list(layer: KnowledgeBase) -> bool:
    return 0 < len(layer) <= _LONGEST_INDEXED and bool(
        layer.facts(np.arange(len(layer)))["in_own_list"].any()
    )


def _ratio(one: Words, other: Words) -> float:
    return max(
        fuzz.token_set_ratio(" ".join(one.core), " ".join(other.core)) - 5, fuzz.ratio(one.key, other.key)
    )


def _other_keys(name: Words) -> Iterator[str]:
    """With a word less, in another order, or with a word in another form."""
    core = name.core
    if len(core) < 2:
        return
    yield from map("".join, (core[::-1], (*core[1:], core[0]), core[1:], core[:-1], (core[0], core[-1])))
    yield core[0][0] + core[-1]
    for at, word in enumerate(core):
        for form in sorted(other_forms().get(word, ()), key=lambda form: (-len(form), form))[:4]:
            yield "".join([*core[:at], form, *core[at + 1 :]])
