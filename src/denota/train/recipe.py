"""What a linker learns from on any KB: its own links, and sentences made up for whole classes of names."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

from denota.kb.layer import Layer
from denota.kb.space import Space
from denota.train.examples import Covers, Example
from denota.train.generated import PAGED_KINDS, generate

# Of the made-up sentences, these shares have their spans given, without their types and with them.
_GIVEN, _TYPED = 0.2, 0.06
_MADE_UP_WEIGHT = 0.9


def made_up(kb: Space, lang: str, count: int, seed: int = 0) -> Iterator[Example]:
    return _given_or_raw(generate(kb, lang, count, part="linker", seed=seed), random.Random(seed))


def private_namesakes(kb: Space, lang: str, count: int) -> Iterator[Example]:
    """People who only share a name with a page that has no text. Other sentences teach the names around them."""
    if any(isinstance(layer, Layer) and layer.counts.get("textless") for layer in kb.layering.layers):
        examples = generate(kb, lang, count, part="linker", of=PAGED_KINDS)
        yield from _given_or_raw(map(_with_nils_alone, examples), random.Random(0))


def _with_nils_alone(example: Example) -> Example:
    return replace(
        example,
        answers=[each if each.entity is None else replace(each, weight=0) for each in example.answers],
    )


def _given_or_raw(examples: Iterable[Example], chance: random.Random) -> Iterator[Example]:
    for each in examples:
        example, roll = each.weighted(_MADE_UP_WEIGHT), chance.random()
        if roll < _TYPED:
            yield example
        else:
            yield example.untyped() if roll < _TYPED + _GIVEN else example.raw(Covers.ALL_NAMES)


def partly_raw(examples: Iterable[Example], share: float) -> Iterator[Example]:
    chance = random.Random(0)
    return (each.raw(Covers.SOME_NAMES) if chance.random() < share else each for each in examples)
