"""What is known of the words of names: how rare each is, and how it varies between two forms of one name."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel, JaroWinkler

from denota.models.archive import SHIPPED, load_archive, save_archive
from denota.names.abbreviations import has_in_order
from denota.support.arrays import Array
from denota.text.hashed import HashedRows
from denota.text.languages import all_languages

STEPS = 255
"""A stored byte's steps from 0 to 1."""
_LEAST_LIKENESS = 0.6
_SOUNDS = {
    **dict.fromkeys(["tsch", "sch", "tch", "ch", "sh", "ts", "tz", "cz", "sz", "zh", "z", "x"], "s"),
    **dict.fromkeys(["kh", "ck", "c", "q"], "k"),
    **dict.fromkeys(["ph", "v", "w"], "f"),
    **dict.fromkeys("aeiouyjh", ""),
}
_SAME_SOUND = re.compile("|".join(_SOUNDS))
_DOUBLED = re.compile(r"(.)\1+")


class NameWord(NamedTuple):
    """Each from 0 to 1."""

    rarity: float = 1.0
    given: float = 0.0  # the share of its uses that open a person's name
    personal: float = 0.5  # and of those that are in a person's name at all
    spare: float = 0.0  # how often another form of a name goes without it
    male: float = 0.0  # whether it is a man's given name
    female: float = 0.0
    place: float = 0.0  # whether it is a word of a country's or a region's name, and seldom of a person's

    @property
    def is_given_name(self) -> bool:
        return self.given > 0.5 or (self.given > 0.1 and self.male + self.female > 0)


class Kin(IntEnum):
    """How two different words may be one."""

    NONE = 0
    INITIAL = 1
    SHORT = 2
    STANDS_FOR = 3  # a nickname, a translation or a known abbreviation
    SPELLING = 4


class Vocabulary:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = {name: arrays[name] for name in ("word_hashes", "words", "swap_hashes")}
        self._rows, self._swaps = HashedRows(arrays["word_hashes"]), HashedRows(arrays["swap_hashes"])
        self.word, self.kinship = lru_cache(50_000)(self._word), lru_cache(100_000)(self._kinship)

    def save(self, path: Path) -> None:
        save_archive(path, "vocabulary", {}, self.arrays)

    def _word(self, word: str) -> NameWord:
        row = self._rows.find(word)
        return NameWord() if row is None else NameWord._make((self.arrays["words"][row] / STEPS).tolist())

    def _kinship(self, one: str, other: str) -> tuple[float, Kin]:
        """How alike they are, and in what way."""
        short, long = (one, other) if len(one) <= len(other) else (other, one)
        if not short.isalpha() or not long.isalpha():
            return 0.0, Kin.NONE
        if len(short) == 1:
            return (_LEAST_LIKENESS, Kin.INITIAL) if short == long[0] else (0.0, Kin.NONE)
        if long in other_forms().get(short, ()) or self._swaps.find(swap_key(short, long)) is not None:
            return 0.95, Kin.STANDS_FOR
        likeness = OSA.normalized_similarity(short, long)
        if len(long) - len(short) > 1 and (
            long.startswith(short)
            or (likeness < 0.7 and has_in_order(long, short) and _is_clipped(short, long))
        ):
            return 0.65, Kin.SHORT
        if likeness > 0.3:
            sounds = Indel.normalized_similarity(skeleton(short), skeleton(long))
            likeness = (likeness + sounds + JaroWinkler.similarity(short, long)) / 3
        return (likeness, Kin.SPELLING) if likeness >= _LEAST_LIKENESS else (0.0, Kin.NONE)


@cache
def shipped_vocabulary() -> Vocabulary:
    return Vocabulary(load_archive(SHIPPED / "vocabulary.npz", "vocabulary")[1])


def _is_clipped(short: str, long: str) -> bool:
    """As `mgmt` and `hosp` are, and `jon` for `johnson` is not."""
    return not set(short[1:]) & set("aeiou") or (len(short) > 3 and short[:3] == long[:3])


def swap_key(one: str, other: str) -> str:
    return " ".join(sorted([one, other]))


@lru_cache(50_000)
def skeleton(word: str) -> str:
    """Its consonants as they sound, which most spellings and transliterations of a name share."""
    return _DOUBLED.sub(r"\1", _SAME_SOUND.sub(lambda found: _SOUNDS[found[0]], word))


@cache
def other_forms() -> dict[str, set[str]]:
    """Of given names and of abbreviated words, in both directions."""
    from nicknames import NickNamer

    pairs = [(name, short) for name, shorts in NickNamer().nickname_lookup.items() for short in shorts]
    for lang in all_languages():
        pairs += [(name, short) for name, shorts in lang.nicknames.items() for short in shorts.split()]
        pairs += [(short, long) for short, long in lang.short_forms.items() if len(short) > 1]
    forms: dict[str, set[str]] = {}
    for one, other in pairs:
        forms.setdefault(one, set()).add(other)
        forms.setdefault(other, set()).add(one)
    return forms
