"""The cells of an entity file, as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from denota.documents import standard_type
from denota.errors import DenotaError
from denota.kb.schema import TYPES
from denota.support.cells import join_items, split_items
from denota.support.safe import to_json
from denota.text.dates import Life, life_in, year_of
from denota.text.normalize import fold

# What catalogues and registers call the types.
_TYPE_WORDS = {
    "PER": "individual, personal name, natural person, pessoa singular, pessoa fisica, persona fisica, persona natural",
    "ORG": """corporate body, corporate name, corporate, institution, business, agency, legal person, family,
    entidade coletiva, entidade colectiva, pessoa coletiva, pessoa colectiva, pessoa juridica, coletividade, instituicao,
    entidad corporativa, entidad, entidade, institucion, persona juridica, familia""",
    "LOC": """geographic name, city, town, village, region, country, toponimo, localidade, localidad, cidade, ciudad,
    pais, nome geografico, nombre geografico""",
    "MISC": "work, obra, evento, outro, otro",
}
_TYPES = {word.strip(): kind for kind, words in _TYPE_WORDS.items() for word in words.split(",")}
_BLANKS = {"", "-", "–", "—", "na", "n/a", "#n/a", "null", "none", "nan"}


_DEGREES = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?)\s*°?\s*([nsewo]?)")


_FRACTION = re.compile(r"\d*[.,]\d+")


_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([.,' ’])\d{2,3})(?:\2\d{2,3})*(?<=\d{3}))(?:(?!\2)[.,]0+)?")


def read_text(value: Any, field: str) -> str:
    if isinstance(value, list | dict | bool):
        raise DenotaError(f"the {field} must be text or a number.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value).encode("utf-8", "replace").decode()
    return " ".join(unicodedata.normalize("NFC", text).split())


def read_items(value: Any, field: str) -> list[str]:
    items = value if isinstance(value, list) else split_items(read_text(value, field))
    return list(dict.fromkeys(filter(None, (read_text(item, field) for item in items))))


def read_other(value: Any) -> str:
    """Of a column that means nothing to Denota, so whatever it holds is no fault."""
    if isinstance(value, list):
        return join_items(list(filter(None, map(read_other, value))))
    return read_text(to_json(value) if isinstance(value, dict | bool) else value, "")


def read_entity_type(label: str) -> str | None:
    kind = standard_type(label) or _TYPES.get(fold(label))
    if not is_blank(label) and not kind:
        raise DenotaError(f"the type {label!r} is not one of {', '.join(TYPES)}.")
    return kind


def read_degrees(text: str, name: str, limit: int, sides: str) -> float | None:
    """No coordinate has thousands, so a comma is always its decimal mark."""
    if is_blank(text):
        return None
    found = _DEGREES.fullmatch(text.lower().replace("−", "-").replace("–", "-"))
    if found and found[2] in sides and not (found[2] and found[1].startswith("-")):
        degrees = float(found[1].replace(",", ".")) * (-1 if found[2] in ("s", "w", "o") else 1)
        if abs(degrees) <= limit:
            return degrees
    raise DenotaError(f"the {name} {text!r} is not a number of degrees from -{limit} to {limit}.")


def read_population(value: Any) -> int | None:
    """People come whole, so `41.200` and `41,200` are both thousands."""
    text = read_text(value, "population")
    if is_blank(text):
        return None
    grouped = _GROUPED.fullmatch(text[:40]) if isinstance(value, str) else None
    try:
        number = float(re.sub(r"\D", "", grouped[1]) if grouped else text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not (0 <= number < 1e12 and number.is_integer()):
        raise DenotaError(f"the population {text!r} is not a whole number.")
    return int(number)


def read_popularity(value: Any, has_fractions: Callable[[str], bool]) -> float | None:
    """`1.250` is thousands in a column of counts, and a fraction in a column where a point marks other fractions."""
    text = read_text(value, "popularity")
    if is_blank(text):
        return None
    grouped = _GROUPED.fullmatch(text[:40]) if isinstance(value, str) else None
    if grouped and not (_FRACTION.fullmatch(text) and has_fractions(grouped[2])):
        return float(re.sub(r"\D", "", grouped[1]))
    with suppress(ValueError):
        if 0 <= (number := float(text.replace(",", "."))) < 1e30:
            return number
    raise DenotaError(f"the popularity {text!r} is not a number from 0 up.")


def is_fraction(text: str, mark: str) -> bool:
    """Whether the mark can only be a decimal one here."""
    return mark in text and bool(_FRACTION.fullmatch(text)) and not _GROUPED.fullmatch(text[:40])


def read_life(dates: str, born: str, died: str) -> Life | None:
    """Of dates that have a year in full, and are in their order."""
    life = Life(year_of(born), year_of(died))
    if life.born and life.died and life.born > life.died:
        return None
    return life if any(life) else life_in(dates)


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS
