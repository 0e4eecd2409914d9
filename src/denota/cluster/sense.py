"""Mentions that are taken for one unknown entity, and what is known of them together."""

import json
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field

from denota.kb.schema import TYPES
from denota.link.shapes import Unknown, Wording

_MOST_TERMS, _MOST_COMPANY = 256, 128
_UNSURE_VOTE = 0.5


@dataclass(slots=True, eq=False)
class Sense:
    name: str
    outside: str | None
    acronym: bool
    wording: Wording
    lang: str | None  # of its first document
    votes: list[float]  # for each of TYPES, one from each document
    context: "array[int]"
    company: "array[int]"
    in_full: int = 1  # documents that have this very name
    documents: int = 1  # with those that have a shorter one
    number: int = -1  # the ticket of its first mention
    document: int = -1  # where that was
    earlier: str | None = None  # the id that it has from an earlier batch
    parent: "Sense | None" = None
    key: str = field(init=False)
    words: int = field(init=False)

    def __post_init__(self) -> None:
        self.key, self.words = self.name.replace(" ", ""), self.name.count(" ") + 1

    @classmethod
    def of(cls, unknown: Unknown, lang: str | None, number: int, document: int) -> "Sense":
        votes = [(kind == unknown.type) * (1.0 if unknown.sure else _UNSURE_VOTE) for kind in TYPES]
        terms = array("I", unknown.context), array("I", unknown.company)
        named = unknown.name, unknown.outside, unknown.acronym, Wording(*unknown.wording)
        return cls(*named, lang, votes, *terms, number=number, document=document)

    @classmethod
    def recalled(cls, cluster: str, profile: str) -> "Sense":
        name, outside, acronym, wording, lang, votes, context, company, in_full, documents = json.loads(
            profile
        )
        named, terms = (name, outside, acronym, Wording(*wording)), (array("I", context), array("I", company))
        return cls(*named, lang, votes, *terms, in_full, documents, earlier=cluster)

    def profile(self) -> str:
        named = [self.name, self.outside, self.acronym, self.wording, self.lang, self.votes]
        terms = [self.context.tolist(), self.company.tolist()]
        return json.dumps([*named, *terms, self.in_full, self.documents], separators=(",", ":"))

    @property
    def type(self) -> str:
        return TYPES[self.votes.index(max(self.votes))]

    def root(self) -> "Sense":
        sense = self
        while sense.parent:
            sense = sense.parent
        return sense

    def absorb(self, other: "Sense") -> None:
        other.parent, self.earlier = self, self.earlier or other.earlier
        self.documents += other.documents
        self.in_full += other.in_full * (other.key == self.key)
        self.votes = [one + more for one, more in zip(self.votes, other.votes, strict=True)]
        _extend(self.context, other.context, _MOST_TERMS)
        _extend(self.company, other.company, _MOST_COMPANY)


def _extend(terms: "array[int]", more: Iterable[int], most: int) -> None:
    if len(terms) < most:
        known = set(terms)
        terms.extend([term for term in more if term not in known][: most - len(terms)])
