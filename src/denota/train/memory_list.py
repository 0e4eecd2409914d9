"""A short list of entries as a layer in memory, since training makes up thousands of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from denota.kb.additions import Entry
from denota.kb.described import described_text, term_counts
from denota.kb.implied import folded_title, implied_keys
from denota.kb.indexes import Indexes
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import NO_POSTINGS, WHOLE_NAME, NameKind, Origin, blank_facts, type_code
from denota.kb.sketch import Sketch, TermWeights
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.text.languages import language
from denota.text.normalize import name_key


class MemoryList(KnowledgeBase):
    """It answers as a layer built from the same entries would. A test holds the two alike."""

    def __init__(self, entries: Sequence[Entry], lang: str) -> None:
        self._entries, self.lang, self.stems, self.indexes = entries, lang, lang, Indexes()
        texts = list(map(described_text, entries))
        self.counts = {
            "entities": len(entries),
            "links": 0,
            "texts": sum(map(bool, texts)),
            "dated": sum("life" in entry for entry in entries),
        }
        counts = term_counts(lang, texts)
        terms, articles = np.unique(counts.keys, return_counts=True)
        once = Sketch.of([(terms, articles)], len(terms))
        self.weights = TermWeights(self.counts["texts"], once, once)
        body, title = map(
            self.weights.vectors, (counts, term_counts(lang, [entry["name"] for entry in entries]))
        )
        self._bags = {"body": body, "lead": body, "title": title}
        self._facts = blank_facts(len(entries))
        self._facts["in_own_list"] = True
        self._facts["length"] = [len(text.split()) for text in texts]
        self._facts["names"] = [len(entry.get("aliases", ())) for entry in entries]
        self._facts["type"] = [type_code(entry.get("type")) for entry in entries]
        self._facts["popularity"] = [entry.get("popularity", np.nan) for entry in entries]
        self._spellings: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for row, entry in enumerate(entries):
            self._spellings[entry["name"]][row] |= int(NameKind.TITLE)
            for alias in entry.get("aliases", ()):
                self._spellings[alias][row] |= int(NameKind.ALIAS)

    @cached_property
    def _keys(self) -> dict[str, dict[int, int]]:
        keys: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for name, bearers in self._spellings.items():
            for row, kinds in bearers.items():
                keys[name_key(name)][row] |= kinds
                if kinds & NameKind.TITLE or "," not in name:
                    for key, kind in implied_keys(
                        name, self._entries[row].get("type"), language(self.stems), Origin.LIST
                    ):
                        keys[key][row] |= int(kind)
        return keys

    def __len__(self) -> int:
        return len(self._entries)

    def spelled(self, name: str) -> Array:
        return self._postings(self._spellings.get(name))

    def named(self, key: str) -> Array:
        return self._postings(self._keys.get(key))

    def _postings(self, kinds: dict[int, int] | None) -> Array:
        if not kinds:
            return NO_POSTINGS
        rows = sorted(
            kinds,
            key=lambda row: (not kinds[row] & WHOLE_NAME, -self._entries[row].get("popularity", 0), row),
        )
        return np.array([(row, 0, kinds[row], 0) for row in rows], np.uint32)

    def has_prefix(self, key: str) -> bool:
        return any(self.keys_starting(key))

    def keys_starting(self, prefix: str) -> Iterator[str]:
        return (key for key in self._keys if key.startswith(prefix))

    def keys_near(self, keys: Sequence[str], count: int, slack: int) -> list[list[str]]:
        whole = list(dict.fromkeys(map(name_key, self._spellings)))
        found = (
            process.extract(key, whole, scorer=OSA.distance, limit=count, score_cutoff=slack + 1)
            for key in keys
        )
        return [[near for near, _, _ in own] for own in found]

    def occurrences(self, names: list[str]) -> Array:
        return np.full(len(names), np.nan)

    def facts(self, entities: Array) -> Array:
        return self._facts.take(entities)

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        bags = (self._bags.get(name) or Bags.empty(len(self))).take(entities)
        return bags.first(limit) if limit else bags

    def titles(self, entities: Array) -> list[str]:
        return [folded_title(entry["name"], entry.get("type")) for entry in map(self.card, entities.tolist())]

    def id(self, entity: int) -> str:
        return str(self._entries[entity]["id"])

    def card(self, entity: int) -> dict[str, Any]:
        return self._entries[entity]

    def find(self, entity_id: str) -> int | None:
        return next((row for row, entry in enumerate(self._entries) if entry["id"] == entity_id), None)
