"""Make up a list's rows: for a wiki's entities as users write them, and for private namesakes of those."""

import math
import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from faker import Faker

from denota.kb.additions import Entry
from denota.kb.align.evidence import name_rarity
from denota.kb.implied import base_name
from denota.kb.layer import Layer
from denota.kb.schema import type_name
from denota.names.parse import parse
from denota.names.parts import Tag
from denota.names.vocabulary import shipped_vocabulary
from denota.pipeline.recognize.crf import crf_for
from denota.text.dates import years_in
from denota.text.languages import language
from denota.text.normalize import fold
from denota.train.generation.frames import frames_of

# Model-written, as are the notes: what a list may say that tells nothing of who someone is.
_LEGAL_FORMS = {
    "en": "{} Inc.|{}, Inc.|{} Corp|{} Corporation|The {} Company|{} Co|{} Ltd|{} Limited|{} plc|{} LLC|{} AG|{} S.A.",
    "pt": "{} S.A.|{} S/A|{} Ltda.|{}, Lda|{} SA|{} Inc.|{} Corp|The {} Company",
    "es": "{} S.A.|{}, S.A.|{} S.L.|{} S.A. de C.V.|{} Inc.|{} Corp|The {} Company",
}
_NOTES = """Key account|Client since {year}|Contact: {surname}|{city}|Added in {year}|Watch list|Ref. {year}|High priority|
Cliente desde {year}|Ver processo {year}|Revisar|Conta principal|Pendiente de revisión|See file|Active"""
_GENERATIONS = {"en": "Jr.|III|Jr", "pt": "Filho|Neto|Júnior", "es": "Jr.|hijo"}
# A name of this rarity is as often a private person's as the wiki's. Each 0.38 less makes that ten times likelier.
_EVEN_RARITY, _STEEPNESS, _RARITY_OF_A_PLACE = 0.78, 6.0, 0.3
_MOST_NAMESAKES = 8.0
_FAMOUS = 30  # links


class MadeUp(NamedTuple):
    entry: Entry
    source: int  # the wiki's row that it was made from
    is_same: bool
    weight: float  # how often lists have such a row


class _Page(NamedTuple):
    row: int
    name: str
    type: str | None
    links: int
    aliases: list[str]
    text: str


def private_bearers(name: str) -> float:
    """How many private people of this name are on lists, for each time that the wiki's is."""
    rarity = name_rarity(name, "PER") + _RARITY_OF_A_PLACE * (len(parse(name, "PER").core) - 2)
    return min(math.exp(_STEEPNESS * (_EVEN_RARITY - rarity)), _MOST_NAMESAKES)


class EntryMaker:
    def __init__(self, wiki: Layer, summaries: Mapping[str, str], chance: random.Random) -> None:
        """`summaries` are short descriptions by title, which were not taken from the articles' text."""
        self._wiki, self._summaries, self._chance, self._lang = wiki, summaries, chance, wiki.stems
        frames = frames_of(language(self._lang))
        self._faker = Faker(frames.people if frames else None)
        self._faker.seed_instance(chance.getrandbits(32))
        self._said: dict[str | None, list[str]] = {}

    def rows_for(self, row: int) -> Iterator[MadeUp]:
        page = self._page(row)
        # Lists favour the famous, and people and bodies.
        weight = (1 + min(page.links, _FAMOUS)) ** 0.35 * (1 if page.type in ("PER", "ORG", "LOC") else 0.25)
        yield MadeUp(self.own_entry(row), row, True, weight)
        for names, kind, share in self._namesakes(page):
            entry = self._entry(
                names, kind, self._strangers_description(kind), self._chance.randint(1850, 2000)
            )
            if self._chance.random() < 0.002:
                entry["same_as"] = ["Q1"]
            yield MadeUp(entry, row, False, share)

    def own_entry(self, row: int) -> Entry:
        page, chance = self._page(row), self._chance
        if summary := self._summary(page):
            self._said.setdefault(page.type, []).append(summary)
        # A list may also say something of it that its article does not.
        other_words = self._strangers_description(page.type)
        description = chance.choices([summary, self._note(), other_words], [0.68, 0.3, 0.02])[0]
        year = next(iter(years_in(page.text[:150])), None) if page.type == "PER" else None
        if year and chance.random() < 0.05:
            year += chance.choice([-1, 1, 30])
        entry = self._entry(self._own_names(page), page.type, description, year)
        qid = self._wiki.card(row).get("qid", "Q1")
        return entry | {"same_as": [qid]} if chance.random() < 0.06 else entry

    def _page(self, row: int) -> _Page:
        card, (facts,) = self._wiki.card(row), self._wiki.facts(np.array([row]))
        kind = type_name(facts["type"])
        aliases = [each for each in card.get("aliases", ()) if each[:1].isupper() and "(" not in each]
        name = base_name(card["name"], kind) if kind == "LOC" else card["name"]
        return _Page(row, name, kind, int(facts["links"]), aliases, card.get("description", ""))

    def _own_names(self, page: _Page) -> list[str]:
        roll, name = self._chance.random(), page.name
        longer = [each for each in page.aliases if len(each) > len(name) and name.split()[-1] in each]
        if longer and roll < 0.3:
            return [self._chance.choice(longer), *[name] * (roll < 0.2)]
        if page.type in ("PER", "ORG") and roll > 0.9:  # a stage name, or a brand
            return [self._faker.name() if page.type == "PER" else self._faker.company(), name]
        if page.type == "PER" and roll < 0.45:
            return [self._legal_name(name), name]
        if page.type == "ORG" and roll < 0.55:
            return [self._with_legal_form(name), *[name] * (roll < 0.2)]
        return [
            name,
            *self._chance.sample(page.aliases, min(len(page.aliases), self._chance.choice([0, 0, 0, 1, 2]))),
        ]

    def _namesakes(self, page: _Page) -> Iterator[tuple[list[str], str, float]]:
        """Each one's names, type and weight."""
        chance, name = self._chance, page.name
        parsed = parse(name, page.type)
        if page.type == "PER":
            yield (
                [self._legal_name(name), name] if chance.random() < 0.3 else [name],
                "PER",
                private_bearers(name) + 0.01,
            )
            if chance.random() < 0.15 and not parsed.meanings(Tag.GENERATION):
                yield [f"{name} {self._one_of(_GENERATIONS[self._lang])}", name], "PER", 0.3
        elif parse(name).type == "PER" and chance.random() < 0.5:
            yield [name], "PER", private_bearers(name) + 0.1
        if page.type != "PER" or chance.random() < 0.2:
            # Firms take any word for a name, but keep clear of a well-known firm's.
            weight = 0.01 + self._appeal(name) * (0.3 / (1 + page.links / 2) if page.type == "ORG" else 1.5)
            roll = chance.random()
            yield (
                [self._with_legal_form(name), *[name] * (roll < 0.2)] if roll < 0.55 else [name],
                "ORG",
                weight,
            )
        if page.type == "LOC":
            yield [name], "LOC", 0.02 + math.exp(3 * (0.3 - name_rarity(name, "LOC"))) / (1 + page.links / 3)
        if short := [each for each in (name, *page.aliases) if " " not in each]:
            # Someone else's short name, or acronym.
            alias, is_person = chance.choice(short), chance.random() < 0.5
            own = self._faker.name() if is_person else self._faker.company()
            yield (
                [own, alias] if chance.random() < 0.7 else [alias],
                "PER" if is_person else "ORG",
                0.4 * self._appeal(alias),
            )

    def _appeal(self, name: str) -> float:
        """To those who choose a name. A coined word is seldom taken twice, unlike a surname or a few letters."""
        lexicon, vocabulary = crf_for(self._lang).lexicon, shipped_vocabulary()
        is_coined = any(
            len(word) > 4 and not lexicon.word(word).is_ordinary and vocabulary.word(word).personal <= 0.5
            for word in parse(name, "ORG").words
        )
        rarity = min(name_rarity(name, "ORG"), 0.5 if len(name) <= 4 else math.inf)
        return math.exp(2.5 * (0.4 - rarity)) * (0.2 if is_coined else 1)

    def _entry(self, names: list[str], kind: str | None, description: str, born: int | None) -> Entry:
        chance = self._chance
        name, *aliases = (each.upper() for each in names) if chance.random() < 0.25 else names
        entry = {
            "name": name,
            "aliases": aliases,
            "type": kind if chance.random() < 0.6 else None,
            "description": description if chance.random() < 0.5 else None,
            "dates": f"{born}-" if born and kind == "PER" and chance.random() < 0.2 else None,
        }
        return {field: value for field, value in entry.items() if value}

    def _summary(self, page: _Page) -> str:
        """Without one, a few words from the middle of its opening sentence."""
        if summary := self._summaries.get(self._wiki.id(page.row)):
            return summary
        own = set(fold(page.name).split())
        words = page.text.rpartition(") ")[2] if ") " in page.text[:150] else page.text
        kept = [word for word in words.split()[:14] if fold(word) not in own]
        start = self._chance.randint(0, 3)
        return " ".join(kept[start : start + self._chance.randint(3, 9)])

    def _strangers_description(self, kind: str | None) -> str:
        """Some are public figures too, and a few of those in the same line."""
        roll = self._chance.random()
        if roll < 0.25:
            return self._note()
        if said := self._said.get(kind) if roll < 0.6 or kind != "PER" else None:
            return self._chance.choice(said)
        trades = language(self._lang).wiki.kinds.trades.split()
        job = (
            self._chance.choice(trades) if trades and self._chance.random() < 0.8 else str(self._faker.job())
        )
        return job + f", {self._faker.city()}" * (roll < 0.8)

    def _note(self) -> str:
        faker = self._faker
        return self._one_of(_NOTES).format(year=faker.year(), surname=faker.last_name(), city=faker.city())

    def _legal_name(self, name: str) -> str:
        first, *rest = name.split()
        middle = [self._faker.first_name()] * (self._chance.random() < 0.6)
        surnames = [self._faker.last_name() for _ in range(self._chance.randint(not (middle and rest), 2))]
        before = self._chance.randint(0, len(surnames)) if self._lang != "en" else len(surnames)
        given = [*middle, first] if self._chance.random() < 0.3 else [first, *middle]
        return " ".join([*given, *surnames[:before], *rest, *surnames[before:]])

    def _with_legal_form(self, name: str) -> str:
        has_one = parse(name, "ORG").meanings(Tag.LEGAL_FORM)
        return name if has_one else self._one_of(_LEGAL_FORMS[self._lang]).format(name.removeprefix("The "))

    def _one_of(self, choices: str) -> str:
        return self._chance.choice(choices.split("|")).strip()
