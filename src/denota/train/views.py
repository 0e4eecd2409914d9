"""A KB as it would be without one of its articles. Linking reads it like any other KB."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np

from denota.kb.described import description_vectors, interleaved
from denota.kb.schema import DERIVED_NAME, ENTITY, EXTERNAL, KINDS, LINKS, NameKind
from denota.kb.store import KnowledgeBase
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.text.normalize import name_key

_LISTED_NAME = DERIVED_NAME | int(NameKind.TITLE | NameKind.BASE | NameKind.BOLD)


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


class HeldOut(KnowledgeBase):
    """`withheld` entities are gone too, and `unlinked` ones keep their article but have no links to them."""

    def __init__(
        self, kb: KnowledgeBase, own: OwnLinks, withheld: Collection[int] = (), unlinked: Collection[int] = ()
    ) -> None:
        vars(self).update(vars(kb))  # shares the mapped tables
        self._own = own
        self.hidden = own.gone | set(withheld)
        self._unlinked = set(unlinked)

    def spelled(self, name: str) -> Array:
        return self._without(super().spelled(name), self._own.by_spelling.get(name))

    def named(self, key: str) -> Array:
        return self._without(super().named(key), self._own.by_key.get(key))

    def postings_of(self, entities: Array) -> Array:
        return super().postings_of(entities[[entity not in self.hidden for entity in entities.tolist()]])

    def _without(self, postings: Array, own: Counter[int] | None) -> Array:
        entities = postings[:, ENTITY].tolist()
        if not own and self.hidden.isdisjoint(entities) and self._unlinked.isdisjoint(entities):
            return postings
        postings = postings.astype(np.int64)
        postings[:, LINKS] = np.maximum(
            postings[:, LINKS] - [own[entity] if own else 0 for entity in entities], 0
        )
        postings[self._is_unlinked(postings[:, ENTITY]), LINKS] = 0
        shown = np.array([entity not in self.hidden for entity in entities], bool)
        postings = postings[shown & postings[:, 1:].any(axis=1)]
        # Sorted anew, or the old order would still show the link.
        order = np.lexsort((-postings[:, KINDS] * (postings[:, LINKS] > 0), -postings[:, LINKS]))
        return np.asarray(postings[order], np.uint32)

    def facts(self, entities: Array) -> Array:
        facts = super().facts(entities)
        facts["links"] -= np.array([self._own.by_entity[entity] for entity in entities.tolist()], np.uint32)
        if (unlinked := self._is_unlinked(entities)).any():
            facts["links"][unlinked], facts["pagerank"][unlinked] = 0, self._own.least_pagerank
        return facts

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        bags = super().bags(name, entities, limit)
        return bags.where(~self._is_unlinked(entities)[bags.rows]) if name in ("context", "inlinks") else bags

    def _is_unlinked(self, entities: Array) -> Array:
        unlinked: Array = (entities[:, None] == np.array(list(self._unlinked), np.int64)).any(axis=1)
        return unlinked

    def has(self, entity: int) -> bool:
        return entity not in self.hidden


class Listed(HeldOut):
    """Some entities look as if they came from a user's list: a name and a short description, and no links."""

    def __init__(self, view: HeldOut, chosen: Callable[[Array], Array], *, alone: bool) -> None:
        vars(self).update(vars(view))
        self._chosen, self._alone = chosen, alone
        if alone:
            self.manifest = replace(self.manifest, counts={**self.manifest.counts, "links": 0})

    def _is_listed(self, entities: Array) -> Array:
        listed: Array = (
            self._chosen(entities.astype(np.int64)) & ~KnowledgeBase.facts(self, entities)["outside"]
        )
        return listed

    def has(self, entity: int) -> bool:
        return super().has(entity) and (not self._alone or bool(self._is_listed(np.array([entity]))[0]))

    def _without(self, postings: Array, own: Counter[int] | None) -> Array:
        postings = super()._without(postings, own)
        if not len(postings):
            return postings
        is_listed = self._is_listed(postings[:, ENTITY])
        listed = postings[is_listed]
        listed[:, [LINKS, EXTERNAL]] = 0
        listed[:, KINDS] &= _LISTED_NAME
        # A list's other names are all aliases.
        bold = listed[:, KINDS] & int(NameKind.BOLD) > 0
        listed[bold, KINDS] ^= int(NameKind.BOLD) | int(NameKind.ALIAS) * (
            listed[bold, KINDS] & 3 == 0
        ).astype(np.uint32)
        listed = listed[listed[:, KINDS] > 0]
        return listed if self._alone else np.concatenate([listed, postings[~is_listed]])

    def facts(self, entities: Array) -> Array:
        facts, listed = super().facts(entities), self._is_listed(entities)
        for name, value in {"listed": True, "links": 0, "names": 0, "parent": -1}.items():
            facts[name][listed] = value
        for name in "lat", "lon", "population", "area":
            facts[name][listed] = np.nan
        facts["type"][listed & (entities % 3 == 0)] = 0
        return facts

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        listed = self._is_listed(entities) & (name != "title")
        described = entities[listed].tolist() if name in ("body", "lead") else []
        own = description_vectors(self, [self._description(entity) for entity in described], limit)
        return interleaved(
            len(entities), (listed, own), (~listed, super().bags(name, entities[~listed], limit))
        )

    def _description(self, entity: int) -> str:
        return " ".join(
            self.card(entity).get("description", "").split()[: 8 + entity % 40 if entity % 10 else 0]
        )
