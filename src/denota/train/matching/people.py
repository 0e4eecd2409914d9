"""Given names by gender, and people from beyond the three languages, whose names are spelt in many ways."""

import random
import re
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module
from typing import Any

from anyascii import anyascii
from faker import Faker
from rapidfuzz.distance import OSA

from denota.text.normalize import fold

_LOCALES = ("en_US", "en_IE", "pt_BR", "pt_PT", "es_ES", "es_MX", "es_CO", "es_AR", "it_IT", "fr_FR", "de_DE")
_TRANSLITERATED = ("ru_RU", "ru_RU", "uk_UA", "bg_BG", "el_GR", "de_DE", "da_DK", "pl_PL", "tr_TR", "en_PK")
# Model-written.
_ARABIC = """Muhammad Ahmad Mahmud Mustafa Husayn Hasan Ibrahim Khalid Umar Uthman Yusuf Sulayman Tariq Walid Faysal
Jamal Karim Nasir Qasim Rashid Said Salih Yasir Abdullah Abdulaziz Abdulkarim Abdulhamid Abdullatif Nuruddin Zakariya"""
# Spellings of one sound in the common ways of transliterating. Model-written.
_ONE_SOUND = """iy$|y$|i$|ii$|ij$ ^ye|^e|^ie|^je ^yu|^iu|^ju|^you ya|ia|ja sh|ch|sch kh|ch|h zh|j ch|tch|tsch ts|tz|c
u|ou u|o a|e v|w ov$|off$|ow$ q|k ks|x j|dj|dzh f|ph y|i ay|ei|ai i|ee s|ss m|mm l|ll g|h ö|oe ü|ue ä|ae ø|oe å|aa th|t"""


def _provider(locale: str) -> Any:
    return import_module(f"faker.providers.person.{locale}").Provider


@cache
def given_names() -> tuple[set[str], set[str]]:
    """Men's and women's, folded, by how most of Faker's locales have them: Maria is a man's second name in a few."""
    votes: Counter[str] = Counter()
    for provider in map(_provider, _LOCALES):
        votes.update({fold(name) for name in provider.first_names_male if name.isalpha()})
        votes.subtract({fold(name) for name in provider.first_names_female if name.isalpha()})
    return {name for name in votes if votes[name] > 0}, {name for name in votes if votes[name] < 0}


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
    name = " ".join(getattr(faker, f"{part}_name_{sex}")() for part in ("first", "last"))
    return name if chance.random() < 0.3 or fold(name).isascii() else anyascii(name)


def respelt(name: str, chance: random.Random) -> str:
    """As another way of transliterating has it."""
    words = (name if fold(name).isascii() else anyascii(name)).lower().split()
    for spellings in chance.sample(_ONE_SOUND.split(), chance.randint(3, 14)):
        old, new = chance.sample(spellings.split("|"), 2)
        words = [re.sub(old, new.strip("^$"), word, count=1) for word in words]
    text = re.sub(r"\babd[eu]l(?=\w{4})", chance.choice(["abdul ", "abdel ", "abdul"]), " ".join(words))
    return re.sub(r"\b[ae]l-", chance.choice(["al-", "el ", "al", ""]), text).title()


@cache
def _syllables() -> dict[str, tuple[list[str], list[str]]]:
    """Family names, and the syllables of given names."""
    chinese, korean, vietnamese = map(_provider, ("zh_CN", "ko_KR", "vi_VN"))
    return {
        joint: (
            [anyascii(name).title() for name in list(provider.last_names)[:40]],
            sorted({anyascii(piece).lower() for name in provider.first_names for piece in split(name)}),
        )
        for joint, provider, split in (("", chinese, list), ("-", korean, list), (" ", vietnamese, str.split))
    }


def east_asian_person(chance: random.Random) -> str:
    joint, (families, syllables) = chance.choice(list(_syllables().items()))
    family = chance.choice(families)
    family = {"Gim": "Kim", "I": "Lee", "Bag": "Park", "Choe": "Choi"}.get(family, family)
    given = joint.join(chance.sample(syllables, chance.choice([1, 2, 2, 2])))
    return f"{family} {given.title() if joint == ' ' else given.capitalize()}"


def east_asian_neighbour(name: str, chance: random.Random) -> str | None:
    """Someone else, one letter apart, whose name is as real."""
    known = sorted({each.lower() for both in _syllables().values() for names in both for each in names})
    pieces = [
        (found.start(), each)
        for each in known
        if len(each) > 1
        for found in re.finditer(rf"\b{each}|{each}\b", name.lower())
    ]
    if not pieces:
        return None
    at, old = chance.choice(pieces)
    near = [each for each in known if OSA.distance(each, old) == 1]
    return (name[:at] + chance.choice(near) + name[at + len(old) :]).title() if near else None
