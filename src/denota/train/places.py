"""Examples about places: from news in which people labelled them, and from a wiki's links."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from denota.documents import Document, Span
from denota.formats.labelled.gold import read_labelled_lines
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, KINDS, WHOLE_NAME, Level, NameKind
from denota.kb.space import Space
from denota.support.arrays import group_max
from denota.text.languages import language
from denota.text.normalize import name_key
from denota.train.drawing import seeded
from denota.train.examples import Covers, Example, GoldAnswer, from_gold
from denota.train.excerpts import LIST_STYLES, excerpt, from_links, has_place_called
from denota.train.lists import ListMaker
from denota.train.memory_list import MemoryList
from denota.train.views import HeldOut, OwnLinks

# News about places is scarce beside Wikipedia's links.
_NEWS_WEIGHT = 2.0
# Of the excerpts that name no place, this share is kept.
_WITHOUT_PLACES = 0.3
# A language's short forms, such as St, are this many times as likely in the towns of its own countries.
_AT_HOME = 10
# A user may give the paper's own town, or the nearest city that they know.
_DEGREES_FROM_ORIGIN = (0.3, 0.5, 1.0)


def _somewhere_near(position: tuple[float, float], chance: random.Random) -> str:
    reach = chance.choice(_DEGREES_FROM_ORIGIN)
    lat, lon = np.clip([chance.gauss(degrees, reach) for degrees in position], [-90, -180], [90, 180])
    return f"{lat:.2f},{lon:.2f}"


def _with_origin(example: Example, chance: random.Random) -> Example:
    """As if the user said where the text comes from."""
    positions = np.array([answer.position for answer in example.answers])
    centre = positions[np.abs(positions - np.median(positions, axis=0)).sum(axis=1).argmin()]
    document = replace(example.document, near=_somewhere_near(tuple(centre), chance))
    return replace(example, document=document, style="near")


def _in_kb(kb: KnowledgeBase, name: str, answer: GoldAnswer) -> GoldAnswer:
    """The labels have GeoNames' ids, which a KB's seas, parts of the world and wiki pages may lack."""
    postings = kb.named(name_key(name))
    entities = postings[postings[:, KINDS] & WHOLE_NAME > 0, ENTITY]
    facts = kb.facts(entities)
    if len(wide := entities[facts["level"] == Level.WORLD_REGION]) and answer.entity not in entities.tolist():
        return replace(answer, entity=int(wide[0]))
    is_unplaced = ~facts["outside"] & np.isnan(facts["lat"])
    return replace(answer, weight=0) if answer.entity is None and is_unplaced.any() else answer


def news_places(kb: KnowledgeBase, *files: Path, seed: str = "") -> Iterator[Example]:
    """Each document with its spans, and raw. Against a wiki, no label says who its people and organisations are."""
    has_wiki = bool(kb.counts["links"])
    for labelled in from_gold(kb, chain(*map(read_labelled_lines, files))):
        chance = labelled.chance(seed)
        answers = [
            _in_kb(kb, name, answer) for name, answer in zip(labelled.names, labelled.answers, strict=True)
        ]
        example = replace(labelled, answers=answers, style="layered news" if has_wiki else "news")
        yield example.weighted(_NEWS_WEIGHT).raw(Covers.PLACES, None if has_wiki else GoldAnswer(None))
        if example.answers:
            yield example.weighted(_NEWS_WEIGHT / (1 + has_wiki))
            others = [
                _with_origin(example, chance),
                *([] if has_wiki else [_without_small_towns(example, chance)]),
            ]
            yield from (
                each.raw(Covers.PLACES) if chance.random() < 0.5 else each
                for each in others
                if chance.random() > has_wiki / 2
            )


def _without_small_towns(example: Example, chance: random.Random) -> Example:
    """Teaches that a village which the gazetteer lacks is a NIL, and not its namesake far away."""
    known = sorted({answer.entity for answer in example.answers if answer.entity is not None})
    sizes = example.kb.facts(np.array(known, np.int64))["population"]
    withheld = {
        entity for entity, size in zip(known, sizes, strict=True) if size < 5000 and chance.random() < 0.6
    }
    answers = [
        replace(each, entity=None) if each.entity in withheld else replace(each, weight=0)
        for each in example.answers
    ]
    view = HeldOut(example.kb, OwnLinks(example.kb, -1, []), withheld)
    return replace(example, kb=view, answers=answers, style="withheld")


def _layers(space: Space) -> tuple[Layer, Layer]:
    wiki, gazetteer = space.layering.layers
    assert isinstance(wiki, Layer) and isinstance(gazetteer, Layer)
    return wiki, gazetteer


def wikipedia_places(space: Space, count: int, seed: str = "") -> Iterator[Example]:
    """A wiki's links, read against the gazetteer alone: short texts, and the other two languages.

    `space` is the wiki over the gazetteer, so it says which place each link means.
    """
    wiki, gazetteer = _layers(space)
    articles = [article for article in wiki.sample() if article["links"]]
    for chance in (seeded(seed, number) for number in range(count)):
        article = chance.choice(articles)
        text, links = excerpt(article, chance.choice([40, 100, 300, 1200]), chance)
        spans, answers = [], []
        for start, end, target in links:
            entity = space.entity(int(space.layering.entities_of(wiki, np.array([target]))[0]))
            place = next((row for row in map(gazetteer.find, entity.ids) if row is not None), None)
            if entity.type == "PER":
                surname = start + text[start:end].rfind(" ") + 1
                answer, start = GoldAnswer(None), chance.choice([start, surname, surname])
            elif entity.type in ("ORG", "MISC") or text[start:end].islower():
                # A country's name, or its adjective, may stand for its team, its language or its past.
                answer = GoldAnswer(None, weight=0.3 * (not _names_country(gazetteer, text[start:end])))
            elif entity.lat is not None and entity.lon is not None:
                answer = GoldAnswer(place, (entity.lat, entity.lon))
            else:
                continue
            spans.append(Span(start, end))
            answers.append(answer)
        if any(answer.position for answer in answers) or (spans and chance.random() < _WITHOUT_PLACES):
            document = Document(text, lang=wiki.lang, spans=spans)
            example = Example(document, answers, gazetteer, wiki.id(article["entity"]), "wikipedia places")
            yield example.raw(Covers.SOME_NAMES) if chance.random() < 0.5 else example


def _names_country(gazetteer: KnowledgeBase, name: str) -> bool:
    postings = gazetteer.named(name_key(name))
    return bool(
        (
            gazetteer.facts(postings[postings[:, KINDS] & WHOLE_NAME > 0, ENTITY])["level"] >= Level.COUNTRY
        ).any()
    )


def any_town(gazetteer: KnowledgeBase, kb: Layer, count: int, seed: str = "") -> Iterator[Example]:
    """The labelled news is mostly American. These put the world's towns in the place of a linked one, in a few words.

    Some have their first word written the other way: St for Saint, or Saint for St.
    """
    facts = gazetteer.facts(np.arange(len(gazetteer)))
    sizes = np.sqrt(np.nan_to_num(facts["population"]) * (facts["level"] == Level.TOWN))
    contexts = _words_around_places(kb)
    other_forms = language(kb.stems).short_forms
    other_forms = other_forms | {long: short for short, long in other_forms.items() if len(short) > 1}
    first_words = [
        title.partition(" ")[0] if " " in title else "" for title in gazetteer.titles(np.arange(len(facts)))
    ]
    with_forms = sizes * np.isin(first_words, list(other_forms))
    for row in with_forms.nonzero()[0].tolist():
        with_forms[row] *= _AT_HOME if gazetteer.entity(row).country in language(kb.stems).countries else 1
    draws = (
        (sums, seeded(seed, kind, number))
        for kind, weights, share in (("any", sizes, count), ("with forms", with_forms, count // 2))
        for sums in [list(accumulate(weights.tolist()))]
        for number in range(share)
    )
    for sums, chance in draws:
        (row,) = chance.choices(range(len(facts)), cum_weights=sums)
        name = gazetteer.entity(row).name
        if first_words[row] in other_forms and chance.random() < 0.5:
            name = f"{other_forms[first_words[row]].title()} {re.split('[ -]', name, maxsplit=1)[-1]}"
        yield _about_town(gazetteer, row, name, contexts, kb.lang, chance, has_origin=chance.random() < 0.3)


def local_namesakes(gazetteer: KnowledgeBase, kb: Layer, count: int, seed: str = "") -> Iterator[Example]:
    """A town that is named like a far larger one, in a text that is said to come from near it."""
    rows = np.flatnonzero(gazetteer.facts(np.arange(len(gazetteer)))["level"] == Level.TOWN)
    sizes = np.nan_to_num(gazetteer.facts(rows)["population"])
    names, name_of_town = np.unique(gazetteer.titles(rows), return_inverse=True)
    largest_namesake = group_max(name_of_town, sizes, len(names))[name_of_town]
    is_dwarfed = largest_namesake > 10 * sizes
    weights = np.sqrt(sizes) * largest_namesake**0.75 * is_dwarfed
    sums = list(accumulate(weights.tolist()))
    contexts = _words_around_places(kb)
    for chance in (seeded(seed, number) for number in range(count)):
        (row,) = chance.choices(rows.tolist(), cum_weights=sums)
        example = _about_town(
            gazetteer, row, gazetteer.entity(row).name, contexts, kb.lang, chance, has_origin=True
        )
        yield example.raw(Covers.SOME_NAMES) if chance.random() < 0.5 else example


def _words_around_places(kb: Layer) -> list[tuple[str, str]]:
    """Those before and after each link to a place, up to any other name."""
    contexts = []
    for article in kb.sample():
        for start, end, target in article["links"]:
            if kb.facts(np.array([target]))["lat"][0] < 90:
                before = article["text"][max(start - 40, 0) : start].partition(" ")[2]
                after = re.split(r"[A-ZÀ-Þ]", article["text"][end : end + 30])[0].rpartition(" ")[0]
                contexts.append((re.split(r"\S*[A-ZÀ-Þ]\S*", before)[-1], after))
    return contexts


def _about_town(
    gazetteer: KnowledgeBase,
    row: int,
    name: str,
    contexts: list[tuple[str, str]],
    lang: str | None,
    chance: random.Random,
    *,
    has_origin: bool,
) -> Example:
    (before, after), (facts,) = chance.choice(contexts), gazetteer.facts(np.array([row]))
    position = float(facts["lat"]), float(facts["lon"])
    document = Document(
        before + name + after,
        lang=lang,
        spans=[Span(len(before), len(before) + len(name))],
        near=_somewhere_near(position, chance) if has_origin else None,
    )
    return Example(
        document, [GoldAnswer(row, position, weight=0.7)], gazetteer, gazetteer.id(row), "any town"
    )


def nationalities(space: Space, count: int, seed: str = "") -> Iterator[Example]:
    """Wikipedia seldom links `French` in "French troops", so its links alone would teach that it means the language."""
    wiki, gazetteer = _layers(space)

    def country(word: str, following: str) -> int | None:
        postings = gazetteer.named(name_key(word))
        places = postings[postings[:, KINDS] & NameKind.DEMONYM > 0, ENTITY]
        # `French language` is a name of its own.
        is_adjective = following not in language(wiki.stems).stop_words and not len(
            wiki.named(name_key(word + following))
        )
        return (
            int(space.layering.entities_of(gazetteer, places)[0])
            if len(places) == 1 and is_adjective
            else None
        )

    articles = []
    for article in wiki.sample():
        found = re.finditer(r" [a-z]+,? ([A-Z][a-z]+) ([a-z]+)", article["text"])
        uses = [(*each.span(1), place) for each in found if (place := country(*each.groups())) is not None]
        if uses:
            articles.append((article | {"links": uses}, HeldOut(wiki, OwnLinks.of_sampled(wiki, article))))
    for chance in (seeded(seed, number) for number in range(count)):
        article, view = chance.choice(articles)
        text, uses = excerpt(article, chance.choice([40, 100, 300, 1200]), chance)
        document = Document(text, lang=wiki.lang, spans=[Span(start, end) for start, end, _ in uses])
        answers = [GoldAnswer(place) for _, _, place in uses]
        kb = Space(space.layering.replacing(wiki, view))
        example = Example(document, answers, kb, wiki.id(article["entity"]), "nationality")
        yield example.raw(Covers.SOME_NAMES) if chance.random() < 0.5 else example


def crowded(wiki: Layer, count: int, *sources: Iterable[Example]) -> Iterator[Example]:
    """Under additions that are named after one of the text's places, and are not meant."""
    placed = (each for each in chain(*sources) if any(answer.position for answer in each.answers))
    for example in sorted(placed, key=lambda each: each.chance("is crowded").random())[:count]:
        chance = example.chance("crowded")
        maker = ListMaker(wiki, chance)
        places = [
            name for name, answer in zip(example.names, example.answers, strict=True) if answer.position
        ]
        names = chance.sample(places, min(len(places), 3))
        entries = [entry for name in names for entry in maker.named_after(name.title())]
        answers = [
            answer if name in names else replace(answer, weight=0)
            for name, answer in zip(example.names, example.answers, strict=True)
        ]
        yield replace(example, answers=answers, style="crowded", unlabelled=None).under(
            MemoryList(entries, "en")
        )


def lists_over_places(gazetteer: KnowledgeBase, wiki: Space, count: int, seed: str = "") -> Iterator[Example]:
    """Additions to the default KB. A name that the list lacks may rightly be a place, and then teaches nothing."""
    for example in from_links(wiki, count, LIST_STYLES, seed):
        answers = [
            replace(answer, weight=0)
            if answer.entity is None and has_place_called(gazetteer, name)
            else answer
            for name, answer in zip(example.names, example.answers, strict=True)
        ]
        yield replace(
            example, kb=Space(Layering([example.kb, gazetteer])), answers=answers, style="list, layered"
        )
