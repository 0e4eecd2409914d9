"""Train a shipped linker.

    train_linkers.py DATA WORK [PRESET]

WORK must hold the sample KBs, as kb-en, kb-pt and kb-es.
"""

import random
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from denota.default_kb import open_default_kb
from denota.documents import Document, Span
from denota.evaluate.gold import read_labelled_lines
from denota.kb.schema import ENTITY, Level
from denota.kb.store import KnowledgeBase
from denota.learn.archive import SHIPPED
from denota.link.pipeline import Reader
from denota.link.settings import Settings
from denota.progress import shown
from denota.text.normalize import name_key
from denota.train.cases import Case, make_cases
from denota.train.examples import Answer, Example, excerpt, from_gold, from_links, styles_for
from denota.train.linker import fit
from denota.train.views import HeldOut, OwnLinks

EXCERPTS = {"en": 5500, "pt": 4000, "es": 2000}
PLACE_FILES = ("places-lgl", "places-geowebnews")
# News about places is scarce beside Wikipedia's links.
PLACE_WEIGHT = 2.0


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
                lat, lon = np.clip(
                    centre + np.array([chance.gauss(0, 0.5) for _ in centre]), [-90, -180], [90, 180]
                )
                yield replace(
                    example, document=replace(example.document, near=f"{lat:.2f},{lon:.2f}"), style="near"
                )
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
        examples += wikipedia_places(gazetteer, KnowledgeBase(work / f"kb-{lang}"), 900)
    return list(make_cases(examples, settings))


def main(data: str, work: str) -> None:
    settings = Settings()
    cases = [case for lang in EXCERPTS for case in wikipedia_cases(Path(work), lang, settings)]
    cases += place_cases(Path(data), Path(work), settings)
    with shown() as progress:
        fit(cases, settings, progress).save(SHIPPED / f"linker-{settings.name}.npz")


if __name__ == "__main__":
    main(*sys.argv[1:])
