"""The words that have a set part in names, of all the languages together, since a name keeps them in any text."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from denota.names.parts import Gender, Tag
from denota.names.vocabulary import skeleton
from denota.text.languages import all_languages
from denota.text.normalize import fold

_LONG_WORD = 8


def form_key(word: str) -> str:
    """Of one word of a legal form. A long one goes by its sound, for it is transliterated and mistyped in many ways."""
    return word if len(word) < _LONG_WORD else skeleton(word).upper()


class Tables:
    """All are folded."""

    def __init__(self) -> None:
        world = tomllib.loads(Path(__file__).with_name("world.toml").read_text("utf-8"))
        languages = all_languages()
        own = [lang.names for lang in languages]
        self.leading_forms, self.forms_that_are_words, self.letters_after_names, self.east_asian_surnames = (
            _words([world[name]])
            for name in (
                "leading_forms",
                "forms_that_are_words",
                "letters_after_names",
                "east_asian_surnames",
            )
        )
        self.legal_forms = {
            form_key(form): form for lang in languages for form in _words(lang.legal_forms)
        } | {
            "".join(map(form_key, fold(spelling).split())): form
            for form, others in world["legal_forms"].items()
            for spelling in (form, *filter(None, others.split(",")))
        }
        spellings = (
            fold(each) for form in world["legal_forms"].items() for each in ",".join(form).split(",")
        )
        self.legal_form_words = frozenset(each.replace(" ", "") for each in spellings if each).union(
            *(_words(lang.legal_forms) for lang in languages)
        )
        self.articles = _words(word for lang in languages for word in lang.articles)
        self.particles = self.articles | _words(
            word for lang in languages for word in lang.particles | lang.conjunctions
        )
        self.forms_of_address = _words(each.forms_of_address for each in own)
        self.titles = {
            **dict.fromkeys(self.forms_of_address, Gender.UNKNOWN),
            **dict.fromkeys(_words(word for lang in languages for word in lang.honorifics), Gender.UNKNOWN),
            **dict.fromkeys(_words(each.mens_titles for each in own), Gender.MALE),
            **dict.fromkeys(_words(each.womens_titles for each in own), Gender.FEMALE),
        }
        self.generations = {
            word: generation
            for each in own
            for generation, spellings in each.generations.items()
            for word in _words([spellings])
        }
        self.body_heads = _words(each.body_heads for each in own)
        self.place_heads = _words(each.place_heads for each in own).union(*(lang.units for lang in languages))
        self.generic = {
            **dict.fromkeys(_words(word for lang in languages for word in lang.area_words), Tag.PLACE),
            **dict.fromkeys(_words(each.lines_of_business for each in own), Tag.LINE),
            **dict.fromkeys(self.body_heads | self.place_heads, Tag.HEAD),
        }
        self.numbers = {
            word: int(value)
            for each in own
            for value, words in re.findall(r"(\d+)(\D+)", each.numbers)
            for word in _words([words])
        }
        self.conjunctions = _words(word for lang in languages for word in lang.conjunctions)
        self.care_of = _marker(each.care_of for each in own)
        self.trading_as = _marker(each.trading_as for each in own)
        also_called = _any_phrase(each.also_called for each in own)
        also = _any_phrase(each.also for each in own)
        self.also_called = re.compile(rf"(?:(?:^|(?<=[.;] )){also_called}|^{also}):? ", re.I)


def _words(lists: Iterable[str]) -> frozenset[str]:
    return frozenset(word for each in lists for word in fold(each).split())


def _any_phrase(lists: Iterable[str]) -> str:
    """A pattern that tries each before the phrases that it starts with."""
    phrases = {re.escape(each.strip()) for own in lists for each in own.split(",")} - {""}
    return f"(?:{'|'.join(sorted(phrases, reverse=True))})"


def _marker(lists: Iterable[str]) -> re.Pattern[str]:
    """Words between two names."""
    return re.compile(rf"(?<=[ (\[,]){_any_phrase(lists)}[:.]? (?=\S)", re.I)


tables = cache(Tables)
