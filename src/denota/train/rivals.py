"""Examples in which a well-known place is meant, though the text's other places speak for a lesser namesake."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from denota.documents import Document, Span
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, Level
from denota.kb.space import Space
from denota.names.variants import variants
from denota.support.arrays import Array
from denota.text.languages import language
from denota.text.normalize import name_key
from denota.train.examples import Example
from denota.train.generated import generate

_WELL_KNOWN = 400_000
# Of a namesake's people, and of those of a town that has only a part of the name.
_DWARFS, _OUTWEIGHS = 300, 3


def among_rivals(gazetteer: Space, lang: str, count: int, seed: str = "") -> Iterator[Example]:
    """Made-up sentences on a large place, followed by the largest towns around its small rival."""
    facts = gazetteer.facts(np.arange(len(gazetteer)))
    people, regions = np.nan_to_num(facts["population"]), _regions(gazetteer, facts)
    is_town = (facts["level"] == Level.TOWN) | (facts["level"] == Level.CAPITAL)
    for example in generate(gazetteer, lang, count, part="linker", seed=seed):
        if example.style not in ("plain place", "headline", "compound name"):
            continue
        chance = example.chance("rivals")
        for name, answer in zip(example.names, example.answers, strict=True):
            if answer.entity is None or people[answer.entity] < _WELL_KNOWN:
                continue
            rivals = [row for row in _rivals(gazetteer, name, lang, people, answer.entity) if is_town[row]]
            if rivals and (region := regions[chance.choice(rivals)]) >= 0:
                around = (is_town & (regions == region)).nonzero()[0]
                largest = around[(-people[around]).argsort()[:3]].tolist()
                yield _followed_by(
                    example, [gazetteer.card(row)["name"] for row in largest[: chance.randint(1, 3)]]
                )


def _regions(kb: KnowledgeBase, facts: Array) -> Array:
    """The row of each place's first-level region, or -1."""
    holders = kb.ancestors(np.arange(len(facts)))
    return np.asarray(np.where(facts["level"][holders] == Level.REGION, holders, -1).max(axis=1))


def _rivals(kb: KnowledgeBase, name: str, lang: str, people: Array, meant: int) -> Iterator[int]:
    shorter = variants(name, None, language(lang)).shorter
    for key, ratio in (name_key(name), _DWARFS), *((key, _OUTWEIGHS) for key in shorter):
        postings = kb.named(key)
        rows = postings[postings[:, KINDS] & FULL_NAME > 0, ENTITY]
        yield from rows[np.maximum(people[rows], 1000) * ratio < people[meant]].tolist()


def _followed_by(example: Example, towns: list[str]) -> Example:
    """The towns have no spans, so they are only context."""
    spans = [Span(span.start, span.end) for span in example.document.spans or ()]
    text = example.document.text + "\n\n" + "".join(f"{town}.\n" for town in towns)
    return replace(
        example, document=Document(text, lang=example.document.lang, spans=spans), style="among rivals"
    )
