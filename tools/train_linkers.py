"""Train the shipped linkers.

    train_linkers.py DATA WORK [PRESET…]

WORK must hold the sample KBs, as kb-en, kb-pt and kb-es, and the same with their tables, as kb-en-tables and so on.
"""

import random
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from denota.catalog.opening import Stack
from denota.documents import Document, Span
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, KINDS, Level, NameKind
from denota.kb.space import Space
from denota.labelled.gold import read_labelled_lines
from denota.languages import language
from denota.link.presets import PRESETS, preset
from denota.link.settings import Settings
from denota.models.archive import SHIPPED
from denota.recognize.reader import Reader
from denota.support.progress import shown
from denota.text.normalize import name_key
from denota.train.cases import Case, make_cases
from denota.train.examples import Answer, Example, from_gold
from denota.train.excerpts import STYLES, excerpt, from_links, has_place_called, styles_for
from denota.train.linker import fit
from denota.train.lists import ListMaker
from denota.train.memory_list import MemoryList
from denota.train.views import HeldOut, OwnLinks

EXCERPTS = {"en": 5500, "pt": 4000, "es": 2000}
# As many again, as a share of those, are read against the wiki over the gazetteer.
LAYERED_SCALE = 0.4
# And against the wiki with its pages without text: alone, and over the gazetteer as `denota get` leaves it.
TABLES_SCALE, LAYERED_TABLES_SCALE = 0.2, 0.5
# Gives about 10,000 names to learn from, as many as Santos took.
PRESET_SCALE = 0.05
PLACE_FILES = ("places-lgl", "places-geowebnews")
# News about places is scarce beside Wikipedia's links.
PLACE_WEIGHT = 2.0
# Of the excerpts that name no place, this share is kept.
WITHOUT_PLACES = 0.3
# A language's short forms, such as St, are this many times as likely in the towns of its own countries.
AT_HOME = 10


def somewhere_near(lat: float, lon: float, chance: random.Random) -> str:
    lat, lon = np.clip([chance.gauss(lat, 0.5), chance.gauss(lon, 0.5)], [-90, -180], [90, 180])
    return f"{lat:.2f},{lon:.2f}"


def centre_of(places: list[Answer]) -> tuple[float, float]:
    positions = np.array([answer.position for answer in places])
    return tuple(positions[np.abs(positions - np.median(positions, axis=0)).sum(axis=1).argmin()])


def news_places(gazetteer: KnowledgeBase, data: Path) -> Iterator[Example]:
    """Each document as it is, and as if its origin were known. Its people and organisations are NILs."""
    chance = random.Random(0)
    for name in PLACE_FILES:
        for example in from_gold(gazetteer, read_labelled_lines(data / "gold" / f"{name}.jsonl")):
            reading = Reader(gazetteer).read(example.document)
            others = [
                Span(*reading.clean.to_given(found.start, found.end))
                for found in reading.names
                if not found.asked and found.type in ("PER", "ORG")
            ]
            places = [replace(answer, weight=PLACE_WEIGHT) for answer in example.answers]
            document = replace(example.document, spans=[*example.document.spans, *others])
            yield replace(
                example, document=document, answers=places + [Answer(None)] * len(others), style=name
            )
            if places:
                near = somewhere_near(*centre_of(places), chance)
                yield replace(example, document=replace(example.document, near=near), style="near")
                yield without_small_towns(example, chance)


def without_small_towns(example: Example, chance: random.Random) -> Example:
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


def wikipedia_places(space: Space, count: int) -> Iterator[Example]:
    """A wiki's links, read against the gazetteer alone: short texts, and the other two languages.

    `space` is the wiki over the gazetteer, so it says which place each link means.
    """
    chance, (wiki, gazetteer) = random.Random(0), space.layering.layers
    articles = [article for article in wiki.sample() if article["links"]]
    for article in chance.choices(articles, k=count):
        text, links = excerpt(article, chance.choice([40, 100, 300, 1200]), chance)
        spans, answers = [], []
        for start, end, target in links:
            entity = space.entity(int(space.layering.entities_of(wiki, np.array([target]))[0]))
            place = next((row for row in map(gazetteer.find, entity.ids) if row is not None), None)
            if entity.type == "PER":
                surname = start + text[start:end].rfind(" ") + 1
                answer, start = Answer(None), chance.choice([start, surname, surname])
            elif entity.type in ("ORG", "MISC") or text[start:end].islower():
                answer = Answer(None, weight=0.3)
            elif entity.lat is not None:
                answer = Answer(place, (entity.lat, entity.lon))
            else:
                continue
            spans.append(Span(start, end))
            answers.append(answer)
        if any(answer.position for answer in answers) or (spans and chance.random() < WITHOUT_PLACES):
            document = Document(text, lang=wiki.lang, spans=spans)
            yield Example(document, answers, gazetteer, wiki.id(article["entity"]), "wikipedia places")


def any_town(gazetteer: KnowledgeBase, kb: Layer, count: int) -> Iterator[Example]:
    """The labelled news is mostly American. These put the world's towns in the place of a linked one, in a few words.

    Some have their first word written the other way: St for Saint, or Saint for St.
    """
    chance = random.Random(0)
    facts = gazetteer.facts(np.arange(len(gazetteer)))
    sizes = np.sqrt(np.nan_to_num(facts["population"]) * (facts["level"] == Level.TOWN))
    links = [
        (article["text"], *link)
        for article in kb.sample()
        for link in article["links"]
        if kb.facts(np.array(link[2:]))["lat"][0] < 90
    ]
    other_forms = language(kb.stems).short_forms
    other_forms = other_forms | {long: short for short, long in other_forms.items() if len(short) > 1}
    first_words = [
        title.partition(" ")[0] if " " in title else "" for title in gazetteer.titles(np.arange(len(facts)))
    ]
    with_forms = sizes * np.isin(first_words, list(other_forms))
    for row in with_forms.nonzero()[0].tolist():
        with_forms[row] *= AT_HOME if gazetteer.entity(row).country in language(kb.stems).countries else 1
    rows = (
        chance.choices(range(len(facts)), weights.tolist(), k=share)
        for weights, share in ((sizes, count), (with_forms, count // 2))
    )
    for row in chain(*rows):
        town, (text, start, end, _) = gazetteer.entity(row), chance.choice(links)
        name = town.name
        if first_words[row] in other_forms and chance.random() < 0.5:
            name = f"{other_forms[first_words[row]].title()} {re.split('[ -]', name, maxsplit=1)[-1]}"
        before = text[max(start - 40, 0) : start].partition(" ")[2]
        before = re.split(r"\S*[A-ZÀ-Þ]\S*", before)[-1]
        after = re.split(r"[A-ZÀ-Þ]", text[end : end + 30])[0].rpartition(" ")[0]
        document = Document(
            before + name + after,
            lang=kb.lang,
            spans=[Span(len(before), len(before) + len(name))],
            near=somewhere_near(town.lat, town.lon, chance) if chance.random() < 0.3 else None,
        )
        yield Example(
            document, [Answer(row, (town.lat, town.lon), weight=0.7)], gazetteer, town.id, "any town"
        )


def layered_places(space: Space, data: Path) -> Iterator[Example]:
    """The same news against a wiki over the gazetteer. Who its people and organisations are, no label says."""
    chance = random.Random(0)
    for name in PLACE_FILES:
        for example in from_gold(space, read_labelled_lines(data / "gold" / f"{name}.jsonl")):
            places = [replace(answer, weight=PLACE_WEIGHT) for answer in example.answers]
            yield replace(example, answers=places, style=f"{name}, layered")
            if places and chance.random() < 0.5:
                near = somewhere_near(*centre_of(places), chance)
                yield replace(example, document=replace(example.document, near=near), style="near, layered")


def nationalities(space: Space, count: int) -> Iterator[Example]:
    """Wikipedia seldom links `French` in "French troops", so its links alone would teach that it means the language."""
    chance, (wiki, gazetteer) = random.Random(0), space.layering.layers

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
        found = re.finditer(r"(?<=[a-z,] )([A-Z][a-z]+) ([a-z]+)", article["text"])
        uses = [(*each.span(1), place) for each in found if (place := country(*each.groups())) is not None]
        if uses:
            articles.append((article | {"links": uses}, HeldOut(wiki, OwnLinks.of_sampled(wiki, article))))
    for article, view in chance.choices(articles, k=count):
        text, uses = excerpt(article, chance.choice([40, 100, 300, 1200]), chance)
        document = Document(text, lang=wiki.lang, spans=[Span(start, end) for start, end, _ in uses])
        answers = [Answer(place) for _, _, place in uses]
        yield Example(
            document,
            answers,
            Space(space.layering.replacing(wiki, view)),
            wiki.id(article["entity"]),
            "nationality",
        )


def crowded(examples: list[Example], wiki: Layer, count: int) -> Iterator[Example]:
    """Under additions that are named after one of the text's places, and are not meant."""
    chance = random.Random(0)
    for example in chance.sample(
        [each for each in examples if any(answer.position for answer in each.answers)], count
    ):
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
        yield replace(example, answers=answers, style="crowded").under(MemoryList(entries, "en"))


def lists_over_places(gazetteer: KnowledgeBase, wiki: Space, count: int) -> Iterator[Example]:
    """Additions to the default KB. A name that the list lacks may rightly be a place, and then teaches nothing."""
    for example in from_links(
        wiki, count, tuple(each for each in STYLES if each.own_list == "alone"), seed=2
    ):
        answers = [
            replace(answer, weight=0)
            if answer.entity is None and has_place_called(gazetteer, name)
            else answer
            for name, answer in zip(example.names, example.answers, strict=True)
        ]
        yield replace(
            example, kb=Space(Layering([example.kb, gazetteer])), answers=answers, style="list, layered"
        )


def wikipedia_cases(work: Path, lang: str, settings: Settings, scale: float = 1.0) -> list[Case]:
    examples = from_links(Stack(work / f"kb-{lang}").kb, int(scale * EXCERPTS[lang]), styles_for(settings))
    return list(make_cases(examples, settings))


def wider_cases(work: Path, lang: str, settings: Settings) -> list[Case]:
    styles = tuple(each for each in STYLES if each.own_list != "alone")
    wiki, with_tables = work / f"kb-{lang}", work / f"kb-{lang}-tables"
    stacks = (
        ([wiki, "gazetteer"], LAYERED_SCALE, 1),
        ([with_tables], TABLES_SCALE, 3),
        ([with_tables, "gazetteer"], LAYERED_TABLES_SCALE, 4),
    )
    examples = (
        from_links(Stack(kbs).kb, int(scale * EXCERPTS[lang]), styles, seed) for kbs, scale, seed in stacks
    )
    return list(make_cases(chain.from_iterable(examples), settings))


def place_cases(data: Path, work: Path, settings: Settings) -> list[Case]:
    (gazetteer,) = Stack("gazetteer").parts[0].built.layers
    examples, with_lists = list(news_places(gazetteer, data)), []
    for lang in EXCERPTS:
        stack = Stack(work / f"kb-{lang}")
        (wiki,) = stack.parts[0].built.layers
        examples += [
            *wikipedia_places(Stack([work / f"kb-{lang}", "gazetteer"]).kb, 2500),
            *any_town(gazetteer, wiki, 400),
        ]
        with_lists += [*crowded(examples, wiki, 700), *lists_over_places(gazetteer, stack.kb, 200)]
    for name in "kb-en", "kb-en-tables":
        english = Stack([work / name, "gazetteer"]).kb
        examples += [*layered_places(english, data), *nationalities(english, 400)]
    return list(make_cases(examples + with_lists, settings))


def default_cases(data: Path, work: Path) -> dict[str, list[Case]]:
    cases = {
        lang: wikipedia_cases(work, lang, Settings()) + wider_cases(work, lang, Settings())
        for lang in EXCERPTS
    }
    return cases | {"places": place_cases(data, work, Settings())}


def main(data: str, work: str, *presets: str) -> None:
    for settings in map(preset, presets or PRESETS):
        if settings.name == "default":
            parts = list(default_cases(Path(data), Path(work)).values())
        else:
            parts = [wikipedia_cases(Path(work), lang, settings, PRESET_SCALE) for lang in EXCERPTS]
        with shown() as progress:
            model = fit([case for part in parts for case in part], settings, progress)
        model.save(SHIPPED / f"linker-{settings.name}.npz")


if __name__ == "__main__":
    main(*sys.argv[1:])
