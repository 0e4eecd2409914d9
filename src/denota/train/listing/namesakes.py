"""An entry has a well-known person's name or surname, and is described as someone else. The text says which is meant."""

import random
import re
from collections.abc import Iterable, Iterator

import numpy as np

from denota.kb.implied import base_name
from denota.kb.schema import type_code
from denota.kb.space import Space
from denota.support.arrays import Array
from denota.train.examples import Example
from denota.train.listing.entries import EntryWriter
from denota.train.listing.examples import Listing, is_telling, with_other_names

_ARTICLES_DRAWN = 2000
_BY_SURNAME = 0.3
_NEAR_CHARACTERS = 80
_FITTING_WORDS = 3  # One or two, such as an office, would fit many a stranger too.


def with_namesakes_listed(examples: Iterable[Example]) -> Iterator[Example]:
    """For excerpts of a wiki that link to a person.

    In half of them the entry gets that person's name, and is not meant. In the others, that person and the entry both
    get a well-known name, and the entry is meant. Where the text has only a surname, the description must fit for that.
    """
    for example in examples:
        kb, chance = example.kb, example.chance("namesakes listed")
        assert isinstance(kb, Space)
        linked = [each.entity for each in example.answers if each.entity is not None and each.weight]
        targets = np.array(linked, np.int64)
        if not len(people := targets[_is_biography(kb.facts(targets))]):
            continue
        person, (famous, other) = chance.choice(people.tolist()), _well_known_people(kb, 2, chance)
        is_entry_meant = chance.random() < 0.5
        if len({person, famous, other}) < 3 or not (is_entry_meant or is_telling(example)):
            continue
        writer, own = EntryWriter(str(example.document.lang), chance), Listing()
        spans = [at for at, answer in enumerate(example.answers) if answer.entity == person]
        listed = written = base_name(kb.card(famous if is_entry_meant else person)["name"], "PER")
        after_dates = kb.card(other).get("description", "").rpartition(") ")[2]
        words = after_dates.split()[: chance.choice([5, 10, 20])]
        if chance.random() < _BY_SURNAME:
            written = written.split()[-1]
            listed = writer.longer(written, "PER")
            if is_entry_meant:
                if len(fitting := _words_near(example, spans[0])) < _FITTING_WORDS:
                    continue
                words = words[:5] + chance.sample(fitting, _FITTING_WORDS)
        entry = writer.called(listed, "PER") | {"description": " ".join(words)}
        own.add(entry, meant_by=spans if is_entry_meant else ())
        yield own.over(with_other_names(example, dict.fromkeys(spans, written)), writer, "namesakes")


def _words_near(example: Example, at: int) -> list[str]:
    """The longer words around a span, other than names."""
    span = (example.document.spans or ())[at]
    nearby = example.document.text[max(span.start - _NEAR_CHARACTERS, 0) : span.end + _NEAR_CHARACTERS]
    return sorted(set(re.findall(r"\b[a-zß-ÿ]{6,}\b", nearby)))


def _is_biography(facts: Array) -> Array:
    return np.asarray((facts["type"] == type_code("PER")) & (facts["length"] > 0))


def _well_known_people(kb: Space, count: int, chance: random.Random) -> list[int]:
    """Drawn by their links. The wiki is the top layer, so its articles are the first entities."""
    articles = chance.choices(range(kb.layering.layers[0].counts["entities"]), k=_ARTICLES_DRAWN)
    facts = kb.facts(np.array(articles))
    return chance.choices(articles, ((facts["links"] + 1.0) * _is_biography(facts)).tolist(), k=count)
