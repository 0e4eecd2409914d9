"""Other ways to write a name, tried beside the name itself."""

import re
from functools import lru_cache
from typing import NamedTuple

from denota.languages import Language
from denota.text.normalize import fold, name_key, uninverted
from denota.text.short_forms import spelt_out

_LONGEST = 12
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"|“[^“”]*”')


class Variants(NamedTuple):
    """As name keys."""

    same: tuple[str, ...]  # surely the same name
    shorter: tuple[str, ...]  # perhaps the same name, with words left out


@lru_cache(4000)
def variants(text: str, lang: Language) -> Variants:
    words = fold(text).split()
    if not 0 < len(words) <= _LONGEST:
        return Variants((), ())
    readings = spelt_out(text, lang) or [_shortened(words, lang)]
    own, respelt, trimmed = "".join(words), readings[0], _trimmed(words, lang)
    same = ["".join(form).replace(" ", "") for form in (trimmed, *readings, _trimmed(respelt, lang))]
    if natural := uninverted(text):
        same += [name_key(natural), *variants(natural, lang).same]
    if text.endswith(("'s", "’s")):
        same.append(own[:-1])
    if "&" in text:
        same += [fold(text.replace("&", f" {word} ")).replace(" ", "") for word in ("and", "e", "y")]
    if len(words[-1]) > 3:
        same += [own.removesuffix(plural) + one for plural, one in _plurals(lang) if own.endswith(plural)]
        if text.islower() and not text.endswith("s"):
            same.append(own + "s")

    shorter = [_without_unit(respelt, lang), _without_unit(words, lang)]
    if "," in text or _ASIDE.search(text):
        shorter += [fold(text.partition(", ")[0]).split(), fold(_ASIDE.sub(" ", text)).split()]
    written = text.split()
    if len(written) > 1 and written[-1].islower() and not written[0].islower():
        shorter.append(words[:-1])
    if len(trimmed) > 2 and not text.islower():
        shorter += [trimmed[:1] + trimmed[-1:], trimmed[1:], trimmed[:-1]]
    keys = dict.fromkeys(["", own])
    return Variants(_new(same, keys), _new(["".join(form) for form in shorter], keys))


def _new(keys: list[str], seen: dict[str, None]) -> tuple[str, ...]:
    fresh = tuple(key for key in dict.fromkeys(keys) if key not in seen)
    seen |= dict.fromkeys(fresh)
    return fresh


@lru_cache
def _plurals(lang: Language) -> list[tuple[str, str]]:
    return [(fold(plural), fold(singular)) for plural, singular in lang.plurals.items()]


def _shortened(words: list[str], lang: Language) -> list[str]:
    """`Saint Paul` as `St. Paul`."""
    return [_short_of(lang).get(words[0], words[0]), *words[1:]] if len(words) > 1 else words


@lru_cache
def _short_of(lang: Language) -> dict[str, str]:
    return {long: short for short, long in reversed(lang.short_forms.items()) if len(short) > 1}


def core_words(name: str, lang: Language) -> list[str]:
    return _trimmed(fold(name).split(), lang)


def _trimmed(words: list[str], lang: Language) -> list[str]:
    """Without an article, a title or a legal form."""
    while len(words) > 1 and (words[0] in lang.articles or words[0] in lang.honorifics):
        words = words[1:]
    while len(words) > 1 and (words[-1] in lang.legal_forms or words[-1] in lang.particles):
        words = words[:-1]
    return words


def _without_unit(words: list[str], lang: Language) -> list[str]:
    """`Perry Township`, `City of Troy` and `northern Ohio`, down to the name."""
    units = lang.units
    if len(words) > 1 and words[-1] in units:
        return words[:-1]
    if len(words) > 1 and (words[0] in units or words[0] in lang.area_words):
        return words[2:] if len(words) > 2 and words[1] in lang.particles else words[1:]
    return words
