"""What linking asks of a KB. A mapped layer, layers merged and training's views all answer it alike."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from denota.kb.indexes import Indexes
from denota.kb.schema import Entity, Level, Listed, type_name
from denota.kb.sketch import TermWeights
from denota.support.arrays import Array
from denota.support.bags import Bags

ANCESTORS = 5
"""District, region, country, part of a continent and continent."""
_SHOWN = ("name", "description", "url", "qid", "image")


class KnowledgeBase(Protocol):
    """Entities are known by a row number. Methods that take an array of them answer in its order."""

    lang: str | None
    stems: str  # the language whose stemmer made the terms of its vectors
    weights: TermWeights
    counts: Mapping[str, int]
    indexes: Indexes

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def spelled(self, name: str) -> Array:
        """Postings of a name exactly as written, the likeliest entity first."""

    @abstractmethod
    def named(self, key: str) -> Array:
        """Postings of all the names with this `name_key`."""

    @abstractmethod
    def has_prefix(self, key: str) -> bool: ...

    @abstractmethod
    def keys_starting(self, prefix: str) -> Iterator[str]: ...

    @abstractmethod
    def keys_near(self, key: str, count: int, slack: int) -> list[str]:
        """Those that share most trigrams with it, within `slack` of its length."""

    @abstractmethod
    def occurrences(self, names: list[str]) -> Array:
        """The articles that have each capitalised name, linked or not. NaN where there are no articles to count."""

    @abstractmethod
    def facts(self, entities: Array) -> Array:
        """A new array of `FACTS`."""

    @abstractmethod
    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        """Unit vectors of the `title`, `body`, `lead` or `context`, or of `NEIGHBOUR_BAGS`, cut to the heaviest `limit`."""

    @abstractmethod
    def titles(self, entities: Array) -> list[str]:
        """Each entity's base name, folded."""

    @abstractmethod
    def id(self, entity: int) -> str: ...

    @abstractmethod
    def card(self, entity: int) -> dict[str, Any]:
        """Its `name`, and any of description, aliases, url, qid, image, same_as, not_same_as, contexts and life."""

    @abstractmethod
    def find(self, entity_id: str) -> int | None:
        """By any of its `ids`, or by its Wikidata id."""

    def spelled_each(self, names: Sequence[str]) -> Listed:
        return Listed.of(list(map(self.spelled, names)))

    def named_each(self, keys: Sequence[str]) -> Listed:
        """Far quicker than one at a time, where the postings are stored."""
        return Listed.of(list(map(self.named, keys)))

    def full_names(self) -> Iterator[tuple[int, str]]:
        """Every entity with its name and with each of its aliases. For a list, since it reads them all."""
        for entity in range(len(self)):
            card = self.card(entity)
            yield from ((entity, name) for name in (card["name"], *card.get("aliases", ())))

    def ids(self, entity: int) -> list[str]:
        """In each layer that has it."""
        return [self.id(entity)]

    def entries_in_doubt(self, entity: int) -> Sequence[int]:
        """Those of the user's lists that may be this entity, and were not joined to it."""
        return ()

    def for_language(self, lang: str) -> "KnowledgeBase":
        """The same entities, with the vectors that suit a text in this language best."""
        return self

    def index_rows(self, entities: Array) -> Array:
        """Where `indexes` has each entity: past its end for one that it lacks."""
        return entities

    def indexed_entities(self, rows: Array) -> Array:
        return rows

    def ancestors(self, entities: Array) -> Array:
        """The places that hold each entity, nearest first, and -1 past the last."""
        chain = np.full((len(entities), ANCESTORS), -1)
        rows, current = np.arange(len(entities)), entities
        for step in range(ANCESTORS):
            parents = self.facts(current)["parent"]
            rows, current = rows[parents >= 0], parents[parents >= 0]
            if not len(rows):
                break
            chain[rows, step] = current
        return chain

    def entity(self, entity: int) -> Entity:
        facts, card, ids = self.facts(np.array([entity]))[0], self.card(entity), self.ids(entity)
        lat, lon, population, area = (_known(facts[name]) for name in ("lat", "lon", "population", "area"))
        return Entity(
            **{field: card[field] for field in _SHOWN if field in card},
            **self._whereabouts(int(facts["parent"])),
            id=ids[0],
            ids=tuple(dict.fromkeys(filter(None, [*ids, card.get("qid")]))),
            aliases=tuple(card.get("aliases", ())),
            type=type_name(int(facts["type"])),
            lat=lat,
            lon=lon,
            population=None if population is None else round(population),
            area=area,
            links=int(facts["links"]),
            outside=bool(facts["outside"]),
        )

    def _whereabouts(self, parent: int) -> dict[str, Any]:
        found = {}
        for _ in range(ANCESTORS):
            if parent < 0:
                break
            facts = self.facts(np.array([parent]))[0]
            if (level := int(facts["level"])) in (Level.REGION, Level.COUNTRY):
                found[Level(level).name.lower()] = self.card(parent)["name"]
            parent = int(facts["parent"])
        return found


def _known(value: float) -> float | None:
    return None if value != value else float(value)
