"""What the text says that a person is, as in "Ana Reis, 34, a plumber", and whether the candidate is that."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from denota.kb.schema import PERSON
from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.shapes import Candidates, Name, Passage, Stretch
from denota.support.bags import Bags
from denota.text.languages import Language

_REACH = 60
_WORDS_BEFORE, _WORDS_AFTER = 4, 6
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_AGE = re.compile(r"\s?[,(]\s?(?:[a-z]+ )?(\d\d)(?: [a-zñ]+){0,3}\s?[,).]")
_CLAUSE_END = re.compile(r"[.;:!?\n]")
_COULD_BE_PERSON = 0.1
FEATURES = {
    "age_said": "the age that the text gives",
    "trade_said": "the text gives an everyday trade or relation",
    "calling_said": "the text gives a calling that people are known for",
    "role_offset": "words from the name to that trade or calling",
    "role_fits": "its article has the trade or the calling that the text gives",
}


class Role(NamedTuple):
    age: float = np.nan
    offset: float = np.nan  # of the word from the name, in words
    word: str = ""


@cache
def _callings(lang: Language) -> frozenset[str]:
    return frozenset(lang.wiki.kinds.nouns.get("PER", "").split())


def role_of(stretch: Stretch, name: Name) -> Role:
    """The nearest word for a trade or a calling, with no other name and no sentence's end in between."""
    text, lang, (start, end) = stretch.text, stretch.reading.lang, stretch.edges(name)
    age = _AGE.match(text, end, end + _REACH)
    before = _WORD.findall(_CLAUSE_END.split(text[max(start - _REACH, 0) : start])[-1])
    after = _WORD.findall(_CLAUSE_END.split(text[end : end + _REACH])[0])
    found: list[tuple[float, str]] = []
    for side, words in (-1, before[: -_WORDS_BEFORE - 1 : -1]), (1, after[:_WORDS_AFTER]):
        for distance, word in enumerate(words, 1):
            if word.lower() in lang.trades or word.lower() in _callings(lang):
                found.append((side * distance, word.lower()))
            if not word.islower():
                break
    offset, word = min(found, key=lambda each: abs(each[0]), default=(np.nan, ""))
    return Role(float(age[1]) if age else np.nan, offset, word)


def compute(passage: Passage, candidates: Candidates) -> Table:
    roles = [Role()] * candidates.queries
    for number in np.intersect1d(
        (passage.odds[:, PERSON] > _COULD_BE_PERSON).nonzero()[0], candidates.query
    ).tolist():
        # A writer says who someone is when they are first named.
        stretch = passage.stretches[passage.stretch_of[number]]
        found = (role_of(stretch, name) for name in passage.queries[number].names[:2])
        roles[number] = next((role for role in found if role.word or role.age > 0), Role())
    ages, offsets, words = zip(*roles, strict=True)
    is_trade, is_calling = (
        np.array([word in known for word in words])[candidates.query]
        for known in (passage.lang.trades, _callings(passage.lang))
    )
    fits = np.full(len(candidates), np.nan)
    if len(rows := (is_trade | is_calling).nonzero()[0]):
        said, word = np.unique(np.array(words)[candidates.query[rows]], return_inverse=True)
        terms = Bags.of(list(map(passage.terms.of, said.tolist())))
        for bag in "lead", "body":
            bags = passage.kb.bags(bag, candidates.entity[rows])
            fits[rows] = np.fmax(fits[rows], unless(bags.sizes() == 0, bags.dot_each(terms, word) > 0))
    return {
        "age_said": np.array(ages)[candidates.query],
        "role_offset": np.array(offsets)[candidates.query],
        "trade_said": is_trade,
        "calling_said": is_calling,
        "role_fits": fits,
    }


GROUP = FeatureGroup("roles", "text", FEATURES, compute)
