"""What a linker learns from on any KB: its own links, and sentences made up for whole classes of names."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from denota.kb.layer import Layer
from denota.kb.space import Space
from denota.train.examples import Covers, Example
from denota.train.generated import LISTED_KINDS, OVERSHADOWED_KINDS, PAGED_KINDS, generate
from denota.train.listing.examples import with_look_alikes, with_names_listed

# Of the made-up sentences, these shares have their spans given, without their types and with them.
_GIVEN, _TYPED = 0.2, 0.06
_MADE_UP_WEIGHT = 0.9
_LOOK_ALIKES = 0.6


def made_up(kb: Space, lang: str, count: int, seed: str = "") -> Iterator[Example]:
    return _given_or_raw(generate(kb, lang, count, part="linker", seed=seed))


def overshadowed(kb: Space, lang: str, count: int, seed: str = "") -> Iterator[Example]:
    return _given_or_raw(generate(kb, lang, count, part="linker", seed=seed, of=OVERSHADOWED_KINDS))


def made_up_under_lists(kb: Space, lang: str, count: int, seed: str = "") -> Iterator[Example]:
    """Some lists have the sentences' private people and firms, and some have names that are nearly theirs."""
    for example in generate(kb, lang, count, part="linker", seed=seed, of=LISTED_KINDS):
        is_alike = example.chance("list").random() < _LOOK_ALIKES
        yield from _given_or_raw(with_look_alikes([example]) if is_alike else with_names_listed([example], 1))


def private_namesakes(kb: Space, lang: str, count: int, seed: str = "") -> Iterator[Example]:
    """People who only share a name with a page that has no text. Other sentences teach the names around them."""
    if any(isinstance(layer, Layer) and layer.counts.get("textless") for layer in kb.layering.layers):
        examples = generate(kb, lang, count, part="linker", seed=seed, of=PAGED_KINDS)
        yield from _given_or_raw(map(_with_nils_alone, examples))


def _with_nils_alone(example: Example) -> Example:
    return replace(
        example,
        answers=[each if each.entity is None else replace(each, weight=0) for each in example.answers],
    )


def _given_or_raw(examples: Iterable[Example]) -> Iterator[Example]:
    for each in examples:
        example, roll = each.weighted(_MADE_UP_WEIGHT), each.chance("given").random()
        if roll < _TYPED:
            yield example
        else:
            yield example.untyped() if roll < _TYPED + _GIVEN else example.raw(Covers.ALL_NAMES)
