"""Layers as one entity space: what several of them have is one entity, with the evidence of all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from denota.kb.described import described_text, description_vectors
from denota.kb.layering import Layering
from denota.kb.merging import merged_cards, merged_postings
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, NEIGHBOUR_BAGS, NOTHING_LISTED, Listed
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.support.recent import Recent

_NAMES_REMEMBERED, _MEMBERS_REMEMBERED = 4000, 1000


class Space(KnowledgeBase):
    """One layer lends the rest its stemmer and term weights: a wiki in `text_lang`, else the largest corpus."""

    def __init__(self, layering: Layering, text_lang: str | None = None) -> None:
        self.layering, self._layers, self._twins = layering, layering.layers, layering.twins
        self._starts = layering.starts
        self._corpus = max(self._layers, key=lambda layer: _corpus_size(layer, text_lang))
        self._indexed = max(self._layers, key=lambda layer: (len(layer.indexes.names), layer is self._corpus))
        self.lang = next((layer.lang for layer in (self._corpus, *self._layers) if layer.lang), None)
        self.stems, self.weights = self._corpus.stems, self._corpus.weights
        self.indexes = self._indexed.indexes
        self.counts = sum((Counter(layer.counts) for layer in self._layers), Counter())
        self._by_language: dict[str, KnowledgeBase] = {}
        self._recent: Recent[str, Array] = Recent(_NAMES_REMEMBERED)
        self._recent_members: Recent[int, list[tuple[int, int]]] = Recent(_MEMBERS_REMEMBERED)

    def __len__(self) -> int:
        return self._starts[-1]

    def for_language(self, lang: str) -> KnowledgeBase:
        if len(self._layers) == 1 and not len(self._twins) and not len(self.layering.removed):
            return self._corpus  # which has nothing to merge
        if max(self._layers, key=lambda layer: _corpus_size(layer, lang)) is self._corpus:
            return self
        if lang not in self._by_language:
            self._by_language[lang] = Space(self.layering, lang)
        return self._by_language[lang]

    def spelled(self, name: str) -> Array:
        return self._one([layer.spelled(name) for layer in self._layers])

    def named(self, key: str) -> Array:
        if (postings := self._recent.get(key)) is None:
            postings = self._recent.keep(key, self._one([layer.named(key) for layer in self._layers]))
        return postings

    def spelled_each(self, names: Sequence[str]) -> Listed:
        return self._merged([layer.spelled_each(names) for layer in self._layers])

    def named_each(self, keys: Sequence[str]) -> Listed:
        return self._merged([layer.named_each(keys) for layer in self._layers])

    def _one(self, by_layer: list[Array]) -> Array:
        return self._merged([Listed(each, np.zeros(len(each), np.int64)) for each in by_layer]).postings

    def _merged(self, by_layer: list[Listed]) -> Listed:
        found, has_twins = [], False
        for own, start in zip(by_layer, self._starts, strict=False):
            if len(own.name):
                rows, postings = own.entities + start, own.postings.copy()
                postings[:, ENTITY] = heads = self._twins.head(rows)
                found.append(Listed(postings, own.name))
                has_twins |= len(rows) > 1 and bool((heads != rows).any())
        if len(found) > 1 or has_twins:
            return merged_postings(found)
        return found[0] if found else NOTHING_LISTED

    def has_prefix(self, key: str) -> bool:
        return any(layer.has_prefix(key) for layer in self._layers)

    def keys_starting(self, prefix: str) -> Iterator[str]:
        in_turn = chain.from_iterable(zip_longest(*(layer.keys_starting(prefix) for layer in self._layers)))
        return (key for key in in_turn if key is not None)

    def keys_near(self, keys: Sequence[str], count: int, slack: int) -> list[list[str]]:
        by_layer = (layer.keys_near(keys, count, slack) for layer in self._layers)
        return [list(dict.fromkeys(chain(*near))) for near in zip(*by_layer, strict=True)]

    def occurrences(self, names: list[str]) -> Array:
        return self._corpus.occurrences(names)

    def facts(self, entities: Array) -> Array:
        return self.layering.facts(entities)

    def titles(self, entities: Array) -> list[str]:
        rows, titles = self.layering.titled_rows(entities), np.empty(len(entities), object)
        for layer, start, at in self.layering.by_layer(rows):
            titles[at] = layer.titles(rows[at] - start)
        return list(titles)

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        if name == "title":
            rows, owner = self.layering.titled_rows(entities), np.arange(len(entities))
        else:
            rows, owner = self.layering.members(entities)
        parts = [
            (owner[at], self._bags_of(layer, name, rows[at] - start))
            for layer, start, at in self.layering.by_layer(rows)
        ]
        bags = Bags.gathered(len(entities), parts)
        return bags.first(limit) if limit else bags

    def _bags_of(self, layer: KnowledgeBase, name: str, rows: Array) -> Bags:
        if name in NEIGHBOUR_BAGS:
            bags = layer.bags(name, rows)
            return replace(bags, keys=self.layering.entities_of(layer, bags.keys).astype(np.uint32))
        if layer is self._corpus:
            return layer.bags(name, rows)
        if name != "title" and not layer.counts["texts"]:
            return Bags.empty(len(rows))
        if layer.stems == self.stems:
            bags = layer.bags(name, rows)
            frequencies = bags.weights / layer.weights.idf(bags.keys)
            return bags.weighted(frequencies * self.weights.idf(bags.keys)).unit()
        # Its stored terms would match none of the text's, so only what it has in words can serve.
        if name == "title":
            return description_vectors(self, layer.titles(rows))
        if name == "context":
            return Bags.empty(len(rows))
        return description_vectors(self, [described_text(layer.card(row)) for row in rows.tolist()])

    def card(self, entity: int) -> dict[str, Any]:
        return self._card(self._answering(entity))

    def _card(self, members: list[tuple[int, int]]) -> dict[str, Any]:
        return merged_cards([self._layers[number].card(row) for number, row in members])

    def id(self, entity: int) -> str:
        return self._shown_id(entity, *self._answering(entity)[0])

    def ids(self, entity: int) -> list[str]:
        return [self._shown_id(entity, *member) for member in self._answering(entity)]

    def shown_ids(self, entities: Array) -> list[str]:
        answering = zip(entities.tolist(), self.layering.answering(entities), strict=True)
        return [self._shown_id(entity, *members[0]) for entity, members in answering]

    def cards_with_ids(self, entities: Array) -> Iterator[tuple[dict[str, Any], list[str]]]:
        for entity, members in zip(entities.tolist(), self.layering.answering(entities), strict=True):
            yield self._card(members), [self._shown_id(entity, *member) for member in members]

    def entries_in_doubt(self, entity: int) -> Sequence[int]:
        return self.layering.doubted.get(entity, ())

    def _answering(self, entity: int) -> list[tuple[int, int]]:
        return self._recent_members.get(entity) or self._recent_members.keep(
            entity, self.layering.answering(np.array([entity]))[0]
        )

    def _shown_id(self, entity: int, number: int, row: int) -> str:
        own = self._layers[number].id(row)
        is_above = bool(self.layering.labels) and any(
            layer.find(own) is not None for layer in self._layers[:number]
        )
        is_taken = is_above and self.find(own) != entity
        return f"{self.layering.labels[number]}:{own}" if is_taken else own

    def find(self, entity_id: str) -> int | None:
        found = self._holders(entity_id, self._layers)
        for label in dict.fromkeys(self.layering.labels):
            if not found and entity_id.startswith(f"{label}:"):
                own = entity_id.removeprefix(f"{label}:")
                layers = [
                    layer
                    for layer, each in zip(self._layers, self.layering.labels, strict=True)
                    if each == label
                ]
                found = [entity for entity in self._holders(own, layers) if entity != self.find(own)]
        if len(set(found)) > 1:
            return found[self.facts(np.array(found))["outside"].argmin()]
        return found[0] if found else None

    def _holders(self, entity_id: str, layers: Sequence[KnowledgeBase]) -> list[int]:
        rows = ((layer, layer.find(entity_id)) for layer in layers)
        return [
            int(self.layering.entities_of(layer, np.array([row]))[0])
            for layer, row in rows
            if row is not None
        ]

    def index_rows(self, entities: Array) -> Array:
        rows, owner = self.layering.members(entities)
        found = np.full(len(entities), len(self._indexed))
        for layer, start, at in self.layering.by_layer(rows):
            if layer is self._indexed:
                np.minimum.at(found, owner[at], layer.index_rows(rows[at] - start))
        return found

    def indexed_entities(self, rows: Array) -> Array:
        return self.layering.entities_of(self._indexed, self._indexed.indexed_entities(rows))


def _corpus_size(layer: KnowledgeBase, text_lang: str | None) -> tuple[int, ...]:
    links = layer.counts["links"]
    return links > 0 and layer.lang == text_lang, links, layer.counts["texts"], len(layer)
