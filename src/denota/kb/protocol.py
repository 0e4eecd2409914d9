"""What linking asks of a KB. A mapped layer, layers merged and training's views all answer it alike."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from denota.kb.entities import describe_entities
from denota.kb.indexes import Indexes
from denota.kb.schema import Entity, Listed
from denota.kb.sketch import TermWeights
from denota.support.arrays import Array
from denota.support.bags import Bags

ANCESTORS = 5
"""District, region, country, part of a continent and continent."""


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
    def keys_near(self, keys: Sequence[str], count: int, slack: int) -> list[list[str]]:
        """For each, those that share most trigrams with it, within `slack` of its length."""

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
        """Its `name`, and any of description, aliases, url, qid, image, same_as, not_same_as, contexts, life, kind
        and columns."""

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

    def shown_ids(self, entities: Array) -> list[str]:
        return list(map(self.id, entities.tolist()))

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
        current, place = np.unique(entities, return_inverse=True)
        rows, chain = np.arange(len(current)), np.full((len(current), ANCESTORS), -1)
        for step in range(ANCESTORS):
            parents = self.facts(current)["parent"]
            rows, current = rows[parents >= 0], parents[parents >= 0]
            if not len(rows):
                break
            chain[rows, step] = current
        return chain[place]

    def entity(self, entity: int) -> Entity:
        return self.entities([entity])[0]

    def entities(self, entities: Sequence[int]) -> list[Entity]:
        """As answers show them. This reads their cards, which is slow."""
        return describe_entities(self, np.array(entities, np.int64))

    def cards_with_ids(self, entities: Array) -> Iterator[tuple[dict[str, Any], list[str]]]:
        return ((self.card(entity), self.ids(entity)) for entity in entities.tolist())
