"""Layers in their order, with their rows numbered through them all. An entity is its first row, and has all its twins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from denota.kb.merging import merged_facts
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import FACTS, is_entry
from denota.kb.twins import NO_PAIRS, Twins
from denota.support.arrays import Array, run_starts

MERGED = np.dtype([("facts", FACTS), ("titled_row", "<i8")])
"""Of an entity with several rows. Features compare the name of its titled one: a wiki's, a gazetteer's, or else a list's."""


@dataclass(frozen=True)
class Layering:
    layers: Sequence[KnowledgeBase]
    twins: Twins = field(default_factory=Twins)
    # Sorted rows that the user removed, and that stay as outside entities.
    removed: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    # For each layer, what goes before an id that an upper one has for something else.
    labels: Sequence[str] = ()
    # Pairs of rows that stay two entities, an entry first: it may be the other, or `not_same_as` says that it is not.
    doubts: Array = field(default_factory=NO_PAIRS.copy)
    apart: Array = field(default_factory=NO_PAIRS.copy)
    # What `merge` gives for the `twins.heads`, where that was stored. Without it, they are merged when asked for.
    merged: Array | None = None

    @cached_property
    def doubted(self) -> dict[int, list[int]]:
        """By entity, the entries that may be the same as it."""
        found: dict[int, list[int]] = {}
        for entry, other in np.unique(self.twins.head(self.doubts), axis=0).tolist():
            found.setdefault(other, []).append(entry)
        return found

    @cached_property
    def starts(self) -> list[int]:
        """Each layer's first row, and then the number of rows."""
        return [0, *accumulate(map(len, self.layers))]

    def replacing(self, layer: KnowledgeBase, view: KnowledgeBase) -> "Layering":
        return replace(self, layers=[view if each is layer else each for each in self.layers], merged=None)

    def entities_of(self, layer: KnowledgeBase, rows: Array) -> Array:
        """What a layer's own rows are here."""
        return self.twins.head(rows.astype(np.int64) + self.starts[self.layers.index(layer)])

    def members(self, entities: Array) -> tuple[Array, Array]:
        """The entities' own rows and then their followers', and which of the entities each belongs to."""
        entities = entities.astype(np.int64)
        followers, owner = self.twins.followers(entities)
        return np.concatenate([entities, followers]), np.concatenate([np.arange(len(entities)), owner])

    def by_layer(self, rows: Array) -> Iterator[tuple[KnowledgeBase, int, Array]]:
        """Each layer that has some of the rows, its first row, and where they stand among them."""
        for layer, (start, end) in zip(self.layers, pairwise(self.starts), strict=True):
            if len(at := ((rows >= start) & (rows < end)).nonzero()[0]):
                yield layer, start, at

    def facts(self, entities: Array) -> Array:
        facts, (at, merged) = self._row_facts(entities.astype(np.int64)), self._of_twins(entities)
        facts.put(at, merged["facts"])
        parents = self.twins.head(facts["parent"].astype(np.int64))
        facts["parent"] = np.where(parents == entities, -1, parents)
        return facts

    def titled_rows(self, entities: Array) -> Array:
        rows, (at, merged) = entities.astype(np.int64), self._of_twins(entities)
        rows[at] = merged["titled_row"]
        return rows

    def _of_twins(self, entities: Array) -> tuple[Array, Array]:
        """Which of the entities have several rows, and what is `MERGED` of each."""
        at, number = self.twins.among_heads(entities)
        if not len(at):
            return at, np.zeros(0, MERGED)
        return at, self.merge(entities[at]) if self.merged is None else self.merged.take(number)

    def merge(self, entities: Array) -> Array:
        rows, owner = self.members(entities)
        facts, merged = self._row_facts(rows), np.empty(len(entities), MERGED)
        order = np.lexsort((facts["outside"], is_entry(facts), facts["from_list"], owner))
        merged["titled_row"] = rows[order[run_starts(owner[order])]]
        waiting = np.arange(len(entities), len(rows))
        while len(waiting):  # Each round takes in one more follower of every entity that has one.
            first = run_starts(owner[waiting])
            heads = owner[waiting[first]]
            facts.put(heads, merged_facts(facts.take(heads), facts.take(waiting[first])))
            waiting = np.delete(waiting, first)
        merged["facts"] = facts[: len(entities)]
        return merged

    def _row_facts(self, rows: Array) -> Array:
        facts = np.empty(len(rows), FACTS)
        for layer, start, at in self.by_layer(rows):
            own = layer.facts(rows[at] - start)
            parents = own["parent"]
            np.add(parents, start, out=parents, where=parents >= 0)
            facts.put(at, own)
        if len(self.removed):
            facts["outside"] |= self.removed.take(self.removed.searchsorted(rows), mode="clip") == rows
        return facts

    def answering(self, entities: Array) -> list[list[tuple[int, int]]]:
        """The layer's number and the row in it, for each of an entity's rows that is no outside one, if any is."""
        rows, owner = self.members(entities)
        facts, found = self._row_facts(rows), [list[tuple[int, int]]() for _ in entities]
        answers = ~facts["outside"]
        order = np.lexsort(
            (facts["from_list"], facts["outside"], owner)
        )  # and not a list's nameless stand-in
        answers[order[run_starts(owner[order])]] = True
        number = np.searchsorted(self.starts, rows[answers], "right") - 1
        columns = owner[answers], number, rows[answers] - np.take(self.starts, number)
        for entity, layer, row in zip(*(each.tolist() for each in columns), strict=True):
            found[entity].append((layer, row))
        return found

    def count_answers(self) -> dict[str, int]:
        """The `entities` that are no outside ones, and those of them that are `located`, with twins counted once."""
        followers, heads = self.twins.all_rows()[0], self.twins.heads
        apart, merged = self._row_facts(np.append(heads, followers)), self.facts(heads)
        apart, merged = apart[~apart["outside"]], merged[~merged["outside"]]
        twice = {
            "entities": len(apart) - len(merged),
            "located": (apart["lat"] <= 90).sum() - (merged["lat"] <= 90).sum(),
        }
        return {name: sum(layer.counts[name] for layer in self.layers) - int(twice[name]) for name in twice}
