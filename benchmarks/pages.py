"""Accuracy against wikis that have pages without text.

pages.py DATA WORK
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from common import gold, print_table, raw_figures
from faker import Faker

from denota import Document, Linker, Span
from denota.evaluate.baseline import link_commonest
from denota.evaluate.results import pair_up
from denota.formats.labelled.corpora import read_gold
from denota.formats.labelled.gold import Label
from denota.kb.protocol import KnowledgeBase

PRIVATE_PEOPLE = 500
PRIVATE_TEXTS = (
    "{} of the parish council said that the footpath would stay shut until spring.",
    "{} and her neighbours spent the weekend clearing mud from their kitchens.",
    "{}, 43, was fined for driving without insurance.",
    "{} has run the bakery on the corner for eleven years.",
    "{} will send the signed lease tomorrow, with the invoice for the repairs.",
)
System = Callable[[list[Document]], list]


def systems(kbs: list) -> tuple[Linker, dict[str, System]]:
    linker = Linker(kbs)
    return linker, {"baseline": partial(link_commonest, linker.kb), "Denota": linker.link_all}


def page_of(wiki: KnowledgeBase, title: str | None) -> str | None:
    row = wiki.find(title or "")
    return None if row is None or wiki.entity(row).outside else title


def accuracy(data: Path, name: str, wiki: KnowledgeBase, system: System) -> float:
    """The labels know only the wiki. In the wiki-* files, a NIL's cluster is the title that was linked."""
    documents = read_gold(data / "gold" / f"{name}.jsonl")

    def with_page(label: Label) -> Label:
        return replace(
            label, entity=label.entity or (page_of(wiki, label.cluster) if "wiki" in name else None)
        )

    documents = [replace(each, labels=list(map(with_page, each.labels))) for each in documents]
    results = pair_up(documents, system([each.document for each in documents]))
    return 100 * float(np.mean([page_of(wiki, each.answer.entity) == each.gold.entity for each in results]))


def from_raw_text(data: Path, system: System) -> tuple:
    documents = gold(data, "raw-en")
    linked = system([Document(each["text"], lang="en") for each in documents])
    *f1, whole = raw_figures(data, documents, [each.to_dict() for each in linked])
    return *f1, f"{whole['right_at_0.9_or_more']} of {whole['links_at_0.9_or_more']}"


def private_people_linked(wiki: KnowledgeBase, system: System) -> float | str:
    """Of made-up people whose name is the title of a page that has no text and no links."""
    faker, names = Faker("en_US"), {}
    faker.seed_instance(0)
    for name in (f"{faker.first_name()} {faker.last_name()}" for _ in range(100_000)):
        if page_of(wiki, name) and not any(wiki.facts(np.array([wiki.find(name)]))[["length", "links"]][0]):
            names[name] = PRIVATE_TEXTS[len(names) % len(PRIVATE_TEXTS)].format(name)
    documents = [Document(text, lang="en", spans=[Span(0, len(name))]) for name, text in names.items()]
    if len(documents) < PRIVATE_PEOPLE // 5:
        return "–"
    return 100 * float(
        np.mean([bool(each.mentions[0].entity) for each in system(documents[:PRIVATE_PEOPLE])])
    )


def english_table(data: Path, wikis: list[Path]) -> None:
    """Each wiki over the gazetteer."""

    def rows() -> object:
        for folder in wikis:
            linker, chosen = systems([folder, "gazetteer"])
            wiki = linker.kb.layering.layers[0]
            for label, system in chosen.items():
                accuracies = (accuracy(data, name, wiki, system) for name in ("wiki-en", "news-en"))
                yield (
                    folder.name,
                    label,
                    *from_raw_text(data, system),
                    *accuracies,
                    private_people_linked(wiki, system),
                )

    print_table(
        [
            "KB",
            "system",
            "raw-en F1 (P, R)",
            "scored half",
            "right at 0.9",
            "wiki-en",
            "news-en",
            "private people linked",
        ],
        rows(),
    )


def main(data: Path, work: Path) -> None:
    english_table(data, [work / "kb-en", work / "kb-en-tables"])
    rows = []
    for lang in "pt", "es":
        linker, chosen = systems([work / f"kb-{lang}-tables", "gazetteer"])
        wiki = linker.kb.layering.layers[0]
        rows.append(
            (f"wiki-{lang}", *(accuracy(data, f"wiki-{lang}", wiki, each) for each in chosen.values()))
        )
    print_table(["with its tables", *chosen], rows)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
