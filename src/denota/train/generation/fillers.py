"""What fills a slot, and the draws that all kinds of name share."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, KINDS, WHOLE_NAME, type_code
from denota.kb.space import Space
from denota.support.arrays import Array
from denota.text.normalize import name_key
from denota.train.examples import GoldAnswer

NIL, UNKNOWN = GoldAnswer(None), GoldAnswer(None, weight=0)
_ROWS_AT_ONCE = 250_000
_MOST_OF_A_TYPE = {"PER": 3000, "ORG": 8000, "LOC": 20_000, "MISC": 1500}

Item = TypeVar("Item")


class Unfilled(Exception):
    """This draw does not fit the frame. Another may."""


@dataclass(frozen=True, slots=True)
class Filler:
    """Of a text. Only a name has a type."""

    text: str
    type: str | None = None
    answer: GoldAnswer = UNKNOWN
    row: int = -1  # that its other names come from, even when the answer is NIL
    withheld: tuple[int, ...] = ()  # rows that the KB must lack for the answer to be true
    family_name: str = ""


class Pool(Generic[Item]):
    def __init__(self, items: Sequence[Item] | Array, weights: Sequence[float] | Array) -> None:
        self._items, self._sums = items, np.cumsum(weights)

    def __len__(self) -> int:
        return len(self._items)

    def draw(self, chance: random.Random) -> Item:
        if not self:
            raise Unfilled
        return self._items[int(self._sums.searchsorted(chance.random() * self._sums[-1]))]


@dataclass(frozen=True)
class Census:
    """The rows worth drawing, with their facts: a gazetteer's places, and the best known of each type."""

    rows: Array
    facts: Array

    @classmethod
    def of(cls, kb: Space) -> "Census":
        kept = cls(np.zeros(0, np.int64), kb.facts(np.zeros(0, np.int64)))
        for start in range(0, len(kb), _ROWS_AT_ONCE):
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(kb)))
            rows = rows[kb.layering.twins.head(rows) == rows]
            both = cls(np.append(kept.rows, rows), np.append(kept.facts, kb.facts(rows)))
            kept = both.where(~both.facts["outside"])._best()
        return kept

    @property
    def fame(self) -> Array:
        return np.asarray(0.2 + self.facts["links"] + self.facts["length"] / 500)

    def where(self, chosen: Array) -> "Census":
        return Census(self.rows[chosen], self.facts[chosen])

    def of_type(self, name: str) -> "Census":
        return self.where((self.facts["type"] == type_code(name)) & (self.facts["level"] == 0))

    def _best(self) -> "Census":
        chosen, fame = self.facts["level"] > 0, self.fame
        for name, most in _MOST_OF_A_TYPE.items():
            at = np.flatnonzero((self.facts["type"] == type_code(name)) & (self.facts["level"] == 0))
            chosen[at[np.argsort(-fame[at], kind="stable")[:most]]] = True
        return self.where(chosen)


def bearers(kb: KnowledgeBase, name: str) -> Array:
    """Postings of the entities that have this as a whole name."""
    postings = kb.named(name_key(name))
    return np.asarray(postings[postings[:, KINDS] & WHOLE_NAME > 0], np.int64)


def made_up(kb: KnowledgeBase, name: str, kind: str, family_name: str = "") -> Filler:
    """A name that is no place's here. It is a sure NIL unless the KB has something of its type that it could mean."""
    types = kb.facts(kb.named(name_key(name))[:, ENTITY].astype(np.int64))["type"]
    may_be_known = ((types == 0) | (types == type_code(kind))).any()
    return Filler(name, kind, UNKNOWN if may_be_known else NIL, family_name=family_name)
