"""Excerpts of a wiki whose links are NILs to the linker. Their targets say which are one entity."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from denota.documents import Document, Span
from denota.kb.layer import Layer
from denota.kb.protocol import KnowledgeBase
from denota.kb.space import Space
from denota.pipeline.mentions import Detail
from denota.pipeline.model import shipped_model
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.tables import Unknown
from denota.text.normalize import name_key
from denota.train.excerpts import Link, excerpt
from denota.train.views import HeldOut, OwnLinks

# In characters, with their shares: headlines, posts, stories and articles.
_LENGTHS = {(15, 70): 0.3, (60, 250): 0.35, (400, 1500): 0.25, (1500, 3500): 0.1}
_AGAINST_WIKI = 0.35
_BRIEF = 400


class Named(NamedTuple):
    entity: str
    full: Unknown  # as the link has it
    short: Unknown | None


class Excerpt(NamedTuple):
    article: int
    against_wiki: bool  # and not the gazetteer
    is_brief: bool
    names: list[Named]


def linked_excerpts(wiki: Space, gazetteer: KnowledgeBase, count: int, seed: int = 0) -> Iterator[Excerpt]:
    """Each is linked twice: as it is, and with its names cut short."""
    (layer,) = wiki.layering.layers
    assert isinstance(layer, Layer)
    chance, articles = random.Random(seed), [each for each in layer.sample() if each["links"]]
    weights = [len(each["links"]) ** 0.5 for each in articles]
    drawn = np.bincount(chance.choices(range(len(articles)), weights, k=count))
    for article, times in zip(articles, drawn, strict=False):
        against_wiki = chance.random() < _AGAINST_WIKI
        kb = _without_its_people(wiki, layer, article) if against_wiki else gazetteer
        pipeline = Pipeline(kb, shipped_model("default"))
        for lengths in chance.choices(list(_LENGTHS), list(_LENGTHS.values()), k=times):
            text, links = excerpt(article, chance.randint(*lengths), chance, lengths[0] > _BRIEF / 10)
            links = [link for link in links if text[link[0]].isupper()]
            anchors, targets = (
                [text[start:end] for start, end, _ in links],
                [layer.id(each[2]) for each in links],
            )
            fulls = _unknowns(pipeline, text, layer.stems, links, anchors)
            cut = [_shortened(*each) for each in zip(anchors, targets, fulls, strict=True)]
            shorts = _unknowns(pipeline, text, layer.stems, links, cut) if cut != anchors else fulls
            names = [
                Named(target, full, short if short and short.name != full.name else None)
                for target, full, short in zip(targets, fulls, shorts, strict=True)
                if full and not _is_misread(full, target)
            ]
            if names:
                yield Excerpt(article["entity"], against_wiki, len(text) < _BRIEF, names)


def _without_its_people(wiki: Space, layer: Layer, article: dict[str, Any]) -> KnowledgeBase:
    """Targets with no article stay, as the outside entities that they are."""
    targets = np.array([target for _, _, target in article["links"]], np.int64)
    hidden = targets[~layer.facts(targets)["outside"]].tolist()
    return Space(wiki.layering.replacing(layer, HeldOut(layer, OwnLinks.of_sampled(layer, article), hidden)))


def _unknowns(
    pipeline: Pipeline, text: str, lang: str, links: Sequence[Link], anchors: Sequence[str]
) -> list[Unknown | None]:
    written, spans, position = "", [], 0
    for (start, end, _), anchor in zip(links, anchors, strict=True):
        written += text[position:start] + anchor
        spans.append(Span(len(written) - len(anchor), len(written)))
        position = end
    checked = pipeline.check(Document(written + text[position:], spans=spans), lang)
    ((document, unknowns),) = pipeline.link([checked], Detail())
    following = iter(unknowns)
    return [None if mention.entity else next(following) for mention in document.mentions]


def _is_misread(unknown: Unknown, target: str) -> bool:
    """The linker took it for short for another name in its text, which clustering can neither see nor mend."""
    return name_key(unknown.name) not in unknown.written + name_key(target)


def _shortened(anchor: str, target: str, unknown: Unknown | None) -> str:
    """An entity is always cut in the same way."""
    words = [word for word in anchor.split() if word[0].isupper()]
    if not unknown or len(words) < 2 or unknown.type not in ("PER", "ORG"):
        return anchor
    first, last, initials = words[0], words[-1], "".join(word[0] for word in words)
    if unknown.type == "ORG":
        ways = {initials: 6.0 if len(words) > 2 else 1.0, first: 1.5, last: 1.0, " ".join(words[-2:]): 0.5}
    else:
        ways = {last: 6.0, first: 1.2, f"{first[0]}. {last}": 0.4}
        if len(words) > 2:
            ways |= {" ".join(words[-2:]): 3.0, f"{first} {last}": 3.0, words[-2]: 1.5}
    return random.Random(target).choices(list(ways), list(ways.values()))[0]
