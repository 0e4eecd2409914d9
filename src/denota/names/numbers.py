"""A number in a name, in any spelling: 7, 7th, VII, Seven, Sétimo."""

import re
from collections.abc import Sequence

from denota.names.tables import tables

_DIGITS = re.compile(r"0*(\d+)(?:st|nd|rd|th|er|[oa]s?)?")
_ROMAN = re.compile(r"(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def roman(word: str) -> str | None:
    """Up to 39. A larger one is sooner a word or initials."""
    found = _ROMAN.fullmatch(word)
    return str(10 * len(found[1]) + _ROMAN_UNITS.index(found[2])) if found and word else None


def number(word: str) -> str | None:
    """Of a folded word, in digits or in letters."""
    if value := tables().numbers.get(word):
        return str(value)
    found = _DIGITS.fullmatch(word)
    return found[1] if found else None


def leading_number(words: Sequence[str]) -> tuple[int, str]:
    """How many of the words spell one number, as in `Twenty First` and `vinte e um`, and which. The first is one."""
    known = tables()
    tens, at = known.numbers.get(words[0], 1), 1 + (len(words) > 2 and words[1] in known.conjunctions)
    units = known.numbers.get(words[at], 0) if at < len(words) else 0
    return (at + 1, str(tens + units)) if tens % 10 == 0 and 0 < units < 10 else (1, str(number(words[0])))
