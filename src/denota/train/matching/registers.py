"""Made-up private people and small firms, among whom many names are nearly alike, as in a real register."""

import random
from collections.abc import Iterator

from faker import Faker

from denota.languages import language
from denota.train.generation.frames import frames_of
from denota.train.matching.messes import FORMS, Messer
from denota.train.matching.things import Thing

# Model-written.
_TRADES = {
    "en": """Logistics|Dental|Consulting|Construction|Engineering|Motors|Foods|Insurance|Plumbing|Electric|Pharmacy|Realty|
Transport|Capital|Medical Center|Auto Parts|Financial Services|Manufacturing|Technologies|Air Lines|Steel|Roofing|Bakery|
Energy|Media|Travel|Property Management|Electrical Supply|Systems|Health Care|Furniture|Associates|Industries|Printing""",
    "pt": """Transportes|Construções|Engenharia|Consultoria|Alimentos|Seguros|Imobiliária|Automóveis|Informática|Têxtil|
Distribuidora|Serviços Médicos|Materiais de Construção|Comércio e Indústria|Contabilidade|Energia|Turismo|Advogados""",
    "es": """Transportes|Construcciones|Ingeniería|Consultores|Alimentación|Seguros|Inmobiliaria|Automóviles|Informática|
Distribuciones|Servicios Médicos|Suministros Industriales|Inversiones|Asesores|Energía|Viajes|Abogados|Textil""",
}
_BODIES = {
    "en": """{place} Savings Bank|First National Bank of {place}|{place} High School|{place} Community College|
{place} General Hospital|{place} Chamber of Commerce|University of {place}|{place} Water Authority|
{side} {place} Housing Association|{place} Teachers Union Local {number}|{place} Fund {numeral}""",
    "pt": """Câmara Municipal de {place}|Santa Casa da Misericórdia de {place}|Escola Secundária de {place}|
Hospital de {place}|Associação Comercial de {place}|Cooperativa Agrícola de {place} {side}|Fundo {place} {numeral}""",
    "es": """Ayuntamiento de {place}|Caja Rural de {place}|Hospital General de {place}|Universidad de {place}|
Cámara de Comercio de {place}|Cooperativa {place} {side}|Escuela Primaria {number} de {place}|Fondo {place} {numeral}""",
}
_SIDES = {"en": "North|South|East|West", "pt": "Norte|Sul|Leste|Oeste", "es": "Norte|Sur|Este|Oeste"}
_FAMILY = 0.3  # the chance of one more who is named nearly alike


class Register:
    def __init__(self, lang: str, brands: list[str], places: list[str], chance: random.Random) -> None:
        frames = frames_of(language(lang))
        self._faker = Faker(frames.people if frames else None)
        self._faker.seed_instance(chance.getrandbits(32))
        self._lang, self._brands, self._places, self._chance = lang, brands, places, chance
        self._one_of = Messer(lang, chance).one_of
        self._given = sorted({self._faker.first_name() for _ in range(3000)})
        self._surnames = [self._faker.last_name() for _ in range(4000)]

    def things(self, count: int, share_of_people: float) -> list[Thing]:
        found: list[Thing] = []
        while len(found) < count:
            is_person = self._chance.random() < share_of_people
            names = self._family() if is_person else self._firms()
            alike = [next(names)]
            while self._chance.random() < _FAMILY:
                alike.append(next(names))
            found += (Thing(name, "PER" if is_person else "ORG") for name in dict.fromkeys(alike))
        return found

    def _family(self) -> Iterator[str]:
        chance = self._chance
        given, family, middle = chance.choice(self._given), chance.choice(self._surnames), self._middle()
        while True:
            second = [chance.choice(self._surnames)] * (
                self._lang == "es" and not middle and chance.random() < 0.8
            )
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
            pattern, place = self._one_of(_BODIES).strip(), chance.choice(self._places)
            while True:
                numeral = chance.choice(["I", "II", "III", "IV", "2", "3"])
                yield pattern.format(
                    place=place, side=self._one_of(_SIDES), number=chance.randint(1, 400), numeral=numeral
                )
                if pattern.count("{") == 1:
                    place = chance.choice([each for each in self._places if each[0] == place[0]])
        one, other = chance.sample(self._surnames, 2)
        brand = chance.choice([one, f"{one} & {other}", *chance.sample(self._brands, 3)])
        while True:
            trade = self._one_of(_TRADES).strip() if chance.random() < 0.85 else ""
            words = [trade, brand] if self._lang != "en" and chance.random() < 0.6 else [brand, trade]
            yield " ".join(filter(None, [*words, self._one_of(FORMS) if chance.random() < 0.6 else ""]))
