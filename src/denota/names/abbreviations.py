"""Names with abbreviated words, spelt out by the languages' tables."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from denota.text.languages import Language, all_languages
from denota.text.normalize import fold

_LONGEST = 12
_READINGS = 24
_WORD = re.compile(r"([^\s./-]+)(\.?)")
_RAISED_ENDING = re.compile(r"\.(?=[ºª])")


class ShortWord(NamedTuple):
    """Of a name, folded."""

    written: str
    readings: tuple[str, ...]  # by the tables, the likeliest first
    has_stop: bool

    def may_be(self, full: str) -> bool:
        if full == self.written or full in self.readings:
            return True
        # A word is cut short (Pres.), or keeps its end and loses letters within (Fco.).
        is_contracted = full[-1] == self.written[-1] and has_in_order(full, self.written)
        return self.has_stop and (is_contracted or full.startswith(self.written))


def has_in_order(full: str, short: str) -> bool:
    letters = iter(full)
    return full[0] == short[0] and all(letter in letters for letter in short)


@cache
def _readings(lang: Language) -> dict[str, tuple[str, ...]]:
    """Its own first. A text names foreign places too."""
    found: dict[str, tuple[str, ...]] = {}
    for each in lang, *all_languages():
        for short, long in chain(each.short_forms.items(), each.other_readings.items()):
            found[short] = tuple(dict.fromkeys([*found.get(short, ()), *long.split(", ")]))
    return found


@lru_cache(4000)
def shortened_words(name: str, lang: Language) -> tuple[ShortWord, ...]:
    """All the name's words if any may be abbreviated, and else none."""
    table = _readings(lang)
    if "." not in name and table.keys().isdisjoint(fold(name).split()):
        return ()  # as for most names
    words = [
        ShortWord(word, () if written in lang.stop_words and not stop else table.get(word, ()), bool(stop))
        for written, stop in _WORD.findall(_RAISED_ENDING.sub("", name))
        if (word := fold(written).replace(" ", ""))
    ]
    # Letters alone are an acronym.
    is_name = 1 < len(words) <= _LONGEST and any(len(word.written) > 1 for word in words)
    return tuple(words) if is_name and any(word.readings or word.has_stop for word in words) else ()


def spelt_out(name: str, lang: Language) -> list[list[str]]:
    """The words of each reading that the tables give."""
    words = shortened_words(name, lang)
    choices = product(*((*word.readings, word.written) for word in words))
    return [list(choice) for choice in islice(choices, _READINGS)] if words else []


def abbreviates(words: Sequence[ShortWord], title: str, lang: Language) -> bool:
    """Word for word, though the short name may leave out particles: `S. J. Campos`."""
    at = 0
    for full in title.split():
        if at < len(words) and words[at].may_be(full):
            at += 1
        elif not (0 < at < len(words) and full in lang.particles):
            return False
    return at == len(words) > 0
