"""The recipe of the shipped matcher."""

import csv
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from denota.kb.catalog.opening import Stack
from denota.kb.schema import Level
from denota.names.vocabulary import Vocabulary
from denota.resolve.match.model import MatchModel
from denota.support.progress import Progress
from denota.text.normalize import name_key
from denota.train.matching.columns import Column, ColumnMaker
from denota.train.matching.fit import compared, fit
from denota.train.matching.places import PlaceCells
from denota.train.matching.probe import fingerprint
from denota.train.matching.registers import Register
from denota.train.matching.things import Thing, things_in
from denota.train.matching.words import learn_vocabulary

# Only the English tables have many redirects.
_WIKI_LISTS = {"en": 60, "pt": 5, "es": 5}
_REGISTERS = {"en": 50, "pt": 25, "es": 25}
_SIZES = (20, 200, 1000, 3000, 8000, 16_000)
_MEASURED = ("names-list.csv", "names-column.csv")
_TOWN = 20_000


def train_vocabulary(data: Path, work: Path, progress: Progress) -> Vocabulary:
    progress.update("Reading names", 0.0)
    gazetteer = Stack("gazetteer").kb
    facts = gazetteer.facts(np.arange(len(gazetteer)))
    cards = map(gazetteer.card, (facts["level"] >= Level.REGION).nonzero()[0].tolist())
    areas = [name for card in cards for name in (card["name"], *card.get("aliases", ()))]
    return learn_vocabulary([*chain(*sample_things(data, work).values())], areas)


def train_matcher(data: Path, work: Path, progress: Progress) -> MatchModel:
    progress.update("Reading names", 0.0)
    things = sample_things(data, work)
    progress.update("Comparing names", 0.2)
    columns = compared(all_columns(things, work))
    progress.update("Training the matcher", 0.7)
    model = fit(columns)
    return replace(model, fingerprint=fingerprint(model))


def sample_things(data: Path, work: Path) -> dict[str, list[Thing]]:
    """The files that measure the matcher come from Wikipedia too, so whatever they name is withheld."""
    withheld: set[str] = set()
    for name in _MEASURED:
        with (data / "gold" / name).open(encoding="utf-8", newline="") as file:
            withheld.update(name_key(row["name"]) for row in csv.DictReader(file))
    wikis = {lang: Stack(work / f"kb-{lang}-tables").kb.for_language(lang) for lang in _WIKI_LISTS}
    return things_in(wikis, withheld)


def all_columns(things: dict[str, list[Thing]], work: Path, seed: int = 0) -> Iterator[Column]:
    chance, gazetteer = random.Random(seed), Stack("gazetteer").kb
    facts = gazetteer.facts(np.arange(len(gazetteer)))
    rows = ((facts["level"] == Level.TOWN) & (facts["population"] > _TOWN)).nonzero()[0]
    towns = [gazetteer.card(row)["name"] for row in rows.tolist()]
    for lang, own in things.items():
        maker = ColumnMaker(lang, towns, chance)
        brands = [thing.name for thing in own if thing.name.isalpha() and thing.type in ("ORG", "LOC")]
        register = Register(lang, brands, chance.sample(towns, 3000), chance)
        for sample in _wiki_samples(own, _WIKI_LISTS[lang], chance):
            yield maker.against_list(sample, min(2 * len(sample), 2200))
        for _ in range(_REGISTERS[lang]):
            sample = register.things(chance.choice(_SIZES[:-1]), chance.choice([0, 0.5, 0.5, 1]))
            yield maker.against_list(sample, min(3 * len(sample), 900))
        layered = Stack([work / f"kb-{lang}-tables", "gazetteer"]).kb
        places = PlaceCells(gazetteer, lang, chance)
        yield maker.against_places(gazetteer, places, register.things(1200, 0.4), 8000)
        yield maker.against_places(layered, places, register.things(300, 0.5), 2500)
        yield maker.against_wiki(layered, own, register.things(2000, 0.6), 16_000 if lang == "en" else 4000)


def _wiki_samples(things: Sequence[Thing], count: int, chance: random.Random) -> Iterator[list[Thing]]:
    """Of people, of bodies, of both or of anything. Some are runs of names that start or end alike, to be hard."""
    people, bodies = ([each for each in things if each.type == kind] for kind in ("PER", "ORG"))
    aliased = [[each for each in pool if each.aliases] for pool in (people, bodies, things)]
    people, bodies, anything = (
        [*known, *chance.sample(rest, min(len(rest), len(known) // 2 + 3000))]
        for known, pool in zip(aliased, (people, bodies, things), strict=True)
        for rest in [[each for each in pool if not each.aliases]]
    )
    both = bodies + chance.sample(people, min(len(people), len(bodies) // 2))
    for _ in range(count):
        pool = chance.choice([people, people, bodies, bodies, both, both, anything])
        size = min(chance.choice(_SIZES[1:]), len(pool))
        if chance.random() < 0.75:
            yield chance.sample(pool, size)
        else:
            step = chance.choice([1, -1])
            ordered, start = (
                sorted(pool, key=lambda each: each.name[::step]),
                chance.randint(0, len(pool) - size),
            )
            yield ordered[start : start + size]
