"""What the sample KBs and the gazetteer say of names, and of the words in them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from denota.build.sources.gazetteer.built_in import gazetteer_source
from denota.kb.catalog.opening import Stack
from denota.kb.implied import base_name
from denota.kb.schema import PERSON, PLACE, TYPES, Level, type_name
from denota.text.languages import language_codes
from denota.text.normalize import name_key

# Kinds of name are numbered as a KB numbers its types, with 0 for none.
KINDS = 1 + len(TYPES)
ALONE, FIRST, MIDDLE, LAST = range(4)
PEOPLE_PER_LINK = 20_000
LONGEST_TITLE = 7
WELL_LINKED = 3


class Known(NamedTuple):
    name: str
    kind: int
    links: float
    source: str  # a language, or "" for the gazetteer


def known_names(work: Path) -> Iterator[Known]:
    for lang in language_codes():
        kb = Stack(work / f"kb-{lang}-tables").kb
        kinds = dict(
            zip(map(kb.id, range(len(kb))), kb.facts(np.arange(len(kb)))["type"].tolist(), strict=True)
        )
        for title, kind in kinds.items():
            yield Known(base_name(title, type_name(kind)), kind, 0, lang)
        for (anchor, target), links in json.loads((work / f"anchors-{lang}.json").read_text()):
            yield Known(anchor, kinds.get(target, 0), links, lang)
    for batch in gazetteer_source().batches():
        for place in batch.read():
            links = (place.population or 0) / PEOPLE_PER_LINK + WELL_LINKED * (place.level >= Level.REGION)
            yield Known(place.name, 1 + PLACE, links, "")


def word_counts(names: list[Known], words: list[str]) -> np.ndarray:
    """For each word, the names and the links that have it: by kind of name, and by its place in the name."""
    row_of = {word: row for row, word in enumerate(words)}
    cells, links = [], []
    for each in names:
        parts = each.name.replace("-", " ").split()
        kind = each.kind if each.source else KINDS
        for at, word in enumerate(parts):
            if word in row_of:
                place = (
                    ALONE
                    if len(parts) == 1
                    else FIRST
                    if not at
                    else LAST
                    if at == len(parts) - 1
                    else MIDDLE
                )
                cells.append((row_of[word], kind * 4 + place))
                links.append(each.links)
    counts = np.zeros((2, len(words), (KINDS + 1) * 4), np.float32)
    for counted, weights in zip(counts, (1, links), strict=True):
        np.add.at(counted, tuple(np.transpose(cells)), weights)
    return counts


def titles(names: list[Known], lang: str) -> dict[str, int]:
    """Names of several words, each with a class that tells its commonest kind, and whether it is well linked.

    People are left out, since their words give them away, and so are other wikis' names of no known kind.
    """
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    wanted = set()
    for each in names:
        parts = each.name.replace("-", " ").split()
        if 1 < len(parts) <= LONGEST_TITLE and parts[0][0].isupper() and not parts[-1][0].islower():
            key = name_key(each.name)
            votes[key][each.kind] += 0.5 + each.links
            if each.source == lang or (each.kind and each.links):
                wanted.add(key)
    classes = {}
    for key in sorted(wanted):
        kind = max(votes[key], key=lambda kind: (kind > 0, votes[key][kind]))
        well_linked = votes[key].total() > WELL_LINKED
        if kind != 1 + PERSON or well_linked:
            classes[key] = 1 + 2 * kind + well_linked
    return classes
