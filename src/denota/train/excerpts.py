"""Labelled examples from a KB's own links, rewritten as people write and laid under the lists that they keep."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import Any, Literal

import numpy as np

from denota.documents import Document, Span
from denota.kb.additions import Entry
from denota.kb.implied import base_name
from denota.kb.layer import Layer
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, type_name
from denota.kb.space import Space
from denota.pipeline.settings import Settings
from denota.support.arrays import Array
from denota.text.languages import language
from denota.text.normalize import name_key
from denota.train.drawing import in_turn, seeded
from denota.train.examples import Example, GoldAnswer
from denota.train.lists import ListMaker
from denota.train.lives import with_dates
from denota.train.memory_list import MemoryList
from denota.train.rewrite import rewrite
from denota.train.side_sources import SideSources, WithSideSources, side_sources_of
from denota.train.strangers import NamesakePage, obscure_namesake
from denota.train.views import HeldOut, OwnLinks

Link = tuple[int, int, int]

_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}\.) |\n")
_WORD_END = re.compile(r"\s")
_WITHHELD = 0.05
# Nearly every link has its page in a wiki's tables, but in other texts many a name that is as obscure has none.
_WITHHELD_OBSCURE = 0.2
# Of people and of other names, the share that go to someone whom the KB lacks, and who has an obscure page's name.
_STRANGE_PEOPLE, _STRANGE_OTHERS = 0.15, 0.04
# Most links of a partial dump have no article, and most names in the news have one.
_OUTSIDE_IN_NEWS = 0.33
# News strays from the topics that a KB's links cover, so its entities often have an article and no links.
_UNLINKED = 0.35
_FAME_OF_UNKNOWN = 0.3
_DATED_LISTS = 0.35
# No spelling checker knows the names in a user's list.
_TYPOS, _TYPOS_IN_OWN = 0.015, 0.1


@dataclass(frozen=True)
class Style:
    name: str
    share: float
    characters: tuple[int, int]
    rewritten: float = 0.0
    own_list: Literal["over", "alone"] | None = None  # over the KB, or in its place
    crowded: float = 0.0  # the chance that the list has many entries like one of the names
    whole_sentences: bool = True
    # The chances that a wiki which lacks them gets an outside anchor dictionary, and disambiguation pages.
    dictionary: float = 0.2
    disambiguations: float = 0.3


STYLES = (
    Style("article", 0.26, (800, 4000)),
    Style("story", 0.09, (400, 2000), rewritten=0.5),
    Style("post", 0.34, (30, 200), rewritten=1.0),
    Style("headline", 0.16, (15, 70), rewritten=1.0, whole_sentences=False),
    Style("additions", 0.12, (30, 600), rewritten=0.5, own_list="over", crowded=0.5),
    Style("list", 0.08, (30, 1500), rewritten=0.4, own_list="alone", crowded=0.4),
)
LIST_STYLES = tuple(each for each in STYLES if each.own_list == "alone")
PLAIN_STYLES = tuple(each for each in STYLES if not each.own_list)
LAYERED_STYLES = tuple(each for each in STYLES if each.own_list != "alone")


def styles_for(settings: Settings) -> tuple[Style, ...]:
    """The published systems learned from links as Wikipedia has them."""
    if settings.name == "default":
        return STYLES
    article = replace(STYLES[0], disambiguations=0.0)
    return (article if "priors" in settings.groups else replace(article, dictionary=0.0),)


def from_links(
    space: Space, count: int, styles: tuple[Style, ...] = STYLES, seed: str = ""
) -> Iterator[Example]:
    wikis = [layer for layer in space.layering.layers if isinstance(layer, Layer)]
    articles = [(wiki, article) for wiki in wikis for article in wiki.sample() if article["links"]]
    if not articles:
        return
    # By the square root of their length, so that a few long articles do not fill the set.
    weights = list(accumulate(math.sqrt(len(article["links"])) for _, article in articles))
    real = {wiki: side_sources_of(wiki) for wiki in wikis}
    drawn: dict[int, list[tuple[Style, random.Random]]] = defaultdict(list)
    for style, number in islice(in_turn([style.share for style in styles]), count):
        chance = seeded(seed, styles[style].name, number)
        (at,) = chance.choices(range(len(articles)), cum_weights=weights)
        drawn[at].append((styles[style], chance))
    for at in sorted(drawn):  # so that an article's links are counted once
        wiki, article = articles[at]
        own = OwnLinks.of_sampled(wiki, article)
        for each, chance in drawn[at]:
            yield _Article(space, wiki, article, own, real[wiki], chance).example(each)


@dataclass(frozen=True)
class _Article:
    """One article of one of the space's layers."""

    space: Space
    wiki: Layer
    article: dict[str, Any]
    own: OwnLinks
    real: SideSources
    chance: random.Random

    def example(self, style: Style) -> Example:
        chance = self.chance
        text, links = excerpt(self.article, chance.randint(*style.characters), chance, style.whole_sentences)
        targets = np.array([entity for _, _, entity in links], np.int64)
        withheld = [entity for entity in targets.tolist() if style.rewritten and chance.random() < _WITHHELD]
        strangers = (
            self._strangers(text, links) if style.rewritten and self.wiki.counts.get("textless") else {}
        )
        obscure = targets[self._is_obscure(targets)].tolist()
        withheld += [*strangers, *(entity for entity in obscure if chance.random() < _WITHHELD_OBSCURE)]
        facts = self.wiki.facts(targets)
        articles = targets[~facts["outside"] & (facts["length"] > 0)].tolist()
        unlinked = [entity for entity in articles if chance.random() < _UNLINKED * bool(style.rewritten)]
        unlinked += [each.page for each in strangers.values()]
        view = HeldOut(self.wiki, self.own, withheld, unlinked)
        document, targets = self._rewritten(text, links, view, unlinked, strangers, style)
        if not style.own_list:
            return self._against(view, document, targets, style)

        maker = ListMaker(view, chance)
        moved = self._for_list(maker, document, [entity for entity in articles if view.has(entity)], style)
        example = self._against(
            HeldOut(self.wiki, self.own, [*withheld, *moved], unlinked), document, targets, style
        )
        entries = list(map(maker.entry, moved))
        for target, (_, name) in strangers.items():
            if target not in moved and chance.random() < 0.6:
                moved.append(target)
                entries.append(maker.entry(target) | {"name": name, "aliases": []})
        if len(targets) and chance.random() < style.crowded:
            entries = self._crowded(maker, entries, moved, example.names, targets)
        entries += maker.strangers(chance.choice([1, 5, 40]))
        chance.shuffle(entries)
        if chance.random() < _DATED_LISTS:
            dated = with_dates(document, entries, set(map(str, targets.tolist())), chance)
            example, entries = replace(example, document=dated.document), dated.entries
            moved = [target for target in moved if str(target) not in dated.unborn]
        own_list = MemoryList(entries, self.wiki.stems)
        if style.own_list == "over":
            example = example.under(own_list)
        else:
            example = replace(
                example, kb=own_list, answers=[replace(each, entity=None) for each in example.answers]
            )
        answers = [
            GoldAnswer(own_list.find(str(target))) if target in moved else answer
            for target, answer in zip(targets.tolist(), example.answers, strict=True)
        ]
        return replace(example, answers=answers)

    def _is_obscure(self, targets: Array) -> Array:
        """Whether each is a page without text that only this article links to."""
        facts = HeldOut(self.wiki, self.own).facts(targets)
        return np.asarray((facts["length"] == 0) & (facts["links"] == 0) & ~facts["outside"])

    def _strangers(self, text: str, links: list[Link]) -> dict[int, NamesakePage]:
        """Targets that stand for someone else from here on, each with that one's name."""
        names = {}
        for start, end, target in links:
            facts = self.space.facts(self.space.layering.entities_of(self.wiki, np.array([target])))[0]
            kind = type_name(facts["type"])
            is_drawn = self.chance.random() < (_STRANGE_PEOPLE if kind == "PER" else _STRANGE_OTHERS)
            if is_drawn and kind != "LOC" and not facts["level"] and text[start:end].istitle():
                names[target] = obscure_namesake(self.space, self.wiki, self.chance, of_person=kind == "PER")
        return {target: name for target, name in names.items() if name}

    def _rewritten(
        self,
        text: str,
        links: list[Link],
        view: HeldOut,
        unlinked: list[int],
        strangers: dict[int, NamesakePage],
        style: Style,
    ) -> tuple[Document, Array]:
        """The text with its anchors as a writer might have them, and the targets of its spans."""
        chance, lang = self.chance, language(self.wiki.stems)
        pieces: list[str] = []
        spans, targets = [], []
        position = length = 0
        for start, end, target in links:
            anchor, facts = text[start:end], self.wiki.facts(np.array([target]))[0]
            if target in unlinked and chance.random() < 0.8:
                name = base_name(self.wiki.id(target), type_name(facts["type"]))
                anchor = name.lower() + "s" * (chance.random() < 0.25) if anchor.islower() else name
            if target in strangers:
                anchor = strangers[target].name
            elif chance.random() < style.rewritten:
                links_to_it = 0 if target in unlinked else int(facts["links"]) - self.own.by_entity[target]
                fame = min(math.log1p(links_to_it + int(facts["mentions"])) / 5, 1) ** 2
                # Whoever the KB lacks is often famous to the text's own readers.
                fame = fame if view.has(target) else max(fame, _FAME_OF_UNKNOWN)
                anchor = rewrite(
                    anchor,
                    self.wiki.entity(target),
                    fame,
                    lang,
                    chance,
                    _TYPOS_IN_OWN if style.own_list else _TYPOS,
                )
            pieces += (text[position:start], anchor)
            length += start - position + len(anchor)
            position = end
            if any(map(str.isalpha, anchor)):
                spans.append(Span(length - len(anchor), length))
                targets.append(target)
        return Document("".join(pieces) + text[position:], lang=lang.code, spans=spans), np.array(
            targets, np.int64
        )

    def _against(self, view: HeldOut, document: Document, targets: Array, style: Style) -> Example:
        """With the view in its layer's place. A target that it lacks may still have a twin in another."""
        kb = Space(
            self.space.layering.replacing(self.wiki, self._with_side_sources(view, style))
        ).for_language(view.stems)
        entities = self.space.layering.entities_of(self.wiki, targets)
        outside = kb.facts(entities)["outside"]
        is_red_link = outside & self.wiki.facts(targets)["outside"]
        weights = np.where(is_red_link & bool(style.rewritten), _OUTSIDE_IN_NEWS, 1.0)
        has_no_page = is_red_link | (outside & self._is_obscure(targets))
        for at, title in enumerate(self.wiki.titles(targets)):
            # Nothing says whether a page that the wiki lacks is the gazetteer's place of that name.
            if has_no_page[at] and has_place_called(kb, title):
                weights[at] = 0
        answers = [
            GoldAnswer(entity if view.has(target) or not is_outside else None, weight=weight)
            for target, entity, is_outside, weight in zip(
                targets.tolist(), entities.tolist(), outside.tolist(), weights.tolist(), strict=True
            )
        ]
        return Example(document, answers, kb, self.wiki.id(self.article["entity"]), style.name)

    def _with_side_sources(self, view: HeldOut, style: Style) -> KnowledgeBase:
        chance = self.chance
        made_up = SideSources(
            dictionary=chance.random() < style.dictionary and not self.real.dictionary,
            disambiguations=chance.random() < style.disambiguations and not self.real.disambiguations,
        )
        seed = chance.getrandbits(32)
        return WithSideSources(view, made_up, seed) if any(made_up) else view

    def _for_list(self, maker: ListMaker, document: Document, articles: list[int], style: Style) -> list[int]:
        """People list the entities that their texts are about, so a link's target is listed more often than others."""
        alone, chance = style.own_list == "alone", self.chance
        wanted = [entity for entity in articles if chance.random() < (0.7 if alone else 0.5)]
        names = (document.text[span.start : span.end] for span in document.spans or ())
        chosen = np.unique(
            wanted + maker.rivals(names, chance.choice([0.02, 0.3, 1]) if alone else 0.12)
        ).astype(np.int64)
        # One that another layer has would be aligned with it.
        has_twin = self.space.facts(self.space.layering.entities_of(self.wiki, chosen))["level"] > 0
        return list((chosen if alone else chosen[~has_twin]).tolist())

    def _crowded(
        self, maker: ListMaker, entries: list[Entry], moved: list[int], names: list[str], targets: Array
    ) -> list[Entry]:
        at = self.chance.randrange(len(targets))
        target = int(targets[at])
        if self.chance.random() < (0.2 if target in moved else 0.7):
            return entries + maker.named_after(names[at].title())
        crowd = maker.namesakes(maker.entry(target) if target not in moved else entries[moved.index(target)])
        return entries + crowd


def has_place_called(kb: KnowledgeBase, name: str) -> bool:
    postings = kb.named(name_key(name))
    return bool(kb.facts(postings[postings[:, KINDS] & FULL_NAME > 0, ENTITY])["level"].any())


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
