"""Labelled examples for a linker, made from a KB's own links or from a user's documents."""

import math
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from denota.documents import Document, Span
from denota.kb.implied import base_name
from denota.kb.schema import type_name
from denota.kb.store import KnowledgeBase
from denota.labelled.gold import GoldDocument
from denota.link.settings import Settings
from denota.support.arrays import Array
from denota.text.language import language
from denota.text.terms import text_hash
from denota.train.rewrite import rewrite
from denota.train.views import HeldOut, Listed, OwnLinks

Link = tuple[int, int, int]

_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}\.) |\n")
_WORD_END = re.compile(r"\s")
_WITHHELD = 0.05
# Most links of a partial dump have no article, and most names in the news have one.
_OUTSIDE_IN_NEWS = 0.33
# News strays from the topics that a KB's links cover, so its entities often have an article and no links.
_UNLINKED = 0.35
_FAME_OF_UNKNOWN = 0.3


@dataclass(frozen=True)
class Answer:
    entity: int | None  # may be an outside entity; None when the KB does not have it at all
    position: tuple[float, float] | None = None  # given for places, which are right when they are near
    weight: float = 1.0


@dataclass(frozen=True)
class Example:
    document: Document
    answers: list[Answer]
    kb: KnowledgeBase
    origin: str  # examples of one origin are trained on, or held out, together
    style: str


@dataclass(frozen=True)
class Style:
    name: str
    share: float
    characters: tuple[int, int]
    rewritten: float = 0.0
    listed: str = ""  # "some" or "all" entities come from a list
    whole_sentences: bool = True


STYLES = (
    Style("article", 0.26, (800, 4000)),
    Style("story", 0.09, (400, 2000), rewritten=0.5),
    Style("post", 0.34, (30, 200), rewritten=1.0),
    Style("headline", 0.16, (15, 70), rewritten=1.0, whole_sentences=False),
    Style("additions", 0.09, (30, 600), rewritten=0.5, listed="some"),
    Style("list", 0.06, (30, 1500), rewritten=0.4, listed="all"),
)


def styles_for(settings: Settings) -> tuple[Style, ...]:
    """The published systems learned from links as Wikipedia has them."""
    return STYLES if settings.name == "default" else STYLES[:1]


def from_links(kb: KnowledgeBase, count: int, styles: tuple[Style, ...] = STYLES) -> Iterator[Example]:
    articles = [article for article in kb.sample() if article["links"]]
    # By the square root of their length, so that a few long articles do not fill the set.
    weights = [math.sqrt(len(article["links"])) for article in articles]
    if not articles:
        return
    chance = random.Random(0)
    drawn = np.bincount(chance.choices(range(len(articles)), weights, k=count))
    for article, times in zip(articles, drawn, strict=False):
        anchors = [(article["text"][start:end], entity) for start, end, entity in article["links"]]
        own = OwnLinks(kb, article["entity"], [*anchors, *article["asides"]])
        for style in chance.choices(styles, [style.share for style in styles], k=times):
            yield _example(kb, article, own, style, chance)


def _example(
    kb: KnowledgeBase, article: dict[str, Any], own: OwnLinks, style: Style, chance: random.Random
) -> Example:
    text, links = excerpt(article, chance.randint(*style.characters), chance, style.whole_sentences)
    withheld = [entity for _, _, entity in links if style.rewritten and chance.random() < _WITHHELD]
    targets = np.array([entity for _, _, entity in links], np.int64)
    articles = targets[~kb.facts(targets)["outside"]].tolist()
    unlinked = [entity for entity in articles if chance.random() < _UNLINKED * bool(style.rewritten)]
    view = HeldOut(kb, own, withheld, unlinked)
    if style.listed:
        view = _listed(view, [entity for _, _, entity in links], style, chance)
    pieces: list[str] = []
    spans, answers = [], []
    position = length = 0
    for start, end, target in links:
        anchor, facts = text[start:end], view.facts(np.array([target]))[0]
        if target in unlinked and chance.random() < 0.8:
            name = base_name(kb.id(target), type_name(facts["type"]))
            anchor = name.lower() + "s" * (chance.random() < 0.25) if anchor.islower() else name
        if chance.random() < style.rewritten:
            fame = min(math.log1p(int(facts["links"]) + int(facts["mentions"])) / 5, 1) ** 2
            # Whoever the KB lacks is often famous to the text's own readers.
            fame = fame if view.has(target) else max(fame, _FAME_OF_UNKNOWN)
            anchor = rewrite(anchor, kb.entity(target), fame, language(kb.lang or "en"), chance)
        pieces += (text[position:start], anchor)
        length += start - position + len(anchor)
        position = end
        if any(map(str.isalpha, anchor)):
            spans.append(Span(length - len(anchor), length))
            weight = _OUTSIDE_IN_NEWS if style.rewritten and facts["outside"] else 1.0
            answers.append(Answer(target if view.has(target) else None, weight=weight))
    document = Document("".join(pieces) + text[position:], lang=kb.lang or "en", spans=spans)
    return Example(document, answers, view, kb.id(article["entity"]), style.name)


def excerpt(
    article: dict[str, Any], characters: int, chance: random.Random, whole_sentences: bool = True
) -> tuple[str, list[Link]]:
    """The text around one of the links, with the links in it."""
    text = article["text"]
    start, end, _ = chance.choice(article["links"])
    reach = max(start - chance.randint(0, characters), 0)
    boundary, earliest = _SENTENCE_END if whole_sentences else _WORD_END, max(reach - 400, 0)
    first = max((found.end() for found in boundary.finditer(text, earliest, reach)), default=earliest)
    following = boundary.search(text, max(end, reach + characters))
    last = min(following.start() if following else len(text), end + characters + 400)
    inside = [(s - first, e - first, entity) for s, e, entity in article["links"] if first <= s and e <= last]
    return text[first:last], inside


def _listed(view: HeldOut, targets: list[int], style: Style, chance: random.Random) -> Listed:
    """People add the entities that their texts are about, so a link's target is listed more often than others."""
    alone = style.listed == "all"
    share = chance.choice([2, 30, 100]) if alone else 12
    of_targets = 0.7 if alone else 0.5
    wanted = np.array([target for target in targets if chance.random() < of_targets], np.int64)
    salt = chance.randrange(1 << 20)

    def chosen(entities: Array) -> Array:
        mask: Array = ((entities + salt) * 2654435761 >> 8) % 100 < share
        mask |= (entities[:, None] == wanted).any(axis=1)
        return mask

    return Listed(view, chosen, alone=alone)


def from_gold(kb: KnowledgeBase, documents: Iterable[GoldDocument]) -> Iterator[Example]:
    for gold in documents:
        answers = []
        for label in gold.labels:
            entity = kb.find(label.entity or label.cluster or "")
            if entity is not None and label.entity is None and not kb.entity(entity).outside:
                entity = None  # a cluster's name that happens to be an entity's id
            answers.append(Answer(entity, label.position, weight=float(label.linked)))
        yield Example(gold.document, answers, kb, gold.origin, "labelled")


def fold_of(origin: str, folds: int, salt: str = "") -> int:
    return (text_hash(salt + origin) * 2654435761 >> 16) % folds
