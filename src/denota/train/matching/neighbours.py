"""Make up someone else, who is named nearly as a given thing is."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib import import_module

from denota.match.names import words_of
from denota.match.vocabulary import other_forms
from denota.text.normalize import fold
from denota.train.matching.things import Thing

_LOCALES = ("en_US", "en_IE", "pt_BR", "pt_PT", "es_ES", "es_MX", "es_CO", "es_AR", "it_IT", "fr_FR", "de_DE")


@cache
def given_names() -> tuple[set[str], set[str]]:
    """Men's and women's, folded, by how most of Faker's locales have them: Maria is a man's second name in a few."""
    votes: Counter[str] = Counter()
    for locale in _LOCALES:
        provider = import_module(f"faker.providers.person.{locale}").Provider
        votes.update({fold(name) for name in provider.first_names_male if name.isalpha()})
        votes.subtract({fold(name) for name in provider.first_names_female if name.isalpha()})
    return {name for name in votes if votes[name] > 0}, {name for name in votes if votes[name] < 0}


@cache
def _counterparts() -> dict[str, list[str]]:
    """Maria for Mario, and Daniel for Daniela."""
    men, women = given_names()
    by_stem = defaultdict(list)
    for name in sorted(men | women):
        by_stem[name.rstrip("aeos")].append(name)
    return {
        name: others
        for names in by_stem.values()
        for name in names
        if (others := [other.title() for other in names if (other in men) != (name in men)])
    }


def neighbour(thing: Thing, others: Sequence[Thing], chance: random.Random) -> Thing | None:
    """A relative or a namesake, or a body that differs in one word. The new words come from `others`."""
    words, other = thing.name.split(), chance.choice(others).name.split()
    if len(words) < 2 or len(other) < 2:
        return None
    if thing.type != "PER":
        at = chance.choice([at for at, word in enumerate(words) if word[0].isupper()] or [0])
        alike = [
            word
            for each in chance.choices(others, k=30)
            for word in each.name.split()
            if word[0] == words[at][0]
        ]
        words[at] = chance.choice([*alike[:2], other[-1] if at else other[0]])
    elif (twins := _counterparts().get(fold(words[0]))) and chance.random() < 0.6:
        words[0] = chance.choice(twins)
    elif len(words) > 2 and words[1].istitle() and chance.random() < 0.5:
        words[1] = f"{other[0][0]}." if words[1].endswith(".") else other[0]
    else:
        at = chance.choice([0, -1])
        words[at] = other[at]
    before, after = (set(words_of(name).core) for name in (thing.name, " ".join(words)))
    is_same = (
        not before - after
        or not after - before
        or any(other_forms().get(word, set()) & after for word in before - after)
    )
    return None if is_same else Thing(" ".join(words), thing.type)
