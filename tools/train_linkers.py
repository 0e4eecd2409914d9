"""Train the shipped linkers.

    train_linkers.py DATA WORK [PRESET…]

WORK must hold the sample KBs, as kb-en, kb-pt and kb-es.
"""

import random
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from denota.default_kb import open_default_kb
from denota.documents import Document, Span
from denota.kb.schema import ENTITY, Level
from denota.kb.store import KnowledgeBase
from denota.labelled.gold import read_labelled_lines
from denota.link.pipeline import Reader
from denota.link.presets import PRESETS, preset
from denota.link.settings import Settings
from denota.models.archive import SHIPPED
from denota.support.progress import shown
from denota.text.normalize import name_key
from denota.train.cases import Case, make_cases
from denota.train.examples import Answer, Example, excerpt, from_gold, from_links, styles_for
from denota.train.linker import fit
from denota.train.views import HeldOut, OwnLinks

EXCERPTS = {"en": 5500, "pt": 4000, "es": 2000}
# Gives about 10,000 names to learn from, as many as Santos took.
PRESET_SCALE = 0.05
PLACE_FILES = ("places-lgl", "places-geowebnews")
# News about places is scarce beside Wikipedia's links.
PLACE_WEIGHT = 2.0


def somewhere_near(lat: float, lon: float, chance: random.Random) -> str:
    lat, lon = np.clip([chance.gauss(lat, 0.5), chance.gauss(lon, 0.5)], [-90, -180], [90, 180])
    return f"{lat:.2f},{lon:.2f}"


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
                positions = np.array([answer.position for answer in places])
                centre = positions[np.abs(positions - np.median(positions, axis=0)).sum(axis=1).argmin()]
                near = somewhere_near(*centre, chance)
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


def wikipedia_places(gazetteer: KnowledgeBase, kb: KnowledgeBase, count: int) -> Iterator[Example]:
    """Wikipedia's links, read against the gazetteer: short texts, and the other two languages."""
    chance = random.Random(0)
    articles = [article for article in kb.sample() if article["links"]]
    for article in chance.choices(articles, k=count):
        text, links = excerpt(article, chance.choice([40, 100, 300, 1200]), chance)
        spans, answers = [], []
        for start, end, target in links:
            entity = kb.entity(target)
            named = gazetteer.named(name_key(entity.id))[:1, ENTITY]
            if entity.type == "PER":
                surname = start + text[start:end].rfind(" ") + 1
                answer, start = Answer(None), chance.choice([start, surname, surname])
            elif entity.type in ("ORG", "MISC") or text[start:end].islower():
                answer = Answer(None, weight=0.3)
            elif len(named) and gazetteer.facts(named)["level"][0] >= Level.COUNTRY:
                answer = Answer(int(named[0]))
            elif entity.lat is not None:
                answer = Answer(None, (entity.lat, entity.lon))
                if len(named) and gazetteer.facts(named)["level"][0] == Level.REGION:
                    continue  # Its two centres may lie far apart.
            else:
                continue
            spans.append(Span(start, end))
            answers.append(answer)
        if spans:
            document = Document(text, lang=kb.lang, spans=spans)
            yield Example(document, answers, gazetteer, kb.id(article["entity"]), "wikipedia places")


def any_town(gazetteer: KnowledgeBase, kb: KnowledgeBase, count: int) -> Iterator[Example]:
    """The labelled news is mostly American. These put the world's towns in the place of a linked one, in a few words."""
    chance = random.Random(0)
    facts = gazetteer.facts(np.arange(len(gazetteer)))
    sizes = np.sqrt(np.nan_to_num(facts["population"]) * (facts["level"] == Level.TOWN))
    links = [
        (article["text"], *link)
        for article in kb.sample()
        for link in article["links"]
        if kb.facts(np.array(link[2:]))["lat"][0] < 90
    ]
    for row in chance.choices(range(len(facts)), sizes.tolist(), k=count):
        town, (text, start, end, _) = gazetteer.entity(row), chance.choice(links)
        before = text[max(start - 40, 0) : start].partition(" ")[2]
        before = re.split(r"\S*[A-ZÀ-Þ]\S*", before)[-1]
        after = re.split(r"[A-ZÀ-Þ]", text[end : end + 30])[0].rpartition(" ")[0]
        document = Document(
            before + town.name + after,
            lang=kb.lang,
            spans=[Span(len(before), len(before) + len(town.name))],
            near=somewhere_near(town.lat, town.lon, chance) if chance.random() < 0.3 else None,
        )
        yield Example(
            document, [Answer(row, (town.lat, town.lon), weight=0.7)], gazetteer, town.id, "any town"
        )


def wikipedia_cases(work: Path, lang: str, settings: Settings, scale: float = 1.0) -> list[Case]:
    return list(
        make_cases(
            from_links(KnowledgeBase(work / f"kb-{lang}"), int(scale * EXCERPTS[lang]), styles_for(settings)),
            settings,
        )
    )


def place_cases(data: Path, work: Path, settings: Settings) -> list[Case]:
    gazetteer = open_default_kb()
    examples = list(news_places(gazetteer, data))
    for lang in EXCERPTS:
        kb = KnowledgeBase(work / f"kb-{lang}")
        examples += [*wikipedia_places(gazetteer, kb, 900), *any_town(gazetteer, kb, 400)]
    return list(make_cases(examples, settings))


def default_cases(data: Path, work: Path) -> dict[str, list[Case]]:
    cases = {lang: wikipedia_cases(work, lang, Settings()) for lang in EXCERPTS}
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
