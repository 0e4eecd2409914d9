"""Learn the vocabulary of names from named things."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from math import log

import numpy as np

from denota.names.alignment import align
from denota.names.parse import parse
from denota.names.vocabulary import STEPS, Kin, NameWord, Vocabulary, swap_key
from denota.text.hashed import by_hash
from denota.text.normalize import fold
from denota.train.matching.people import given_names
from denota.train.matching.things import Thing

_LEAST_USES = 3
# Of things, so that no pair of names teaches the model its own answer.
_LEAST_SWAPS, _LEAST_ALIASED = 4, 6
_LEAST_SWAP_SHARE = 0.12


def learn_vocabulary(things: Sequence[Thing], areas: Iterable[str] = ()) -> Vocabulary:
    """`areas` are the names of countries and regions."""
    # Each is parsed as a body, since parsing a person needs the vocabulary itself.
    uses, typed, personal, given = (Counter[str]() for _ in range(4))
    for thing in things:
        core = parse(thing.name, "ORG").words
        uses.update(core)
        typed.update(core if thing.type else ())
        if thing.type == "PER":
            personal.update(core)
            given.update(core[:1] if core[1:] else ())
    spare, swaps = variation(things)
    men, women = given_names()
    places = {
        word
        for word in map(fold, areas)
        if word.isalpha() and len(word) > 1 and personal[word] <= typed[word] / 2
    }
    commonest = log(max(uses.values()))
    words = {
        word: NameWord(
            1 - log(max(uses[word], 1)) / commonest,
            given[word] / (typed[word] + 1),
            (personal[word] + 0.5) / (typed[word] + 1),
            spare.get(word, 0),
            word in men,
            word in women,
            word in places,
        )
        for word in sorted(
            {*spare, *men, *women, *places, *(word for word, count in uses.items() if count >= _LEAST_USES)}
        )
    }
    return _vocabulary(words, swaps)


def _vocabulary(words: dict[str, NameWord], swaps: list[str]) -> Vocabulary:
    steps = (
        (np.array(list(words.values())).reshape(-1, len(NameWord._fields)) * STEPS).round().astype(np.uint8)
    )
    hashes, rows = by_hash(list(words), steps)
    return Vocabulary(
        {"word_hashes": hashes, "words": rows, "swap_hashes": by_hash(swaps, np.zeros(len(swaps)))[0]}
    )


def variation(things: Sequence[Thing]) -> tuple[dict[str, float], list[str]]:
    """How often each word is left out of another name of the same thing, and which words stand for each other."""
    unlearned = _vocabulary({}, [])
    seen, dropped, changed, swapped = (Counter[str]() for _ in range(4))
    for thing in (thing for thing in things if thing.aliases):
        name, words, left_out, pairs = (
            parse(thing.name, "ORG").core,
            set[str](),
            set[str](),
            set[tuple[str, str]](),
        )
        for alias in (parse(alias, "ORG").core for alias in thing.aliases):
            found = align(name, alias, unlearned)
            if len(name) > 1 and len(alias) > 1 and not found.equal and not found.akin:
                continue
            own, other = (
                [each[at].word for at in left]
                for each, left in zip((name, alias), found.unpaired, strict=True)
            )
            words.update(part.word for part in name + alias)
            left_out.update(() if own and other else own + other)
            pairs.update(product(own, other) if len(own) + len(other) <= 4 else ())
            pairs.update(
                (name[each.one].word, alias[each.other].word)
                for each in found.akin
                if each.kin != Kin.INITIAL
            )
        seen.update(words)
        dropped.update(left_out)
        changed.update({word for pair in pairs for word in pair})
        swapped.update({swap_key(*pair) for pair in pairs})
    return (
        {word: dropped[word] / (count + 3) for word, count in seen.items() if count >= _LEAST_ALIASED},
        [
            pair
            for pair, count in swapped.items()
            if count >= _LEAST_SWAPS
            and count >= _LEAST_SWAP_SHARE * min(changed[word] for word in pair.split())
        ],
    )
