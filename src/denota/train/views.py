"""Views of a KB for training, such as one without an article. Linking reads them like any other KB."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, KINDS, LINKS, blank_facts
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.text.normalize import name_key


class OwnLinks:
    """What one article added to the KB's counts. The build kept it out of the contexts and the graph."""

    def __init__(self, kb: KnowledgeBase, article: int, links: Iterable[tuple[str, int]]) -> None:
        self.by_spelling: dict[str, Counter[int]] = defaultdict(Counter)
        self.by_key: dict[str, Counter[int]] = defaultdict(Counter)
        self.by_entity: Counter[int] = Counter()
        for anchor, entity in links:
            self.by_spelling[anchor][entity] += 1
            self.by_key[name_key(anchor)][entity] += 1
            self.by_entity[entity] += 1
        entities = np.array(list(self.by_entity), np.int64)
        facts = kb.facts(entities)
        only_here = facts["outside"] & (facts["links"] == list(self.by_entity.values()))
        self.least_pagerank = kb.facts(np.arange(0, len(kb), len(kb) // 500 + 1))["pagerank"].min()
        self.gone = {article, *entities[only_here].tolist()}

    @classmethod
    def of_sampled(cls, kb: KnowledgeBase, article: dict[str, Any]) -> "OwnLinks":
        anchors = [(article["text"][start:end], entity) for start, end, entity in article["links"]]
        return cls(kb, article["entity"], [*anchors, *article["asides"]])


class View(KnowledgeBase):
    """Answers as another KB does, but for what a subclass changes."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.lang, self.stems, self.weights = kb.lang, kb.stems, kb.weights
        self.counts, self.indexes = kb.counts, kb.indexes

    def spelled(self, name: str) -> Array:
        return self._kb.spelled(name)

    def named(self, key: str) -> Array:
        return self._kb.named(key)

    def facts(self, entities: Array) -> Array:
        return self._kb.facts(entities)

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        return self._kb.bags(name, entities, limit)

    def __len__(self) -> int:
        return len(self._kb)

    def has_prefix(self, key: str) -> bool:
        return self._kb.has_prefix(key)

    def keys_starting(self, prefix: str) -> Iterator[str]:
        return self._kb.keys_starting(prefix)

    def keys_near(self, keys: Sequence[str], count: int, slack: int) -> list[list[str]]:
        return self._kb.keys_near(keys, count, slack)

    def occurrences(self, names: list[str]) -> Array:
        return self._kb.occurrences(names)

    def titles(self, entities: Array) -> list[str]:
        return self._kb.titles(entities)

    def id(self, entity: int) -> str:
        return self._kb.id(entity)

    def card(self, entity: int) -> dict[str, Any]:
        return self._kb.card(entity)

    def find(self, entity_id: str) -> int | None:
        return self._kb.find(entity_id)

    def index_rows(self, entities: Array) -> Array:
        return self._kb.index_rows(entities)

    def indexed_entities(self, rows: Array) -> Array:
        return self._kb.indexed_entities(rows)


class HeldOut(View):
    """`withheld` entities are gone too, and `unlinked` ones keep their article but have no links to them."""

    def __init__(
        self, kb: KnowledgeBase, own: OwnLinks, withheld: Collection[int] = (), unlinked: Collection[int] = ()
    ) -> None:
        super().__init__(kb)
        self._own = own
        self._hidden, self._unlinked = own.gone | set(withheld), set(unlinked)

    def has(self, entity: int) -> bool:
        return entity not in self._hidden

    def spelled(self, name: str) -> Array:
        return self._without(self._kb.spelled(name), self._own.by_spelling.get(name))

    def named(self, key: str) -> Array:
        return self._without(self._kb.named(key), self._own.by_key.get(key))

    def indexed_entities(self, rows: Array) -> Array:
        entities = self._kb.indexed_entities(rows)
        return np.asarray(entities[~_among(entities, self._hidden)])

    def _without(self, postings: Array, own: Counter[int] | None) -> Array:
        entities = postings[:, ENTITY].tolist()
        if not own and self._hidden.isdisjoint(entities) and self._unlinked.isdisjoint(entities):
            return postings
        postings = postings.astype(np.int64)
        postings[:, LINKS] = np.maximum(
            postings[:, LINKS] - [own[entity] if own else 0 for entity in entities], 0
        )
        postings[_among(postings[:, ENTITY], self._unlinked), LINKS] = 0
        postings = postings[~_among(postings[:, ENTITY], self._hidden) & postings[:, 1:].any(axis=1)]
        # Sorted anew, or the old order would still show the link.
        order = np.lexsort((-postings[:, KINDS] * (postings[:, LINKS] > 0), -postings[:, LINKS]))
        return np.asarray(postings[order], np.uint32)

    def facts(self, entities: Array) -> Array:
        """What is gone says nothing, for its twin in another layer can still be found."""
        facts = self._kb.facts(entities)
        facts["links"] -= np.array(
            [self._own.by_entity.get(entity, 0) for entity in entities.tolist()], np.uint32
        )
        if (unlinked := _among(entities, self._unlinked)).any():
            facts["links"][unlinked], facts["pagerank"][unlinked] = 0, self._own.least_pagerank
        if (hidden := _among(entities, self._hidden)).any():
            facts[hidden] = blank_facts(1)
            facts["outside"][hidden] = True
        return facts

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        bags = self._kb.bags(name, entities, limit)
        empty = _among(
            entities, self._hidden | self._unlinked if name in ("context", "inlinks") else self._hidden
        )
        return bags.where(~empty[bags.rows]) if empty.any() else bags


def _among(entities: Array, chosen: set[int]) -> Array:
    return np.fromiter(map(chosen.__contains__, entities.tolist()), bool, len(entities))
