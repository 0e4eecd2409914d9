"""The names that people use for places, beyond a gazetteer's own."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from babel import Locale, UnknownLocaleError

from denota.build.sources.records import SideName
from denota.errors import DenotaError
from denota.kb.countries import world
from denota.kb.schema import NameKind
from denota.text.languages import Language, PlaceNames, all_languages, all_particles, language
from denota.text.normalize import fold

Names = Iterator[tuple[str, int]]

TRANSLATED_REGIONS = Path(__file__).with_name("translated_regions.tsv")
_LATIN = re.compile(r"[ -ɏḀ-ỿ‘’]+")
# Where addresses and datelines carry a state's ISO code.
_POSTAL_COUNTRIES = ("AU", "BR", "CA", "MX", "US")


def table_rows(path: Path) -> Iterator[list[str]]:
    return (line.split("\t") for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))


def written_names(names: Iterable[str]) -> list[tuple[str, int]]:
    """Leaves out other scripts, and the lower-case transliterations that GeoNames makes of them."""
    return with_kinds(name for name in names if _LATIN.fullmatch(name) and name != name.lower())


def with_kinds(names: Iterable[str]) -> list[tuple[str, int]]:
    return [(name, NameKind.CODE if name.isupper() and len(name) <= 4 else NameKind.ALIAS) for name in names]


def coded_names(code: str, own_name: str = "") -> Names:
    """Everything known for an ISO 3166 or UN M49 code, or another key of places.tsv, in every language."""
    for lang in all_languages():
        names, abbreviations, demonyms = lang.places.get(code, PlaceNames())
        known = (_territories(locale).get(code) for locale in lang.locales)
        yield from ((name, NameKind.ALIAS) for name in (*known, *names) if name and name != own_name)
        yield from ((name, NameKind.ABBREVIATION) for name in abbreviations)
        yield from _demonym_forms(demonyms, lang)
    for cell, kind in zip(_translated_regions().get(code, ()), (NameKind.ALIAS, NameKind.PART), strict=False):
        yield from ((name, kind) for name in cell.split(","))
    if code in _with_demonyms():  # A dependency lists its sovereign's demonym, which should not lead to it.
        english = world()["countries"].get(code, {}).get("demonym", "")
        yield from _demonym_forms(filter(None, map(str.strip, english.split(","))), language("en"))
    country, _, postal = code.partition("-")
    if postal and country in _POSTAL_COUNTRIES:
        yield postal, NameKind.ABBREVIATION


@cache
def _translated_regions() -> dict[str, list[str]]:
    return {code: cells for code, *cells in table_rows(TRANSLATED_REGIONS)}


@cache
def _territories(locale: str) -> Mapping[str, str]:
    try:
        return dict(Locale.parse(locale).territories)
    except (ValueError, UnknownLocaleError) as error:
        raise DenotaError(f"A language names the locale {locale!r}, which CLDR does not have.") from error


@cache
def _with_demonyms() -> list[str]:
    return sorted({code for lang in all_languages() for code, place in lang.places.items() if place.demonyms})


def _demonym_forms(words: Iterable[str], lang: Language) -> Names:
    return ((form, NameKind.DEMONYM) for word in words for form in lang.demonym_forms(word))


@cache
def _unit_words() -> frozenset[str]:
    return frozenset().union(*(each.units for each in all_languages()))


def bare_names(name: str) -> Names:
    """`Lamar County` and `Province of Rome` without the words that say what they are."""
    words = name.split()
    if len(words) > 1 and fold(words[-1]) in _unit_words():
        yield " ".join(words[:-1]), NameKind.PART
    elif len(words) > 1 and fold(words[0]) in _unit_words():
        yield (
            " ".join(words[2:] if len(words) > 2 and words[1] in all_particles() else words[1:]),
            NameKind.PART,
        )


def names_for_wikipedia(lang: str) -> Iterator[SideName]:
    """Demonyms and abbreviations for the articles on countries and states, which few links would teach."""
    countries = next(map(_territories, language(lang).locales), {})
    titles = {code: [countries[code]] for code in _with_demonyms() if code in countries}
    for each in all_languages():
        for code, place in each.places.items():
            if code.partition("-")[0] in _POSTAL_COUNTRIES and "-" in code:
                titles.setdefault(code, []).extend(
                    name for name in place.names if name not in countries.values()
                )
    for code, names in titles.items():
        for name, kind in coded_names(code):
            if kind in (NameKind.DEMONYM, NameKind.ABBREVIATION):
                yield from (SideName(title, name, kind) for title in names if title)
