"""Mentions that are taken for one unknown entity, and what is known of them together."""

import json
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from denota.kb.schema import TYPES
from denota.names.parse import parse
from denota.names.parts import Gender, ParsedName, conflict
from denota.names.variants import Form, short_forms
from denota.pipeline.tables import Unknown, Wording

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
    gender: int = 0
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
        return cls(*named, lang, votes, *terms, gender=unknown.gender, number=number, document=document)

    @classmethod
    def recalled(cls, cluster: str, profile: str) -> "Sense":
        name, outside, acronym, wording, lang, votes, context, company, in_full, documents, *gender = (
            json.loads(profile)
        )
        named, terms = (name, outside, acronym, Wording(*wording)), (array("I", context), array("I", company))
        # A profile that an earlier release stored has no gender.
        return cls(
            *named, lang, votes, *terms, in_full, documents, gender[0] if gender else 0, earlier=cluster
        )

    def profile(self) -> str:
        named = [self.name, self.outside, self.acronym, self.wording, self.lang, self.votes]
        terms = [self.context.tolist(), self.company.tolist()]
        return json.dumps([*named, *terms, self.in_full, self.documents, self.gender], separators=(",", ":"))

    @property
    def type(self) -> str:
        return TYPES[self.votes.index(max(self.votes))]

    @property
    def parsed(self) -> ParsedName:
        name = parse(self.name, None if self.type == "MISC" else self.type)
        return name if self.gender in (0, name.gender) else name._replace(gender=Gender(self.gender))

    @property
    def fullness(self) -> tuple[int, int]:
        """A misspelling with a letter more is no fuller, but a word is fuller than its initial."""
        return self.words, sum([len(word) > 2 for word in self.name.split()])

    def short_forms(self) -> dict[str, Form]:
        """As keys. An acronym's is in capitals."""
        return _short_forms(self.name, self.type)

    def keys_as_short_form(self) -> list[str]:
        return [self.key, *[self.key.upper()] * self.acronym]

    def may_be(self, other: "Sense") -> bool:
        if self.gender * other.gender < 0:
            return False
        is_other_type = {self._sure_type, other._sure_type} in ({"PER", "ORG"}, {"PER", "LOC"})
        return self.key == other.key or not (is_other_type or conflict(self.parsed, other.parsed))

    @property
    def _sure_type(self) -> str | None:
        """The type that every one of its documents was sure of."""
        return self.type if max(self.votes) >= self.documents else None

    def root(self) -> "Sense":
        sense = self
        while sense.parent:
            sense = sense.parent
        return sense

    def absorb(self, other: "Sense") -> None:
        other.parent, self.earlier = self, self.earlier or other.earlier
        self.gender = self.gender or other.gender
        self.documents += other.documents
        self.in_full += other.in_full * (other.key == self.key)
        self.votes = [one + more for one, more in zip(self.votes, other.votes, strict=True)]
        _extend(self.context, other.context, _MOST_TERMS)
        _extend(self.company, other.company, _MOST_COMPANY)


@lru_cache(2000)
def _short_forms(name: str, entity_type: str) -> dict[str, Form]:
    """Few people go by their initials, and a place or a work is seldom cut short."""
    forms = short_forms(parse(name, entity_type))
    if entity_type == "PER":
        return {key: form for key, form in forms.items() if form != Form.ACRONYM}
    return {
        key.upper() if form == Form.ACRONYM else key: form
        for key, form in forms.items()
        if entity_type == "ORG" or form in (Form.ACRONYM, Form.WITHOUT_HEAD)
    }


def _extend(terms: "array[int]", more: Iterable[int], most: int) -> None:
    if len(terms) < most:
        known = set(terms)
        terms.extend([term for term in more if term not in known][: most - len(terms)])
