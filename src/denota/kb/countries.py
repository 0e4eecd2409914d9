"""The world's countries by their ISO 3166 codes, and the one that a place's words name."""

import json
import lzma
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from denota.text.languages import language
from denota.text.nouns import entries, one_of, without_asides

COUNTRIES = Path(__file__).with_name("countries.json.xz")
"""tools/gazetteer_tables.py writes it."""
_NAME = re.compile(r"[A-ZÀ-Þ][\w'’-]*(?: (?:(?:of|and|d[aeo]s?|del|e|y) )?[A-ZÀ-Þ][\w'’-]*)*")
_JOINING_WORD = re.compile(r" [a-z]+ ")


@cache
def world() -> dict[str, dict[str, dict[str, Any]]]:
    """The `continents` and the `countries`, by their codes."""
    return dict(json.loads(lzma.decompress(COUNTRIES.read_bytes())))


def country_name(code: str) -> str:
    return str(world()["countries"][code]["name"])


def country_id(code: str) -> str:
    """In every gazetteer."""
    return f"geonames:{world()['countries'][code]['number']}"


@cache
def _codes_by_id() -> dict[str, str]:
    return {country_id(code): code for code in world()["countries"]}


def code_with_id(ids: Iterable[str]) -> str | None:
    return next(filter(None, map(_codes_by_id().get, ids)), None)


def code_called(name: str, lang: str | None) -> str | None:
    """Of the country with this name, or with a state of this name."""
    return _codes_by_name(lang or "en").get(name)


def is_a_country(name: str, lang: str | None) -> bool:
    return name in _codes_by_name(lang or "en", with_states=False)


def code_named_in(description: str, lang: str | None) -> str | None:
    """The only country that a description's first clause names, itself or by a state or a demonym."""
    codes = _codes_by_name(lang or "en")
    sentence = _clause_end(lang or "en").split(without_asides(description), 1)[0]
    names = [
        part
        for run in _NAME.findall(sentence)
        for part in ([run] if run in codes else _JOINING_WORD.split(run))
    ]
    named = set(filter(None, map(codes.get, [*names, *re.findall(r"\b[a-zà-ÿ-]{5,}", sentence)])))
    return named.pop() if len(named) == 1 else None


@cache
def _clause_end(code: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=[a-zà-ÿ]{{2}})\. | {one_of(entries(language(code).kinds.elsewhere))}")


@cache
def _codes_by_name(code: str, *, with_states: bool = True) -> dict[str, str]:
    from babel import Locale

    lang, countries = language(code), world()["countries"]
    names = [(row["name"], country) for country, row in countries.items()]
    for locale in lang.locales:
        names += [(name, country) for country, name in Locale.parse(locale).territories.items()]
    for place, known in lang.places.items():
        country, _, state = place.partition("-")
        if state and not with_states:
            continue
        # Only the languages that write a demonym in lower case use it for where a place is: "uma vila portuguesa".
        demonyms = [form for each in known.demonyms if each.islower() for form in lang.demonym_forms(each)]
        names += [(name, country) for name in (*known.names, *demonyms)]
    found: dict[str, set[str]] = {}
    for name, country in names:
        found.setdefault(name, set()).add(country)
    return {name: min(own) for name, own in found.items() if len(own) == 1 and min(own) in countries}
