"""The evidence on one name, and the plain reasons that can be checked against it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, TYPES, WHOLE_NAME, Entity, Level
from denota.kb.schema import KINDS as KINDS_COLUMN
from denota.pipeline.features.roles import Role, role_of
from denota.pipeline.shapes import Lookup, Outcome, Query
from denota.support.arrays import Array
from denota.support.globe import distance_km, unit_vectors
from denota.text.dates import Life
from denota.text.normalize import name_key
from denota.text.terms import terms_for

KINDS = {"PER": "a person", "ORG": "an organisation", "LOC": "a place", "MISC": "something else"}
AREAS = {Level.DISTRICT: "district", Level.REGION: "region", Level.COUNTRY: "country"}
MOST_REASONS = 3
_SURE = 0.5
_LEAST_WEIGHT = 0.02
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Contender:
    """A row of the shortlist."""

    outcome: Outcome
    row: int
    entity_at: Callable[[int], Entity]

    @cached_property
    def number(self) -> int:
        return int(self.outcome.shortlist.candidates.entity[self.row])

    @cached_property
    def entity(self) -> Entity:
        return self.entity_at(self.number)

    @property
    def facts(self) -> np.void:
        facts: np.void = self.outcome.shortlist.candidates.facts[self.row]
        return facts

    @property
    def level(self) -> Level:
        return Level(int(self.facts["level"]))

    @property
    def query(self) -> Query:
        return self.outcome.passage.queries[int(self.outcome.shortlist.candidates.query[self.row])]

    @property
    def written(self) -> str:
        """Its name in the text."""
        return shortened(self.query.text)

    @property
    def page(self) -> str:
        return "entry" if self.facts["from_list"] else "article"

    @cached_property
    def holders(self) -> list[int]:
        """The places that it lies in, nearest first."""
        return [
            each
            for each in self.outcome.passage.kb.ancestors(np.array([self.number]))[0].tolist()
            if each >= 0
        ]

    @cached_property
    def life(self) -> Life | None:
        years = self.outcome.passage.kb.card(self.number).get("life")
        return Life(*years) if years else None

    @cached_property
    def match(self) -> Array:
        """Its `directness`, by Lookup."""
        match: Array = self.outcome.shortlist.candidates.directness[self.row]
        return match

    @property
    def is_named(self) -> bool:
        """Whether it is known by the name, and was not found by a mere part of it or a likeness."""
        return bool(self.match[[Lookup.FOLDED, Lookup.VARIANT, Lookup.LONG_FORM]].max() >= 2)

    def feature(self, name: str) -> float:
        """NaN where the model has no such feature."""
        table = self.outcome.shortlist.table
        return float(table[name][self.row]) if name in table else np.nan

    def bag(self, *names: str) -> dict[int, float]:
        found: dict[int, float] = {}
        for name in names:
            bags = self.outcome.passage.kb.bags(name, np.array([self.number]))
            found = dict(zip(bags.keys.tolist(), bags.weights.tolist(), strict=True)) | found
        return found

    def km_from(self, lat: float, lon: float) -> float:
        """NaN where either has no position."""
        points = unit_vectors(np.array([self.facts["lat"], lat]), np.array([self.facts["lon"], lon]))
        return float(distance_km(points[0], points[1]))

    def km_to(self, other: "Contender") -> float:
        return self.km_from(other.facts["lat"], other.facts["lon"])

    def lies_in(self, region: str) -> bool:
        """By the hierarchy, or by a name such as `Paris, Texas`."""
        kb = self.outcome.passage.kb
        titled = kb.named(self.query.key + name_key(region))
        return bool(
            np.isin(self.holders, kb.named(name_key(region))[:, ENTITY]).any()
            or self.number in titled[titled[:, KINDS_COLUMN] & WHOLE_NAME > 0, ENTITY]
            or (region == self.query.qualifier and self.match[Lookup.QUALIFIED] >= 3)
        )


@dataclass(frozen=True)
class Case:
    outcome: Outcome
    number: int  # of the query
    winner: Contender
    rival: Contender | None  # the runner-up

    @property
    def query(self) -> Query:
        return self.outcome.passage.queries[self.number]

    @property
    def kb(self) -> KnowledgeBase:
        return self.outcome.passage.kb

    @property
    def rival_name(self) -> str:
        assert self.rival
        rival, winner = self.rival.entity, self.winner.entity
        if rival.label == winner.label:
            area = AREAS.get(self.rival.level) if self.rival.level != self.winner.level else None
            return f"the {area} of the same name" if area else "another of the same name"
        is_plain = rival.region and rival.country == winner.country
        return rival.label.removesuffix(f", {rival.country}") if is_plain else rival.label

    @property
    def reads_as(self) -> str | None:
        odds = self.outcome.passage.odds[self.number]
        return TYPES[int(odds.argmax())] if odds.max() > _SURE else None

    @cached_property
    def others(self) -> list[Contender]:
        """What the text's other names were linked to, the nearest in the text first."""
        passage, verdicts = self.outcome.passage, self.outcome.verdicts
        here = self.query.names[0].start
        sure = [
            each
            for each in (verdicts.linked & (verdicts.right > _SURE)).nonzero()[0].tolist()
            if passage.company.voices[self.number, each]
            and any(name in self.outcome.chosen[0] or not name.asked for name in passage.queries[each].names)
        ]
        sure.sort(key=lambda each: min(abs(name.start - here) for name in passage.queries[each].names))
        return [Contender(self.outcome, int(verdicts.winner[each]), self.winner.entity_at) for each in sure]

    @cached_property
    def neighbours(self) -> list[Contender]:
        """The `others` that have another name and another meaning, one for each meaning."""
        found: dict[int, Contender] = {}
        for each in self.others:
            if each.number != self.winner.number and each.query.key != self.query.key:
                found.setdefault(each.number, each)
        return list(found.values())

    @cached_property
    def namesakes(self) -> Array:
        """The facts of every other entity that has this whole name, whether or not it was a candidate."""
        postings = self.kb.named(self.query.key)
        kept = (postings[:, KINDS_COLUMN] & WHOLE_NAME > 0) & (postings[:, ENTITY] != self.winner.number)
        return self.kb.facts(postings[kept, ENTITY])

    @cached_property
    def roles(self) -> list[Role]:
        """What the text says of the person where it first names them."""
        return [role_of(self.outcome.passage.only, name) for name in self.query.names[:3]]

    def role(self, *, fitting: bool) -> str | None:
        """A trade or a calling in the text that is among the main words of the winner's page, or that is not."""
        page, terms = self.winner.bag("body", "lead"), self.outcome.passage.terms
        said = (role.word for role in self.roles if role.word)
        return next(
            (word for word in said if any(term in page for term in terms.of(word).tolist()) == fitting), None
        )

    @cached_property
    def words(self) -> dict[int, str]:
        """The text's words by their terms, less those of this name."""
        passage = self.outcome.passage
        own = set(passage.terms.of(f"{self.query.text} {self.query.long_form or ''}").tolist())
        words = _words(passage.text, self.kb.stems, passage.lang.code)
        return {term: word for term, word in words.items() if term not in own}

    def shared_words(self, *bags: str) -> list[str]:
        """With the winner's bags, and weightier there than in the rival's. The most telling come first."""
        passage = self.outcome.passage
        # A piece of another name, such as "New", would puzzle a reader.
        phrases = " ".join(each.text for each in passage.queries if " " in each.text and each.names[0].leads)
        pieces = set(passage.terms.of(phrases).tolist())
        theirs = self.rival.bag(*bags) if self.rival else {}
        leads = {
            term: weight - theirs.get(term, 0)
            for term, weight in self.winner.bag(*bags).items()
            if term in self.words and term not in pieces
        }
        return [self.words[term] for term in sorted(leads, key=lambda term: -leads[term]) if leads[term] > 0]


@lru_cache(2)
def _words(text: str, stems: str, lang: str) -> dict[int, str]:
    terms = terms_for(stems, lang)
    words = reversed(re.findall(r"\w+", text))
    return {terms[word]: word for word in words if 2 < len(word) < 30 and word.isalpha() and terms[word]}


class Ground(NamedTuple):
    """`words` gives the reason where it is true, and else None."""

    words: Callable[[Case], str | None]
    features: str  # through which a model sees it: the starts of their names, or a whole name and `$`


def weightiest(
    case: Case, grounds: Iterable[Ground], added: Mapping[str, float], least: float = _LEAST_WEIGHT
) -> list[str]:
    """The true reasons whose features added more than `least`, the weightiest first."""
    weighed = []
    for ground in grounds:
        starts = tuple(ground.features.split())
        weighed.append((sum(value for name, value in added.items() if f"{name}$".startswith(starts)), ground))
    weighed.sort(key=lambda each: -each[0])
    said = (ground.words(case) for weight, ground in weighed if weight > least)
    return list(islice(filter(None, said), MOST_REASONS))


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_QUOTE else name[: _LONGEST_QUOTE - 1] + "…"


def listed(names: Sequence[str], most: int = 2) -> str:
    *first, last = list(dict.fromkeys(names))[:most]
    return f"{', '.join(first)} and {last}" if first else last


def about(number: float) -> str:
    """To two figures, as a newspaper would print it."""
    rounded = float(f"{number:.2g}")
    for size, word in (1e9, "billion"), (1e6, "million"):
        if rounded >= size:
            return f"{rounded / size:g} {word}"
    return f"{max(rounded, 1):,.0f}"
