"""How well layers are aligned where no id or position says so.

    alignment.py DATA WORK

Places: an article's coordinates say which place of the gazetteer it is, and its infobox when it is none. Both are hidden.
Cities: those that a plain sentence finds in the gazetteer alone, and that have no position or another one under a wiki.
Lists: made up as the joiner's training makes them, from pages that it never saw. Each pair counts by its weight.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import in_scored_half, print_table

from denota import Document, Linker, Mention
from denota.kb.align.model import shipped_joiner
from denota.kb.align.namesakes import IN_DOUBT, SURE, SURE_OF_OUTSIDE
from denota.kb.align.places import PlaceFinder
from denota.kb.align.rows import named_rows
from denota.kb.catalog.opening import Stack
from denota.kb.layer import Layer
from denota.kb.schema import Entity, Level, type_code
from denota.support.globe import distance_km, unit_vectors
from denota.train.joining.examples import examples
from denota.train.joining.shipped import PAGES

LARGE_CITY, SAME_PLACE_KM = 200_000, 30
SENTENCES = {
    "en": "She moved to {} last year.",
    "pt": "Ela mudou-se para {} no ano passado.",
    "es": "Ella se mudó a {} el año pasado.",
}


def only_layer(name: object) -> Layer:
    return Stack(name).parts[0].built.layers[0]


def place_rows(work: Path) -> Iterator[tuple]:
    gazetteer = only_layer("gazetteer")
    for lang in "en", "pt", "es":
        wiki = only_layer(work / f"kb-{lang}")
        finder, tallies = PlaceFinder(wiki, gazetteer), {"its text": Counter(), "only its links": Counter()}
        for row, _, postings in named_rows(
            wiki,
            lambda facts: (facts["lat"] <= 90) | ~np.isin(facts["type"], [0, type_code("LOC")]),
            gazetteer,
        ):
            subject = finder.reader.subject(row)
            truth = finder.twin_of(subject, postings) if subject.type == type_code("LOC") else None
            hidden = replace(subject, lat=np.nan, type=0)
            for shown, each in (
                ("its text", hidden),
                ("only its links", replace(hidden, description="", said_to_be=[])),
            ):
                found = finder.twin_of(each, postings)
                tallies[shown].update(
                    true=bool(truth),
                    found=bool(found),
                    right=bool(found and truth and found.place == truth.place),
                )
                tallies[shown].update(other=not truth)
        for shown, each in tallies.items():
            yield (
                lang,
                shown,
                each["true"],
                each["other"],
                100 * each["right"] / each["found"],
                100 * each["right"] / each["true"],
            )


def large_cities() -> list[Entity]:
    """Each the largest town of its name."""
    gazetteer = only_layer("gazetteer")
    facts = gazetteer.facts(np.arange(len(gazetteer)))
    is_large = np.isin(facts["level"], [Level.TOWN, Level.CAPITAL]) & (facts["population"] >= LARGE_CITY)
    cities = sorted(map(gazetteer.entity, is_large.nonzero()[0].tolist()), key=lambda each: each.population)
    return list({each.name: each for each in cities}.values())


def lost_cities(kbs: list, cities: list[Entity], lang: str) -> dict[Entity, Mention | None]:
    """Those that a plain sentence does not put at their place, with what it makes of their names."""
    sentences = [Document(SENTENCES[lang].format(each.name), lang=lang) for each in cities]
    lost = {}
    for city, linked in zip(cities, Linker(kbs, top_k=3).pipe(sentences), strict=True):
        mention = next((each for each in linked.mentions if each.text == city.name), None)
        is_placed = mention and mention.lat is not None
        km = (
            distance_km(*(unit_vectors(each.lat, each.lon) for each in (city, mention)))
            if is_placed
            else np.inf
        )
        if not (mention and city.id in (mention.ids or ())) and km > SAME_PLACE_KM:
            lost[city] = mention
    return lost


def city_rows(work: Path) -> Iterator[tuple]:
    everywhere = large_cities()
    for lang in SENTENCES:
        never_found = lost_cities(["gazetteer"], everywhere, lang)
        cities = [each for each in everywhere if each not in never_found]
        unread = {each for each in cities if in_scored_half(each.id)}
        for name in f"kb-{lang}", f"kb-{lang}-tables":
            lost = lost_cities([work / name, "gazetteer"], cities, lang)
            kb = Stack([work / name, "gazetteer"]).kb
            winners = [
                kb.entity(kb.find(each.candidates[0].entity))
                for each in lost.values()
                if each and each.candidates
            ]
            # At most these are the joining's fault. Otherwise the linker chose a namesake with a position, or none.
            unplaced = sum(each.lat is None and each.type in ("LOC", None) for each in winners)
            shares = len(lost) / len(cities), len(unread & set(lost)) / len(unread), unplaced / len(cities)
            yield name, len(cities), *(f"{100 * share:.2f}" for share in shares)


def list_rows(data: Path, work: Path) -> Iterator[tuple]:
    for lang in PAGES:
        for against, evidence, labels, weights in examples(
            only_layer(work / f"kb-{lang}"), data, 2000, held_out=True
        ):
            probabilities = shipped_joiner().probabilities(evidence)
            joined, seen = (
                probabilities >= (SURE_OF_OUTSIDE if against == "link targets" else SURE),
                probabilities >= IN_DOUBT,
            )
            same, right = weights[labels].sum(), weights[labels & joined].sum()
            shares = (
                same / weights.sum(),
                right / weights[joined].sum(),
                right / same,
                weights[labels & seen].sum() / same,
            )
            yield lang, against, len(labels), *(100 * float(share) for share in shares)


if __name__ == "__main__":
    data_folder, work_folder = map(Path, sys.argv[1:])
    print_table(
        ["wiki", "by", "in the gazetteer", "namesakes", "precision", "recall"], place_rows(work_folder)
    )
    print_table(
        ["wiki", "large cities", "lost, %", "in the scored half", "to a page with no position"],
        city_rows(work_folder),
    )
    print_table(
        ["wiki", "against", "pairs", "the same", "precision", "recall", "joined or in doubt"],
        list_rows(data_folder, work_folder),
    )
