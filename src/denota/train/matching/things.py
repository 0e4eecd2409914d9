"""The named things of the sample Wikipedias, with the other names that people have given them."""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz import fuzz

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import type_name
from denota.names.abbreviations import has_in_order
from denota.names.parse import parse
from denota.pipeline.recognize.crf import crf_for
from denota.text.lexicon import Lexicon
from denota.text.normalize import name_key, without_qualifier

_ALIKE = 62


@dataclass(slots=True)
class Thing:
    name: str
    type: str | None
    aliases: list[str] = field(default_factory=list)  # only those that a reader could match to the name
    row: int = -1
    fame: float = 0.0
    description: str = ""
    is_transliterated: bool = False


def things_in(wikis: Mapping[str, KnowledgeBase], withheld: Container[str]) -> dict[str, list[Thing]]:
    """By language. Whatever has a name whose key is `withheld` is left out, in every language."""
    cards = {lang: list(map(wiki.card, range(len(wiki)))) for lang, wiki in wikis.items()}
    titles = defaultdict(list)
    for card in (card for each in cards.values() for card in each if "qid" in card):
        titles[card["qid"]].append(card["name"])
    found: dict[str, list[Thing]] = {lang: [] for lang in wikis}
    for lang, wiki in wikis.items():
        facts, lexicon = wiki.facts(np.arange(len(wiki))), crf_for(lang).lexicon
        columns = (
            each.tolist()
            for each in (facts["type"], facts["outside"], facts["links"] + facts["mentions"] / 2)
        )
        for row, (card, code, is_outside, fame) in enumerate(zip(cards[lang], *columns, strict=True)):
            name, kind = card["name"], type_name(code)
            others = [*map(without_qualifier, card.get("aliases", ())), *titles.get(card.get("qid"), ())]
            if (
                is_outside
                or not _is_proper(name)
                or any(name_key(each) in withheld for each in (name, *others))
            ):
                continue
            aliases = [
                each
                for each in dict.fromkeys(others)
                if each != name and _resembles(each, name, kind, lexicon)
            ]
            found[lang].append(Thing(name, kind, aliases, row, fame, card.get("description", "")))
    return found


def _is_proper(name: str) -> bool:
    last = name.rpartition(" ")[2]
    return name[:1].isupper() and last[:1].isupper() and ":" not in name and not name.startswith("List")


def _resembles(alias: str, name: str, kind: str | None, lexicon: Lexicon) -> bool:
    one, other = parse(alias), parse(name)
    if not one.words or not other.words or "/" in alias:
        return False
    if len(one.key) > 2 and has_in_order("".join(part.word[0] for part in other.parts), one.key):
        return kind != "PER"
    # A person's page also has redirects from their bands, their laws and their deaths.
    if kind == "PER" and any(
        word not in other.words and lexicon.word(word).is_ordinary and len(word) > 3 for word in one.words
    ):
        return False
    return (
        max(fuzz.token_set_ratio(" ".join(one.words), " ".join(other.words)), fuzz.ratio(one.key, other.key))
        >= _ALIKE
    )
