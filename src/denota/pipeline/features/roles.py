"""What the text says that a person is, as in "Ana Reis, 34, a plumber", and whether the candidate is that."""

from typing import NamedTuple

import numpy as np

from denota.kb.schema import PERSON
from denota.models.scorers import Table
from denota.pipeline.features.group import Feature, FeatureGroup, Ground, flag, rising, unless, yes_or_no
from denota.pipeline.tables import EDGE, Batch, Candidates, Tokens, Trait, has
from denota.support.arrays import Array, queue_places
from denota.support.bags import Bags

_TOKENS_BEFORE, _TOKENS_AFTER = 4, 9
_COULD_BE_PERSON = 0.1
_FIRST_SPANS = 2  # A writer says who someone is when they are first named.
FEATURES = {
    Ground.AGE: {"age_said": Feature("the age that the text gives")},
    Ground.ROLE: {
        "trade_said": flag("the text gives an everyday trade or relation"),
        "role_fits": rising("its article has the trade or the calling that the text gives", yes_or_no),
    },
}


class Roles(NamedTuple):
    """For each query."""

    word: Array  # for a trade or a calling, or `EDGE`
    age: Array


def roles_of(batch: Batch) -> Roles:
    tokens, spans = batch.tokens, batch.spans
    could_be_person = batch.type_probabilities[spans.query, PERSON] > _COULD_BE_PERSON
    rows = (could_be_person & (queue_places(spans.query) < _FIRST_SPANS)).nonzero()[0][::-1]
    before, distance_before = _nearest_role(tokens, spans.first[rows], -1, _TOKENS_BEFORE)
    after, distance_after = _nearest_role(tokens, spans.last[rows], 1, _TOKENS_AFTER)
    word, age = np.where(distance_before <= distance_after, before, after), _ages(tokens, spans.last[rows])
    roles, told = (
        Roles(np.full(len(batch.queries), EDGE), np.full(len(batch.queries), np.nan)),
        (word != EDGE) | (age > 0),
    )
    roles.word[spans.query[rows[told]]], roles.age[spans.query[rows[told]]] = word[told], age[told]
    return roles


def _nearest_role(tokens: Tokens, rows: Array, direction: int, reach: int) -> tuple[Array, Array]:
    """On one side, with no other name and no clause's end in between, and its distance."""
    words = np.array([tokens.beside(rows, direction * step) for step in range(1, reach + 1)])
    traits = tokens.words.traits[words]
    stops = has(traits, Trait.CAPITALISED | Trait.CLAUSE_END)
    is_role = has(traits, Trait.TRADE | Trait.CALLING) & (stops.cumsum(axis=0) == stops)
    nearest, has_one = is_role.argmax(axis=0), is_role.any(axis=0)
    return np.where(has_one, words[nearest, np.arange(len(rows))], EDGE), np.where(has_one, nearest, np.inf)


def _ages(tokens: Tokens, last: Array) -> Array:
    """As in `Ana Reis, 34,` and `Ana Reis (aged 34)`."""
    step = 2 + tokens.is_beside(last, 2, Trait.LOWER_CASE)
    number = np.where(step == 2, tokens.beside(last, 2), tokens.beside(last, 3))
    is_age = has(tokens.words.traits[number], Trait.NUMBER) & (tokens.words.length[number] == 2)
    is_age &= tokens.is_beside(last, 1, Trait.COMMA | Trait.OPENING)
    is_age[is_age] = ~tokens.is_beside((last + step)[is_age], 1, Trait.CAPITALISED)
    ages = np.full(len(last), np.nan)
    ages[is_age] = [int(each) if each.isdecimal() else np.nan for each in tokens.words.text[number[is_age]]]
    return ages


def compute(batch: Batch, candidates: Candidates) -> Table:
    word, age = (each[candidates.query] for each in batch.once(roles_of))
    fits = np.full(len(candidates), np.nan)
    if len(rows := (word != EDGE).nonzero()[0]):
        said, place = np.unique(word[rows], return_inverse=True)
        terms = Bags.of(list(map(batch.terms.of, batch.tokens.words.text[said])))
        for bag in "lead", "body":
            bags = batch.kb.bags(bag, candidates.entity[rows])
            fits[rows] = np.fmax(fits[rows], unless(bags.sizes() == 0, bags.dot_each(terms, place) > 0))
    return {
        "age_said": age,
        "trade_said": has(batch.tokens.words.traits[word], Trait.TRADE),
        "role_fits": fits,
    }


GROUP = FeatureGroup("roles", "text", FEATURES, compute)
