"""Find the entities that a cell may name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from denota.kb.described import described_text
from denota.kb.hashed import word_hashes
from denota.kb.lists import indexed_lists
from denota.kb.schema import ENTITY, KINDS, WHOLE_NAME, NameKind, is_entry, origins, type_name
from denota.kb.search import lies_in
from denota.kb.space import Space
from denota.names.compare import NamePair
from denota.names.parse import LONGEST_NAME, parse
from denota.names.parts import ParsedName
from denota.names.readings import known_forms, readings
from denota.names.tables import tables
from denota.names.variants import reworded, variants
from denota.support.arrays import queue_places
from denota.text.dates import Life, years_in
from denota.text.normalize import fold, name_key
from denota.text.terms import text_hash

# A longer list is searched through its stored tables, as a Wikipedia is.
_LONGEST_INDEXED = 250_000
_NAMESAKES, _BY_PARTS, _NEAR_KEYS = 12, 4, 6
_LISTED_NAMESAKES = 100
_LEAST_RATIO = 55
_LONG = 12  # letters


class Cell(NamedTuple):
    name: str
    context: tuple[str, ...] = ()


class NameMatch(NamedTuple):
    """One of an entity's names, against one way to read a cell."""

    names: NamePair
    entity: int
    aside: str | None = None  # that the reading is without
    kinds: int = 0  # how the KB has just this name for it
    uses: int = 0  # links with just this name

    @property
    def is_cut(self) -> bool:
        return self.aside is not None


class Context(NamedTuple):
    """What else a row says: in its other columns, and in an aside that was cut from its name."""

    areas: list[str]  # whatever may say where it is
    words: frozenset[int]  # hashed
    years: list[int]

    @classmethod
    def of(cls, cell: Cell, aside: str | None) -> "Context":
        said = [*cell.context, aside] if aside else cell.context
        areas = [part for each in said for part in each[:LONGEST_NAME].split(",")[:4] if fold(part)]
        words = set(fold(" ".join(areas)).split()) - tables().particles
        return cls(areas, frozenset(map(text_hash, words)), years_in(" ".join(cell.context)))


class Finder:
    def __init__(self, space: Space) -> None:
        self.kb, self._layering = space.for_language(space.stems), space.layering
        self._card, self._described = (
            lru_cache(20_000)(self.kb.card),
            lru_cache(20_000)(self._read_description),
        )
        self._lists = [
            (index, self._layering.entities_of(layer, np.arange(len(layer))).tolist())
            for layer, index in indexed_lists(space, _LONGEST_INDEXED).items()
        ]

    def find(self, cells: Sequence[Cell]) -> list[list[NameMatch]]:
        found: list[list[NameMatch]] = [[] for _ in cells]
        asked = [(number, reading) for number, cell in enumerate(cells) for reading in readings(cell.name)]
        for index, entities in self._lists:
            nearest = index.find([parse(reading.text) for _, reading in asked])
            for (number, (text, aside)), listed in zip(asked, nearest, strict=True):
                for name in listed:
                    bearers = self._likeliest([entities[row] for row in name.rows], cells[number], aside)
                    found[number] += (
                        NameMatch(NamePair(text, name.form, name.type), each, aside) for each in bearers
                    )
        if len(self._lists) < len(self._layering.layers):
            filed = [list(self._filed(cells[number], *reading)) for number, reading in asked]
            # A name that they have, with nothing more to go on, is not sought by its spelling.
            sought = [
                parse(text).key if not own or cells[number].context or aside else ""
                for (number, (text, aside)), own in zip(asked, filed, strict=True)
            ]
            near = self._near_keys(set(sought) - {""})
            for (number, reading), own, key in zip(asked, filed, sought, strict=True):
                found[number] += [*own, *self._alike(cells[number], *reading, own, near.get(key, []))]
        return found

    def fit(self, entity: int, context: Context) -> tuple[float, float]:
        """The share of the context's words that its entry has, and how well the context's years suit its life."""
        words, life = self._described(entity)
        years = context.years if life else ()
        return (
            len(context.words & words) / len(context.words) if words and context.words else np.nan,
            max((1.0 if year in life else life.holds(year) / 2 for year in years if life), default=np.nan),
        )

    def _read_description(self, entity: int) -> tuple[frozenset[int], Life | None]:
        card = self._card(entity)
        text = [described_text(card), card["name"].partition(", ")[2], self.kb.id(entity).partition("(")[2]]
        return word_hashes("\n".join(text)), Life(*card["life"]) if "life" in card else None

    def _likeliest(self, namesakes: list[int], cell: Cell, aside: str | None) -> list[int]:
        """Where a list has too many of one name, those that fit the context best."""
        if len(namesakes) > _LISTED_NAMESAKES and (context := Context.of(cell, aside)).areas:
            fits = np.nansum([self.fit(entity, context) for entity in namesakes], axis=1)
            namesakes = np.take(namesakes, (-fits).argsort(kind="stable")).tolist()
        return namesakes[:_LISTED_NAMESAKES]

    def _filed(self, cell: Cell, reading: str, aside: str | None) -> Iterator[NameMatch]:
        """What the stored tables have under this very name."""
        seen = set[int]()
        for key in _own_keys(cell, reading, aside):
            for (entity, links, kinds, external), kind in self._best(key, _NAMESAKES, cell, aside):
                if entity not in seen and (links or external or kinds & (WHOLE_NAME | NameKind.CODE)):
                    seen.add(entity)
                    yield NameMatch(NamePair(reading, reading, kind), entity, aside, kinds, links + external)

    def _near_keys(self, keys: set[str]) -> dict[str, list[str]]:
        near: dict[str, list[str]] = {}
        for slack, own in (
            (2, [key for key in keys if len(key) <= _LONG]),
            (3, [key for key in keys if len(key) > _LONG]),
        ):
            near.update(zip(own, self.kb.keys_near(own, _NEAR_KEYS, slack), strict=True))
        return near

    def _alike(
        self, cell: Cell, reading: str, aside: str | None, filed: list[NameMatch], near: list[str]
    ) -> Iterator[NameMatch]:
        """What they have under its other forms, and under the keys that are `near` it."""
        name, seen = parse(reading), {each.entity for each in filed}
        for key in dict.fromkeys([*_own_keys(cell, reading, aside), *_other_keys(reading), *near]):
            for (entity, *_), kind in self._best(key, _BY_PARTS, cell, aside):
                if entity not in seen:
                    seen.add(entity)
                    card = self._card(entity)
                    names = (
                        form
                        for each in (card["name"], *card.get("aliases", ()))
                        for form in known_forms(each)
                    )
                    ratio, other = max((_ratio(name, parse(each)), each) for each in names)
                    if ratio >= _LEAST_RATIO or key == name.key:
                        yield NameMatch(NamePair(reading, other, kind), entity, aside)

    def _best(
        self, key: str, count: int, cell: Cell, aside: str | None
    ) -> list[tuple[list[int], str | None]]:
        """A key's first postings of each Origin, and those that the context speaks for, each with its type."""
        if not len(postings := self.kb.named(key)):
            return []
        facts = self.kb.facts(postings[:, ENTITY])
        kept = queue_places(origins(facts)) < count
        if not kept.all() and (areas := Context.of(cell, aside).areas):
            holders = self.kb.ancestors(postings[:, ENTITY])
            depth = np.sum([lies_in(self.kb, holders, area) for area in areas], axis=0)
            kept[((depth > 0) & (depth == depth.max())).nonzero()[0][: 3 * count]] = True
            entries = postings[is_entry(facts) & (postings[:, KINDS] & WHOLE_NAME > 0), ENTITY].tolist()
            kept |= np.isin(postings[:, ENTITY], self._likeliest(entries, cell, aside))
        return list(zip(postings[kept].tolist(), map(type_name, facts["type"][kept].tolist()), strict=True))


def _ratio(one: ParsedName, other: ParsedName) -> float:
    return max(
        fuzz.token_set_ratio(" ".join(one.words), " ".join(other.words)) - 5, fuzz.ratio(one.key, other.key)
    )


def _own_keys(cell: Cell, reading: str, aside: str | None) -> list[str]:
    return list(
        dict.fromkeys([name_key(reading if aside else cell.name), name_key(reading), parse(reading).key])
    )


def _other_keys(reading: str) -> list[str]:
    name, (same, shorter) = parse(reading), variants(reading, None, None)
    words = name.words
    # In a column, a name of two words may well have one too many.
    halves = [*words, words[0][0] + words[-1]] if len(words) == 2 else []
    return [*same, *reworded(name), *shorter, *halves]
