"""What a linker learns from on any KB: its own links, and sentences made up for whole classes of names."""

import random
from collections.abc import Iterable, Iterator

from denota.kb.space import Space
from denota.train.examples import Covers, Example
from denota.train.generated import generate

# Of the made-up sentences, these shares have their spans given, without their types and with them.
_GIVEN, _TYPED = 0.2, 0.06
_MADE_UP_WEIGHT = 0.9


def made_up(kb: Space, lang: str, count: int, seed: int = 0) -> Iterator[Example]:
    chance = random.Random(seed)
    for each in generate(kb, lang, count, part="linker", seed=seed):
        example, roll = each.weighted(_MADE_UP_WEIGHT), chance.random()
        yield (
            example
            if roll < _TYPED
            else example.untyped()
            if roll < _TYPED + _GIVEN
            else example.raw(Covers.ALL_NAMES)
        )


def partly_raw(examples: Iterable[Example], share: float) -> Iterator[Example]:
    chance = random.Random(0)
    return (each.raw(Covers.SOME_NAMES) if chance.random() < share else each for each in examples)
