"""Given names by gender, and people from beyond the three languages, whose names are spelt in many ways."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from anyascii import anyascii
from faker import Faker
from rapidfuzz.distance import OSA

from denota.names.tables import tables
from denota.text.normalize import fold

_LOCALES = """en_US en_GB en_IE en_NZ en_IN pt_BR pt_PT es_ES es_MX es_CO es_AR es_CL it_IT fr_FR de_DE nl_NL sv_SE pl_PL
tr_TR"""
_TRANSLITERATED = ("ru_RU", "ru_RU", "uk_UA", "bg_BG", "el_GR", "de_DE", "da_DK", "pl_PL", "tr_TR", "en_PK")
_WITH_PATRONYMICS = ("ru_RU", "uk_UA")
# Model-written.
_ARABIC = """Muhammad Ahmad Mahmud Mustafa Husayn Hasan Ibrahim Khalid Umar Uthman Yusuf Sulayman Tariq Walid Faysal
Jamal Karim Nasir Qasim Rashid Said Salih Yasir Abdullah Abdulaziz Abdulkarim Abdulhamid Abdullatif Nuruddin Zakariya"""
_KOREAN_AS_WRITTEN = "kim lee park choi jung kang cho yoon shin kwon ahn yoo"
# Spellings of one sound in the common ways of transliterating. Model-written.
_ONE_SOUND = """iy$|y$|i$|ii$|ij$ ^ye|^e|^ie|^je ^yu|^iu|^ju|^you ya|ia|ja sh|ch|sch kh|ch|h zh|j ch|tch|tsch ts|tz|c
u|ou u|o a|e v|w ov$|off$|ow$ q|k ks|x j|dj|dzh f|ph y|i ay|ei|ai i|ee s|ss m|mm l|ll g|h ö|oe ü|ue ä|ae ø|oe å|aa th|t"""


def _provider(locale: str) -> Any:
    return import_module(f"faker.providers.person.{locale}").Provider


@cache
def given_names() -> tuple[set[str], set[str]]:
    """Men's and women's, folded, where nearly all of Faker's locales agree: Maria is a man's second name in a few."""
    men, women = Counter[str](), Counter[str]()
    for provider in map(_provider, _LOCALES.split()):
        men.update({fold(name) for name in provider.first_names_male if name.isalpha()})
        women.update({fold(name) for name in provider.first_names_female if name.isalpha()})
    return {name for name in men if men[name] > 3 * women[name]}, {
        name for name in women if women[name] > 3 * men[name]
    }


@cache
def counterparts() -> dict[str, list[str]]:
    """Maria for Mario, and Daniel for Daniela."""
    men, women = given_names()
    by_stem = defaultdict(list)
    for name in sorted(men | women):
        by_stem[name.rstrip("aeos")].append(name)
    return {
        name: others
        for names in by_stem.values()
        for name in names
        if (others := [other.title() for other in names if (other in men) != (name in men)])
    }


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale)


def transliterated_person(chance: random.Random) -> str:
    """In the name's own script, or in the Latin one."""
    if chance.random() < 0.25:
        *given, family = chance.sample(_ARABIC.split(), chance.randint(2, 4))
        return " ".join([*given, chance.choice(["", "al-", "Al-"]) + family + "i" * (chance.random() < 0.6)])
    faker = _faker(chance.choice(_TRANSLITERATED))
    faker.seed_instance(chance.getrandbits(32))
    sex = chance.choice(["male", "female"])
    has_patronymic = faker.locales[0] in _WITH_PATRONYMICS and chance.random() < 0.6
    parts = ("first", "middle", "last") if has_patronymic else ("first", "last")
    name = " ".join(getattr(faker, f"{part}_name_{sex}")() for part in parts)
    return name if chance.random() < 0.3 or fold(name).isascii() else anyascii(name)


def with_other_patronymic(name: str, chance: random.Random) -> str | None:
    """Of a name that has one. They all end alike, and still tell two people apart."""
    words = name.split()
    for patronymics in _patronymics() if len(words) == 3 else ():
        if words[1] in patronymics:
            others = [each for each in patronymics if OSA.distance(each, words[1]) > 2]
            return f"{words[0]} {chance.choice(others)} {words[2]}"
    return None


@cache
def _patronymics() -> list[list[str]]:
    """Those of each language and sex, in each script."""
    return [
        sorted(map(spelt, names))
        for provider in map(_provider, _WITH_PATRONYMICS)
        for names in (provider.middle_names_male, provider.middle_names_female)
        for spelt in (str, anyascii)
    ]


def respelt(name: str, chance: random.Random) -> str:
    """As another way of transliterating has it."""
    words = (name if fold(name).isascii() else anyascii(name)).lower().split()
    for spellings in chance.sample(_ONE_SOUND.split(), chance.randint(3, 14)):
        old, new = chance.sample(spellings.split("|"), 2)
        words = [re.sub(old, new.strip("^$"), word, count=1) for word in words]
    text = re.sub(r"\babd[eu]l(?=\w{4})", chance.choice(["abdul ", "abdel ", "abdul"]), " ".join(words))
    return re.sub(r"\b[ae]l-", chance.choice(["al-", "el ", "al", ""]), text).title()


class _Syllables(NamedTuple):
    """Of one language's names."""

    joint: str  # between those of a given name
    families: list[str]
    given: list[str]

    def split(self, name: str) -> list[str]:
        """With what lies between them."""
        longest_first = sorted({*self.families, *self.given}, key=lambda each: (-len(each), each))
        return re.findall("|".join([*longest_first, "."]), name.lower())


@cache
def _syllables() -> list[_Syllables]:
    known = tables().east_asian_surnames
    return [
        _Syllables(
            joint,
            sorted(
                known.intersection(_KOREAN_AS_WRITTEN.split() * (joint == "-") + _latin(provider.last_names))
            ),
            _latin(
                each
                for name in (*provider.first_names_male, *provider.first_names_female)
                for each in split(name)
            ),
        )
        for joint, provider, split in (
            ("", _provider("zh_CN"), list),
            ("-", _provider("ko_KR"), list),
            (" ", _provider("vi_VN"), str.split),
        )
    ]


def _latin(syllables: Iterable[str]) -> list[str]:
    """A Korean `eo` is also written `u`."""
    found = {anyascii(each).lower() for each in syllables}
    return sorted(each for each in found | {each.replace("eo", "u") for each in found} if len(each) > 1)


def east_asian_person(chance: random.Random) -> str:
    joint, families, syllables = chance.choice(_syllables())
    given = joint.join(chance.sample(syllables, chance.choice([1, 2, 2, 2])))
    return f"{chance.choice(families).title()} {given.title() if joint == ' ' else given.capitalize()}"


def east_asian_neighbour(name: str, chance: random.Random) -> str | None:
    """Someone else, one letter apart, whose name is as real."""
    language = min(_syllables(), key=lambda each: len(each.split(name)))
    pieces = language.split(name)
    at = chance.choice([at for at, piece in enumerate(pieces) if piece.isalpha()])
    near = [
        each for each in (language.given if at else language.families) if OSA.distance(each, pieces[at]) == 1
    ]
    return "".join([*pieces[:at], chance.choice(near), *pieces[at + 1 :]]).title() if near else None
