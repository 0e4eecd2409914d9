"""How many of a sample wiki's typed entities have a kind, and how many of those kinds are right.

    kinds.py KB [LABELS]

Kinds are read as an earlier build's are, from titles and descriptions, so no infobox or category has a part.
Without LABELS, it prints a seeded draw of the entities to label: a line for each, with its id, type and description.
LABELS is those lines with one more cell, which has the kinds that are right, or none.
"""

import random
import sys
from pathlib import Path

import numpy as np
from common import print_table

from denota import Linker
from denota.kb.kinds import kind_of
from denota.kb.schema import type_name

DRAWN = 300


def main(folder: Path, labels: Path | None = None) -> None:
    (wiki,) = Linker(folder).kb.layering.layers
    facts = wiki.facts(np.arange(len(wiki)))
    typed = {
        wiki.id(row): (type_name(facts["type"][row]), wiki.card(row).get("description", ""))
        for row in ((facts["type"] > 0) & ~facts["outside"]).nonzero()[0].tolist()
    }
    if labels is None:
        for title in random.Random(0).sample(sorted(typed), DRAWN):
            print(title, *typed[title], sep="\t")
        return
    kinds = {
        title: kind_of({"description": description}, title, entity_type, 0, wiki.lang)
        for title, (entity_type, description) in typed.items()
    }
    rows = (line.split("\t") for line in labels.read_text(encoding="utf-8").splitlines())
    is_right = [kinds[title] in right.split() for title, *_, right in rows if kinds.get(title)]
    share = sum(map(bool, kinds.values())) / len(typed)
    print_table(
        ["typed entities", "with a kind", "labelled of those", "right"],
        [(len(typed), 100 * share, len(is_right), 100 * float(np.mean(is_right)))],
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
