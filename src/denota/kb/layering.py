"""Layers in their order, with their rows numbered through them all. An entity is its first row, and has all its twins."""

from bisect import bisect_right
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
        return replace(self, layers=[view if each is layer else each for each in self.layers])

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
        rows, owner = self.members(entities)
        facts = self._row_facts(rows)
        waiting = np.arange(len(entities), len(rows))
        while len(waiting):  # Each round takes in one more follower of every entity that has one.
            first = run_starts(owner[waiting])
            heads = owner[waiting[first]]
            facts.put(heads, merged_facts(facts.take(heads), facts.take(waiting[first])))
            waiting = np.delete(waiting, first)
        facts = facts[: len(entities)]
        parents = self.twins.head(facts["parent"].astype(np.int64))
        facts["parent"] = np.where(parents == entities, -1, parents)
        return facts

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

    def titled_rows(self, entities: Array) -> Array:
        """The row whose name the features compare, as in training: a wiki's, else a gazetteer's, else a list's."""
        rows, owner = self.members(entities)
        if len(rows) == len(entities):
            return rows
        facts = self._row_facts(rows)
        order = np.lexsort((facts["outside"], is_entry(facts), facts["from_list"], owner))
        titled: Array = rows[order[run_starts(owner[order])]]
        return titled

    def answering(self, entity: int) -> list[tuple[int, int]]:
        """The layer's number and the row in it, for each of an entity's rows that is no outside one, if any is."""
        rows = [entity, *self.twins.followers_of(entity)]
        if len(rows) > 1:
            facts = self._row_facts(np.array(rows))
            answers = [
                row for row, outside in zip(rows, facts["outside"].tolist(), strict=True) if not outside
            ]
            rows = answers or [rows[facts["from_list"].argmin()]]  # and not a list's nameless stand-in
        numbers = [bisect_right(self.starts, row) - 1 for row in rows]
        return [(number, row - self.starts[number]) for number, row in zip(numbers, rows, strict=True)]

    def count_answers(self) -> dict[str, int]:
        """The `entities` that are no outside ones, and those of them that are `located`, with twins counted once."""
        followers, heads = self.twins.all_rows()
        heads = np.unique(heads)
        apart, merged = self._row_facts(np.append(heads, followers)), self.facts(heads)
        apart, merged = apart[~apart["outside"]], merged[~merged["outside"]]
        twice = {
            "entities": len(apart) - len(merged),
            "located": (apart["lat"] <= 90).sum() - (merged["lat"] <= 90).sum(),
        }
        return {name: sum(layer.counts[name] for layer in self.layers) - int(twice[name]) for name in twice}
