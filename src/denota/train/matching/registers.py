"""Made-up private people and small firms, among whom many names are nearly alike, as in a real register."""

import random
from collections.abc import Iterator
from itertools import count
from string import ascii_uppercase

from faker import Faker

from denota.names.parse import parse
from denota.names.parts import Gender
from denota.text.languages import language
from denota.train.generation.frames import frames_of
from denota.train.matching.people import east_asian_person, transliterated_person
from denota.train.matching.things import Thing
from denota.train.matching.wording import FORMS, GENERATIONS, LINES, PLACES, Reworder

# Model-written.
_BODIES = {
    "en": """{place} Savings Bank|First National Bank of {place}|{place} High School|{place} Community College|
{place} General Hospital|{place} Chamber of Commerce|University of {place}|{place} Water Authority|
{side} {place} Housing Association|{place} Teachers Union Local {number}|{place} Fund {numeral}|
{number} {place} Street LLC""",
    "pt": """Câmara Municipal de {place}|Santa Casa da Misericórdia de {place}|Escola Secundária de {place}|
Hospital de {place}|Associação Comercial de {place}|Cooperativa Agrícola de {place} {side}|
{number}ª Vara de {place}|Fundo {place} {numeral}""",
    "es": """Ayuntamiento de {place}|Caja Rural de {place}|Hospital General de {place}|Universidad de {place}|
Cámara de Comercio de {place}|Cooperativa {place} {side}|Escuela Primaria {number} de {place}|Fondo {place} {numeral}""",
}
_FOREIGN = 0.25
_FAMILY = 0.3  # the chance of one more who is named nearly alike


class Register:
    def __init__(self, lang: str, brands: list[str], places: list[str], chance: random.Random) -> None:
        frames = frames_of(language(lang))
        self._faker = Faker(frames.people if frames else None)
        self._faker.seed_instance(chance.getrandbits(32))
        self._lang, self._brands, self._places, self._chance = lang, brands, places, chance
        self._wording = Reworder(lang, chance)
        self._one_of = self._wording.one_of
        self._given = sorted({self._faker.first_name() for _ in range(3000)})
        self._surnames = [self._faker.last_name() for _ in range(4000)]

    def things(self, number: int, share_of_people: float) -> list[Thing]:
        found: list[Thing] = []
        while len(found) < number:
            is_person = self._chance.random() < share_of_people
            if is_person and self._chance.random() < _FOREIGN:
                found.append(self._foreigner())
                continue
            names = self._family() if is_person else self._firms()
            alike = [next(names)]
            while self._chance.random() < _FAMILY:
                alike.append(next(names))
            found += (Thing(name, "PER" if is_person else "ORG") for name in dict.fromkeys(alike))
        return found

    def _foreigner(self) -> Thing:
        if self._chance.random() < 0.55:
            return Thing(east_asian_person(self._chance), "PER")
        return Thing(transliterated_person(self._chance), "PER", is_transliterated=True)

    def _family(self) -> Iterator[str]:
        chance = self._chance
        given, family, middle = chance.choice(self._given), chance.choice(self._surnames), self._middle()
        if chance.random() < 0.25 and parse(f"{given} {family}").gender == Gender.MALE:
            suffixes = {
                parse(f"A B {each}", "PER").core[-1].meaning: each
                for each in (self._one_of(GENERATIONS) for _ in range(3))
            }
            for suffix in suffixes.values():
                yield " ".join(filter(None, [given, middle, family, suffix]))
        while True:
            second = [chance.choice(self._surnames)] * (self._lang == "es" and chance.random() < 0.75)
            yield " ".join(filter(None, [given, middle, family, *second]))
            roll = chance.random()
            if roll < 0.25:
                given = chance.choice([name for name in self._given if name[:2] == given[:2]])
            elif roll < 0.55 and middle:
                middle = self._middle() or middle
            elif roll < 0.8:
                given = chance.choice(self._given)
            else:
                family = chance.choice([name for name in self._surnames if name[:2] == family[:2]])

    def _middle(self) -> str:
        chance = self._chance
        if self._lang == "pt":
            return chance.choice(["", chance.choice(self._given), *chance.sample(self._surnames, 2)])
        other = chance.choice(self._given)
        return chance.choice(["", "", "", other, *[f"{other[0]}."] * 2 * (self._lang == "en")])

    def _firms(self) -> Iterator[str]:
        chance = self._chance
        if chance.random() < 0.25:
            pattern, place = self._one_of(_BODIES), chance.choice(self._places)
            while True:
                numeral = self._wording.spelt(chance.randint(1, 12))
                yield pattern.format(
                    place=place, side=self._one_of(PLACES), number=chance.randint(1, 400), numeral=numeral
                )
                if pattern.count("{") == 1:
                    place = chance.choice([each for each in self._places if each[0] == place[0]])
        one, other = chance.sample(self._surnames, 2)
        initials = "".join(chance.sample(ascii_uppercase, 3))
        brand = chance.choice([one, f"{one} & {other}", initials, *chance.sample(self._brands, 4)])
        # Sister companies differ in their line, their country or their number.
        trade, series = self._one_of(LINES), chance.choice(["line"] * 5 + ["place", "number"])
        for value in count(chance.choice([1, 1, 2, 5, chance.randint(1, 2000)])):
            if series == "line":
                trade = self._one_of(LINES) if chance.random() < 0.85 else ""
            words = [trade, brand] if self._lang != "en" and chance.random() < 0.6 else [brand, trade]
            if series != "line":
                words.append(self._one_of(PLACES) if series == "place" else self._wording.spelt(value))
            yield " ".join(filter(None, [*words, self._one_of(FORMS) if chance.random() < 0.6 else ""]))
