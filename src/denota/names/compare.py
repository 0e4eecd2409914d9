"""The one comparer of names. Its evidence says which parts agree, conflict or are missing, and models weigh that."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from math import nan
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from denota.models.scorers import Table
from denota.names.abbreviations import has_in_order
from denota.names.alignment import Alignment, align
from denota.names.parse import parse
from denota.names.parts import Gender, ParsedName, Part, Tag
from denota.names.tables import tables
from denota.names.vocabulary import Kin, NameWord, shipped_vocabulary, skeleton

Evidence = dict[str, float]
"""NaN where a thing cannot be told. `own` is the name that is asked about, and `other` the one that is known."""

_NO_NAME = (Part("-", Tag.WORD, "-"),)
_TWO_SYLLABLES = 10  # letters
_GENERATIONS = {"senior": 1, "junior": 2}
_TYPES = {"PER": 1, None: 2, "MISC": 2, "ORG": 3, "LOC": 4}


class NamePair(NamedTuple):
    own: str
    other: str
    type: str | None = None  # of the other's bearer. Both are read as of that type, where they can be


def compare(pairs: Iterable[NamePair]) -> Table:
    """The evidence, with a row for each pair."""
    rows = (_evidence(_side(own, kind), _side(other, kind)) for own, other, kind in pairs)
    values = np.fromiter(chain.from_iterable(group.values() for row in rows for _, group in row), np.float32)
    return dict(zip(_features(), values.reshape(-1, len(_features())).T, strict=True))


@cache
def _features() -> tuple[str, ...]:
    side = _side("a", None)
    return tuple(prefix + name for prefix, group in _evidence(side, side) for name in group)


class _Side(NamedTuple):
    """What is worked out once for a name, however many it is held against."""

    name: ParsedName
    core: tuple[Part, ...]
    known: list[NameWord]
    key: str
    letters: str  # of all its parts
    sorted_words: str
    sound: str
    initials: str
    all_initials: str  # with those of the particles
    rarity: float
    is_east_asian: bool
    legal_forms: frozenset[str]
    branches: frozenset[str]
    alone: Evidence


@lru_cache(2000)
def _side(text: str, entity_type: str | None) -> _Side:
    name = parse(text, entity_type)
    core = name.core or _NO_NAME
    words = [part.word for part in core]
    known, key = list(map(shipped_vocabulary().word, words)), "".join(words)
    rarities, givens, personals, *_ = zip(*known, strict=True)
    forms = frozenset(name.meanings(Tag.LEGAL_FORM))
    is_east_asian = not tables().east_asian_surnames.isdisjoint([words[0], words[-1]])
    alone = {
        "words": len(core),
        "letters": len(key),
        "rarity": sum(rarities),
        "rarest": max(rarities),
        "personal": sum(personals) / len(core),
        "given": max(givens),
        "type": _TYPES[name.type],
        "has_legal_form": bool(forms),
        "is_group": "group" in forms,
        "has_title": bool(name.meanings(Tag.TITLE)),
        "in_capitals": name.in_capitals,
        "particles": len(name.meanings(Tag.PARTICLE, Tag.ARTICLE)),
        "east_asian": is_east_asian,
    }
    return _Side(
        name,
        core,
        known,
        key,
        "".join([part.word for part in name.parts]),
        " ".join(sorted(words)),
        " ".join(sorted(map(skeleton, words))),
        "".join([word[0] for word in words]),
        "".join([part.word[0] for part in name.bare]),
        sum(rarities) + 0.01,
        is_east_asian,
        forms - {"group"},
        frozenset(name.meanings(Tag.BRANCH)),
        alone,
    )


def _evidence(own: _Side, other: _Side) -> list[tuple[str, Evidence]]:
    """In groups, each with the prefix of its features' names."""
    found = align(own.core, other.core, shipped_vocabulary())
    own_unpaired, other_unpaired = found.unpaired
    return [
        ("own_", own.alone),
        ("other_", other.alone),
        ("", _agreeing(own, other, found)),
        ("", _conflicting(own, other, found)),
        ("own_unpaired_", _unpaired(own.core, own_unpaired)),
        ("other_unpaired_", _unpaired(other.core, other_unpaired)),
        ("", _weakest_pair(own, other, found)),
        ("", _as_wholes(own, other)),
    ]


def _agreeing(own: _Side, other: _Side, found: Alignment) -> Evidence:
    equal, kins = [own.known[at].rarity for at, _ in found.equal], [pair.kin for pair in found.akin]
    own_rest = sum([own.known[at].rarity for at in found.unpaired[0]])
    other_rest = sum([other.known[at].rarity for at in found.unpaired[1]])
    return {
        "equal_words": len(equal),
        "equal_rarity": sum(equal),
        "equal_rarest": max(equal, default=0),
        "paired_rarity": other.rarity - other_rest,
        "paired_share": 1 - (own_rest + other_rest) / (own.rarity + other.rarity),
        "own_unpaired_share": own_rest / own.rarity,
        "other_unpaired_share": other_rest / other.rarity,
        "joined_words": found.joined,
        "lettered_words": found.lettered,
        "paired_initials": kins.count(Kin.INITIAL),
        "paired_short_forms": kins.count(Kin.SHORT),
        "paired_substitutes": kins.count(Kin.STANDS_FOR),
        "paired_respellings": kins.count(Kin.SPELLING),
    }


def _conflicting(own: _Side, other: _Side, found: Alignment) -> Evidence:
    """Each `same_…` is 1 where the two agree, 0 where they conflict, and NaN unless both have such a part."""
    one, two = own.name, other.name
    pairs = sorted(found.equal + [(pair.one, pair.other) for pair in found.akin])
    order = [place for _, place in pairs]
    is_in_order = order == sorted(order)
    own_ordinal, other_ordinal = (
        any(side.core[at].is_ordinal for at in places)
        for side, places in zip((own, other), found.unpaired, strict=True)
    )
    shares_ordinal = any(own.core[at].is_ordinal for at, _ in found.equal)
    return {
        "same_ordinal": 0 if own_ordinal and other_ordinal else 1 if shares_ordinal else nan,
        "same_gender": one.gender == two.gender if Gender.UNKNOWN not in (one.gender, two.gender) else nan,
        "same_legal_form": _overlap(own.legal_forms, other.legal_forms),
        "same_branch": _overlap(own.branches, other.branches),
        "extra_branch": bool(own.branches) - bool(other.branches),
        "same_life": bool(set(one.life) & set(two.life) - {None}) if one.life and two.life else nan,
        "same_first": (0, 0) in pairs,
        "same_last": (len(own.core) - 1, len(other.core) - 1) in pairs,
        "same_order": is_in_order if len(order) > 1 else nan,
        "same_order_of_given_names": _in_order(order, other.core, Tag.GIVEN),
        "same_order_of_surnames": _in_order(order, other.core, Tag.SURNAME),
        # As where the surnames come first with no comma.
        "is_rotated": nan if is_in_order else sum(map(int.__gt__, order, order[1:] + order[:1])) == 1,
    }


def _overlap(own: frozenset[str], other: frozenset[str]) -> float:
    return not own.isdisjoint(other) if own and other else nan


def _in_order(order: list[int], core: Sequence[Part], tag: Tag) -> float:
    places = [place for place in order if core[place].tag == tag]
    return places == sorted(places) if len(places) > 1 else nan


def _unpaired(core: Sequence[Part], places: list[int]) -> Evidence:
    """Of the parts that the other name lacks."""
    return _of_parts(tuple([core[at] for at in places]), 0 in places, len(core) - 1 in places)


@lru_cache(2000)
def _of_parts(parts: tuple[Part, ...], has_first: bool, has_last: bool) -> Evidence:
    known, tags = [shipped_vocabulary().word(part.word) for part in parts], [part.tag for part in parts]
    rarities, givens, personals, spares, *_ = zip(*known, strict=True) if known else [[nan]] * 4
    generations = [_GENERATIONS.get(part.meaning, 3) for part in parts if part.tag == Tag.GENERATION]
    return {
        "words": len(parts),
        "rarity": sum(rarities) if parts else 0,
        "rarest": max(rarities),
        "least_spare": min(spares),
        "personal": min(personals),
        "given": max(givens),
        "initials": [len(part.word) for part in parts].count(1),
        "is_first": has_first,
        "is_last": has_last,
        "given_names": tags.count(Tag.GIVEN),
        "surnames": tags.count(Tag.SURNAME),
        "heads": tags.count(Tag.HEAD),
        "places": tags.count(Tag.PLACE),
        "lines": tags.count(Tag.LINE),
        "digits": sum([len(part.meaning) for part in parts if part.tag == Tag.NUMBER]),
        "generation": max(generations, default=0),
    }


def _weakest_pair(own: _Side, other: _Side, found: Alignment) -> Evidence:
    """Of the two paired words that are least alike."""
    if not found.akin:
        return _no_weak_pair()
    alike, kin, at, place = found.akin[-1]
    one, two = own.core[at].word, other.core[place].word
    return _of_words(one, two, alike, kin) | {
        "weakest_is_syllables": other.is_east_asian and min(len(one), len(two)) <= _TWO_SYLLABLES,
        "weakest_tag": other.core[place].tag,
        "weakest_is_last": place == len(other.core) - 1,
    }


@cache
def _no_weak_pair() -> Evidence:
    side = _side("a", None)
    return dict.fromkeys(
        _weakest_pair(side, side, align(side.core, parse("ab").core, shipped_vocabulary())), nan
    )


@lru_cache(2000)
def _of_words(one: str, two: str, alike: float, kin: Kin) -> Evidence:
    mine, theirs = map(shipped_vocabulary().word, (one, two))
    return {
        "weakest_kin": kin,
        "weakest_likeness": alike,
        "weakest_edits": OSA.distance(one, two),
        "weakest_letters": min(len(one), len(two)),
        "weakest_extra_letters": len(one) - len(two),
        "weakest_same_sound": skeleton(one) == skeleton(two),
        "weakest_same_start": one[0] == two[0],
        "weakest_same_letters": set(one) == set(two),  # Two changed places, or one was doubled.
        "weakest_only_ending": one.rstrip("aeos") == two.rstrip("aeos"),  # Mario and Maria
        "weakest_own_rarity": mine.rarity,
        "weakest_other_rarity": theirs.rarity,
        "weakest_least_given": min(mine.given, theirs.given),
        "weakest_most_given": max(mine.given, theirs.given),
        "weakest_personal": theirs.personal,
        "weakest_both_places": min(mine.place, theirs.place),  # Austria and Australia
        "weakest_other_gender": (theirs.female - theirs.male) * (mine.male - mine.female),
    }


def _as_wholes(own: _Side, other: _Side) -> Evidence:
    return {
        "ratio": fuzz.ratio(own.key, other.key),
        "ratio_of_all_parts": fuzz.ratio(own.letters, other.letters),
        "sorted_ratio": fuzz.ratio(own.sorted_words, other.sorted_words),
        "sound_ratio": fuzz.ratio(own.sound, other.sound),
        "starts_other": other.letters.startswith(own.letters) - own.letters.startswith(other.letters),
        "own_is_acronym": _as_acronym(own, other),
        "other_is_acronym": _as_acronym(other, own),
    }


def _as_acronym(short: _Side, long: _Side) -> float:
    """4 for just its initials, 3 with those of small words too, 2 for some of them, and 1 for any letters in order."""
    if len(long.initials) < 2 or not 1 < len(key := short.key) <= 8 or key[0] not in long.all_initials:
        return 0
    if key == long.initials:
        return 4
    if key in (long.all_initials, *(long.initials + form[0] for form in long.legal_forms)):
        return 3
    if has_in_order(long.initials, key):
        return 2
    return len(key) < len(long.key) / 2 and has_in_order(long.key, key)
