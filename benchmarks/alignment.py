"""How well layers are aligned where no id or position says so.

    alignment.py DATA WORK

Places: an article's coordinates say which place of the gazetteer it is, and its infobox when it is none. Both are hidden.
Lists: an article's short description, which its text does not hold, stands for a user's description of it.
"""

import gzip
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import print_table

from denota.align.namesakes import AGREES, likeness
from denota.align.places import PlaceFinder
from denota.align.rows import rows_where
from denota.catalog.opening import Stack
from denota.kb.layer import Layer
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, type_code
from denota.text.normalize import name_key


def only_layer(name: object) -> Layer:
    return Stack(name).parts[0].built.layers[0]


def place_rows(work: Path) -> Iterator[tuple]:
    gazetteer = only_layer("gazetteer")
    for lang in "en", "pt", "es":
        wiki = only_layer(work / f"kb-{lang}")
        finder, tallies = PlaceFinder(wiki, gazetteer), {"its text": Counter(), "only its links": Counter()}
        for row, key in rows_where(
            wiki, lambda facts: (facts["lat"] <= 90) | ~np.isin(facts["type"], [0, type_code("LOC")])
        ):
            if not len(postings := gazetteer.named(key)):
                continue
            subject = finder.reader.subject(row)
            truth = finder.twin_of(subject, postings) if subject.facts["type"] == type_code("LOC") else None
            facts = subject.facts.copy()
            facts["lat"], facts["type"] = np.nan, 0
            hidden = replace(subject, facts=facts)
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


def list_row(data: Path, work: Path) -> tuple:
    wiki, folder = only_layer(work / "kb-en"), data / "wiki-tables" / "enwiki"

    def table(name: str, pattern: str) -> list[tuple[str, str]]:
        text = gzip.decompress(next(folder.glob(f"*-{name}.sql.gz")).read_bytes()).decode("utf-8", "replace")
        return re.findall(pattern, text)

    titles = dict(table("page", r"\((\d+),0,'([^']*)'"))
    own, others = [], []
    for page, description in table("page_props", r"\((\d+),'wikibase-shortdesc','([^']*)'"):
        row = wiki.find(titles.get(page, "").replace("_", " "))
        if row is not None and " " in (name := wiki.card(row)["name"]) and name.istitle():
            postings = wiki.named(name_key(name))
            rows = postings[postings[:, KINDS] & FULL_NAME > 0, ENTITY]
            rows = rows[wiki.facts(rows)["length"] > 0]
            # The sample has some articles twice, under two titles.
            text = wiki.card(row).get("description")
            rows = rows[[each == row or wiki.card(each).get("description") != text for each in rows.tolist()]]
            agrees = likeness(name, description, wiki, rows) >= AGREES
            own += agrees[rows == row].tolist()
            others += agrees[rows != row].tolist()
    return len(own), 100 * float(np.mean(own)), len(others), 100 * float(np.mean(others))


if __name__ == "__main__":
    data_folder, work_folder = map(Path, sys.argv[1:])
    print_table(
        ["wiki", "by", "in the gazetteer", "namesakes", "precision", "recall"], place_rows(work_folder)
    )
    print_table(
        ["descriptions", "agree with their article", "namesakes", "agree with those"],
        [list_row(data_folder, work_folder)],
    )
