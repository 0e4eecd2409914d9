"""A number in a name, in any spelling: 7, 7th, VII, Seven, Sétimo."""

import re
from collections.abc import Sequence
from functools import lru_cache

from text_to_num import alpha2digit

_LANGUAGES = ("en", "pt", "es")
_DIGITS = re.compile(r"0*(\d+)(?:st|nd|rd|th|er|[ºª°oa]s?)?")
_ROMAN = re.compile(r"(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_MOST_WORDS = 4


def roman(word: str) -> str | None:
    """Up to 39. A larger one is sooner a word or initials."""
    found = _ROMAN.fullmatch(word)
    return str(10 * len(found[1]) + _ROMAN_UNITS.index(found[2])) if found and word else None


@lru_cache(50_000)
def number(written: str) -> str | None:
    """If all of it is one number, in digits or in words."""
    text = written.lower()
    readings = [text] if text[0].isdigit() else [alpha2digit(text, lang, 0) for lang in _LANGUAGES]
    return next((found[1] for found in map(_DIGITS.fullmatch, readings) if found), None)


def leading_number(written: Sequence[str]) -> tuple[int, str]:
    """How many of the words spell one number, as in `Twenty First`, and which. The first must be one itself."""
    sizes = range(min(_MOST_WORDS, len(written)), 0, -1)
    return next((size, value) for size in sizes if (value := number(" ".join(written[:size]))))
