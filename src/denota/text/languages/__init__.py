"""A language is a folder of data, here or in the user's data folder: language.toml and the files beside it."""

import hashlib
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from denota.errors import DenotaError, UsageError
from denota.support.homes import data_folder
from denota.text.normalize import fold, name_key

_SETTINGS = "language.toml"
Words = frozenset[str]
# Names are compared with these both as written and folded. Not the calendar: folded, março is the name Marco.
_ALSO_FOLDED = ("articles", "particles", "loose_particles", "honorifics", "legal_forms")


@dataclass(frozen=True)
class TypeWords:
    """What tells a page's type. Lists are split at spaces, and `_` joins the words of a phrase."""

    head_comes_last: bool = False  # "rock band", as against "banda de rock"
    nouns: dict[str, str] = field(default_factory=dict)  # by type, as are the next two
    title_starts: dict[str, str] = field(default_factory=dict)
    title_ends: dict[str, str] = field(default_factory=dict)
    feminine_endings: dict[str, str] = field(default_factory=dict)
    phrase_ends: str = ""
    conjunctions: str = ""
    modifiers: str = ""
    modifier_endings: str = ""
    copulas: str = ""
    one_of: str = ""
    indefinite_articles: str = ""
    fictional: str = ""
    born: str = ""
    callings: str = ""
    trades: str = ""
    not_given_names: str = ""


@dataclass(frozen=True)
class WikiNames:
    """What the language's Wikipedia calls things."""

    link_trail: str = "a-z"
    decimal_mark: str = ","
    disambiguation_suffix: str = " (disambiguation)"
    infobox_prefix: str = "infobox "
    file_namespaces: list[str] = field(default_factory=list)
    category_namespaces: list[str] = field(default_factory=list)
    other_namespaces: list[str] = field(default_factory=list)
    own_prefixes: list[str] = field(default_factory=list)
    disambiguation_templates: list[str] = field(default_factory=list)
    not_disambiguation_templates: list[str] = field(default_factory=list)
    disambiguation_descriptions: list[str] = field(default_factory=list)
    may_refer: list[str] = field(default_factory=list)
    refers: list[str] = field(default_factory=list)
    several_meanings: list[str] = field(default_factory=list)
    also_words: list[str] = field(default_factory=list)
    text_templates: dict[str, str] = field(default_factory=dict)
    person_templates: list[str] = field(default_factory=list)
    soloist_values: list[str] = field(default_factory=list)
    person_or_band: list[str] = field(default_factory=list)
    person_fields: list[str] = field(default_factory=list)
    person_categories: list[str] = field(default_factory=list)
    population_fields: list[str] = field(default_factory=list)
    area_fields: dict[str, float] = field(default_factory=dict)
    area_units: dict[str, float] = field(default_factory=dict)
    number_words: dict[str, float] = field(default_factory=dict)
    range_words: list[str] = field(default_factory=list)
    year_words: list[str] = field(default_factory=list)
    position_templates: list[str] = field(default_factory=list)
    position_fields: list[str] = field(default_factory=list)
    latitude_fields: list[str] = field(default_factory=list)
    longitude_fields: list[str] = field(default_factory=list)
    compass: dict[str, str] = field(default_factory=lambda: {"l": "e", "o": "w"})
    infoboxes: dict[str, list[str]] = field(default_factory=dict)
    kinds: TypeWords = field(default_factory=TypeWords)


@dataclass(frozen=True)
class NameWords:
    """The words that have a set part in names. Lists are split at spaces, and the last four at commas."""

    mens_titles: str = ""
    womens_titles: str = ""
    forms_of_address: str = ""
    generations: dict[str, str] = field(default_factory=dict)  # each with its spellings
    body_heads: str = ""
    lines_of_business: str = ""
    place_heads: str = ""
    numbers: str = ""
    care_of: str = ""
    trading_as: str = ""
    also_called: str = ""  # what opens a sentence that gives other names
    also: str = ""  # which does so only as a description's first word


@dataclass(frozen=True)
class KindWords:
    """What tells an entity's kind, and the role that a text gives a person. Lists are as in `TypeWords`."""

    clause_starts: str = ""  # which end a list of occupations
    elsewhere: str = ""  # after which a description may name a place's neighbours
    nouns: dict[str, str] = field(default_factory=dict)  # by kind, as is the next
    infoboxes: dict[str, list[str]] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)


class PlaceNames(NamedTuple):
    names: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()
    demonyms: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Language:
    folder: Path
    code: str
    name: str
    stop_words: Words
    stemmer: str | None = None  # Snowball's
    tesseract: str | None = None  # its name for the language
    locales: list[str] = field(default_factory=list)  # of CLDR, for the names of countries
    airport_names: list[str] = field(default_factory=list)  # with {} for a town or a namesake
    countries: list[str] = field(default_factory=list)
    own_letters: str = ""
    places_take_articles: bool = False  # towns too, so that one does not mark a club or a firm
    sure_shares: tuple[float, float] = (0.35, 0.9)
    example: str = ""
    endings: Words = frozenset()
    articles: Words = frozenset()
    particles: Words = frozenset()
    loose_particles: Words = frozenset()
    conjunctions: Words = frozenset()
    within_words: Words = frozenset()
    honorifics: Words = frozenset()
    trades: Words = frozenset()
    legal_forms: Words = frozenset()
    abbreviations: Words = frozenset()
    before_numbers: Words = frozenset()
    calendar: Words = frozenset()
    district_words: Words = frozenset()
    town_words: Words = frozenset()
    street_words: Words = frozenset()
    region_words: Words = frozenset()
    area_words: Words = frozenset()
    place_words: Words = frozenset()
    demonym_endings: dict[str, list[str]] = field(default_factory=dict)
    plurals: dict[str, str] = field(default_factory=dict)
    short_forms: dict[str, str] = field(default_factory=dict)
    other_readings: dict[str, str] = field(default_factory=dict)
    nicknames: dict[str, str] = field(default_factory=dict)  # each given name's, beside those of English
    contractions: dict[str, str] = field(default_factory=dict)
    names: NameWords = field(default_factory=NameWords)
    wiki: WikiNames = field(default_factory=WikiNames)

    @property
    def recognizer_path(self) -> Path:
        return self.folder / "recognizer.npz"

    @cached_property
    def units(self) -> dict[str, str]:
        """Folded words for kinds of place, each with its kind: town, district or region."""
        kinds = {"town": self.town_words, "district": self.district_words, "region": self.region_words}
        return {fold(word): kind for kind, words in kinds.items() for word in words}

    @cached_property
    def country_keys(self) -> list[str]:
        return list(map(name_key, self.countries))

    @cached_property
    def kinds(self) -> KindWords:
        path = self.folder / "kinds.toml"
        with _blaming(path):
            return KindWords(**tomllib.loads(path.read_text("utf-8-sig"))) if path.exists() else KindWords()

    def demonym_forms(self, word: str) -> list[str]:
        ending = next((ending for ending in self.demonym_endings if word.endswith(ending)), "")
        return [word, *(word.removesuffix(ending) + other for other in self.demonym_endings.get(ending, ()))]

    @cached_property
    def places(self) -> dict[str, PlaceNames]:
        """By the place's code."""
        path = self.folder / "places.tsv"
        lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
        rows = (line.split("\t") for line in lines if line.strip() and not line.startswith("#"))
        return {
            code.strip(): PlaceNames(
                *(tuple(filter(None, map(str.strip, cell.split(",")))) for cell in cells[:3])
            )
            for code, *cells in rows
        }


@cache
def _folders() -> dict[str, Path]:
    """The user's own cannot take a shipped language's place, since stored KBs and models rest on those."""
    found = (
        path.parent
        for home in (data_folder() / "languages", Path(__file__).parent)
        for path in home.glob(f"*/{_SETTINGS}")
    )
    return dict(sorted({folder.name: folder for folder in found}.items()))


def language_codes() -> tuple[str, ...]:
    return tuple(_folders())


def all_languages() -> list[Language]:
    return list(map(language, _folders()))


@cache
def language(code: str) -> Language:
    if code not in _folders():
        raise UsageError(f"The language {code!r} is not supported. Use one of {', '.join(_folders())}.")
    path = _folders()[code] / _SETTINGS
    with _blaming(path):
        data: dict[str, Any] = tomllib.loads(path.read_text("utf-8-sig"))
        data |= {name: frozenset(words.split()) for name, words in data.pop("words", {}).items()}
        data |= {name: data[name].union(map(fold, data[name])) for name in _ALSO_FOLDED if name in data}
        data["names"] = NameWords(**data.get("names", {}))
        wiki = data.get("wiki", {})
        data["wiki"] = WikiNames(**wiki | {"kinds": TypeWords(**wiki.get("kinds", {}))})
        return Language(folder=path.parent, code=code, **data)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, AttributeError) as error:
        cause = (
            str(error)
            .rpartition("__init__() ")[2]
            .replace("keyword-only argument", "key")
            .replace("keyword argument", "key")
        )
        raise DenotaError(f"{path} cannot be read as a language: {cause}.") from error


@cache
def all_particles() -> frozenset[str]:
    return frozenset().union(*(each.particles for each in all_languages()))


def language_code(tag: str) -> str:
    """`pt-BR` and `PT` are both `pt`."""
    return language(re.split("[-_]", tag.strip().lower())[0]).code


@cache
def place_names_digest() -> str:
    """Changes with anything that a language says of places."""
    said = [
        (each.locales, each.airport_names, each.demonym_endings, each.places, sorted(each.units))
        for each in all_languages()
    ]
    return hashlib.sha256(ascii(said).encode()).hexdigest()[:8]
