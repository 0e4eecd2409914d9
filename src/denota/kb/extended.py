"""A KB with the user's additions laid over it, in memory."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from denota.kb.additions import Additions, Entry
from denota.kb.described import description_vectors, interleaved
from denota.kb.implied import folded_title, implied_names
from denota.kb.schema import ENTITY, FACTS, KINDS, NameKind, type_code
from denota.kb.store import KnowledgeBase
from denota.support.arrays import Array, owners
from denota.support.bags import Bags
from denota.text.language import language
from denota.text.normalize import name_key

Names = dict[str, dict[int, int]]


class Extended(KnowledgeBase):
    """An addition gets a new row, unless the KB has its id, or an outside entity of its name: then it amends that row."""

    def __init__(self, kb: KnowledgeBase, additions: Additions) -> None:
        vars(self).update(vars(kb))  # shares the mapped tables
        self._base, self._size = kb, len(kb)
        self.entries: dict[int, Entry] = {}
        self._added_keys: Names = defaultdict(lambda: defaultdict(int))
        self._added_spellings: Names = defaultdict(lambda: defaultdict(int))
        for entry in additions.entries.values():
            self._add(entry, additions)
        self._rows = {entry["id"]: row for row, entry in self.entries.items()}
        self._sorted_keys = sorted(self._added_keys)
        # A removed entity stays as an outside one. Otherwise its mentions would go to its namesakes.
        removed = {row for row in map(kb.find, additions.removed) if row is not None}
        self._changed = np.array(sorted(self.entries.keys() | removed), np.int64)
        self._changed_facts = np.zeros(len(self._changed), FACTS)
        for at, row in enumerate(self._changed.tolist()):
            self._changed_facts[at] = self._amended(row)

    def _add(self, entry: Entry, additions: Additions) -> None:
        row = self._base.find(entry["id"])
        if row is None and entry["name"] not in additions.entries and entry["name"] not in additions.removed:
            row = self._base.find(entry["name"]) if len(self._base.spelled(entry["name"])) else None
            if row is not None and (
                row in self.entries or not self._base.facts(np.array([row]))["outside"][0]
            ):
                row = None
        if row is None:
            row, self._size = self._size, self._size + 1
        self.entries[row] = entry
        written = [
            (entry["name"], int(NameKind.TITLE)),
            *((name, int(NameKind.ALIAS)) for name in entry.get("aliases", ())),
        ]
        for name, kind in written:
            self._added_spellings[name][row] |= kind
        for name, kind in chain(
            written, implied_names(entry["name"], entry.get("type"), language(self.lang or "en"), listed=True)
        ):
            self._added_keys[name_key(name)][row] |= int(kind)

    def _amended(self, row: int) -> np.void:
        entry = self.entries.get(row, {})
        if row < len(self._base):
            facts: np.void = self._base.facts(np.array([row]))[0]
        else:
            facts = np.zeros(1, FACTS)[0]
            facts["lat"] = facts["lon"] = facts["population"] = facts["area"] = np.nan
            facts["listed"], facts["parent"], facts["pagerank"] = True, -1, 1
        facts["outside"] = not entry
        facts["type"] = type_code(entry.get("type")) or facts["type"]
        facts["length"] = facts["length"] or len(entry_text(entry).split())
        for name in entry.keys() & {"lat", "lon", "population"}:
            facts[name] = entry[name]
        return facts

    def __len__(self) -> int:
        return self._size

    def _places(self, entities: Array) -> tuple[Array, Array]:
        """Which entities were changed, and where those are in `_changed`."""
        at = self._changed.searchsorted(entities)
        changed = np.append(self._changed, -1)[at] == entities
        return changed, at[changed]

    def _in_base(self, entities: Array) -> Array:
        return np.where(entities < len(self._base), entities, 0)

    def spelled(self, name: str) -> Array:
        return _merged(self._added_spellings.get(name), self._base.spelled(name))

    def named(self, key: str) -> Array:
        return _merged(self._added_keys.get(key), self._base.named(key))

    def _added_starting(self, prefix: str) -> Iterator[str]:
        keys = self._sorted_keys
        following = (keys[at] for at in range(bisect_left(keys, prefix), len(keys)))
        return takewhile(lambda key: key.startswith(prefix), following)

    def has_prefix(self, key: str) -> bool:
        return self._base.has_prefix(key) or any(self._added_starting(key))

    def keys_starting(self, prefix: str) -> Iterator[str]:
        return chain(self._added_starting(prefix), self._base.keys_starting(prefix))

    def keys_near(self, key: str, count: int, slack: int) -> list[str]:
        keys = self._sorted_keys
        same_initial = keys[bisect_left(keys, key[:1]) : bisect_left(keys, key[:1] + "\U0010ffff")]
        added = [
            near
            for near, _, _ in process.extract(
                key, same_initial, scorer=OSA.distance, limit=3, score_cutoff=slack + 1
            )
        ]
        return list(dict.fromkeys(added + self._base.keys_near(key, count, slack)))

    def facts(self, entities: Array) -> Array:
        facts = self._base.facts(self._in_base(entities))
        changed, at = self._places(entities)
        facts[changed] = self._changed_facts[at]
        return facts

    def bags(self, name: str, entities: Array, limit: int | None = None) -> Bags:
        own = self._places(entities)[0]
        if own.any():
            # An amended article keeps its own text, and an amended outside entity its links.
            has_text = self._base.facts(self._in_base(entities))["length"] > 0
            own &= (entities >= len(self._base)) | (~has_text & (name in ("body", "lead", "outlinks")))
        if not own.any():
            return self._base.bags(name, entities, limit)
        entries = [self.entries.get(row, {}) for row in entities[own].tolist()]
        if name == "outlinks":
            targets = [
                [row for row in map(self.find, entry.get("links", ())) if row is not None]
                for entry in entries
            ]
            keys = np.array([row for rows in targets for row in rows], np.uint32)
            added = Bags(
                len(entries), owners(np.array([len(rows) for rows in targets])), keys, np.ones(len(keys))
            ).unit()
        elif name == "title":
            added = description_vectors(self, [entry["name"] for entry in entries], limit)
        else:
            added = description_vectors(
                self, [entry_text(entry) * (name in ("body", "lead")) for entry in entries], limit
            )
        return interleaved(len(entities), (own, added), (~own, self._base.bags(name, entities[~own], limit)))

    def titles(self, entities: Array) -> list[str]:
        titles = self._base.titles(self._in_base(entities))
        for at in (entities >= len(self._base)).nonzero()[0].tolist():
            entry = self.entries[int(entities[at])]
            titles[at] = folded_title(entry["name"], entry.get("type"))
        return titles

    def id(self, entity: int) -> str:
        return str(self.entries[entity]["id"]) if entity in self.entries else self._base.id(entity)

    def card(self, entity: int) -> dict[str, Any]:
        card = self._base.card(entity) if entity < len(self._base) else {}
        if entry := self.entries.get(entity):
            aliases = list(dict.fromkeys([*entry.get("aliases", ()), *card.get("aliases", ())]))
            card |= {name: entry[name] for name in entry.keys() & {"name", "description", "url"}} | {
                "aliases": aliases
            }
        return card

    def find(self, entity_id: str) -> int | None:
        return self._rows[entity_id] if entity_id in self._rows else self._base.find(entity_id)


def entry_text(entry: Entry) -> str:
    return "\n".join(filter(None, [entry.get("description"), *entry.get("contexts", ())]))


def _merged(added: dict[int, int] | None, postings: Array) -> Array:
    """The user's entities come first, so that no limit on candidates cuts them off."""
    if not added:
        return postings
    rows = {
        entity: [entity, 0, kinds, 0]
        for entity, kinds in sorted(added.items(), key=lambda pair: pair[1] & -pair[1])
    }
    for posting in postings.tolist():
        posting[KINDS] |= added.get(posting[ENTITY], 0)
        rows[posting[ENTITY]] = posting
    return np.array(list(rows.values()), np.uint32)
