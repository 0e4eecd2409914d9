"""What speaks for two names being one, going by the names alone."""

from collections.abc import Iterable
from functools import lru_cache
from math import nan
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from denota.match.alignment import Alignment, align
from denota.match.names import Words, words_of
from denota.match.vocabulary import Kin, Vocabulary, Word, skeleton
from denota.models.scorers import Table
from denota.text.short_forms import has_in_order

_OF_NAME = ("words", "letters", "rarity", "rarest", "personal", "given", "legal_form", "in_capitals", "small")
_OF_LEFT = (
    *("words", "rarity", "share", "rarest", "least_spare", "personal", "given", "initials", "numbers"),
    *("first", "last"),
)
_OF_WEAKEST = (
    *("kin", "likeness", "edits", "letters", "same_sound", "same_start", "only_ending", "is_last"),
    *("own_rarity", "other_rarity", "least_given", "most_given", "personal", "own_is_shorter", "other_sex"),
)
FEATURES = (
    *(f"{side}_{name}" for side in ("own", "other") for name in _OF_NAME),
    *(f"{side}_left_{name}" for side in ("own", "other") for name in _OF_LEFT),
    *(f"weakest_{name}" for name in _OF_WEAKEST),
    *(
        "equal_words",
        "equal_rarity",
        "equal_rarest",
        "paired_rarity",
        "paired_share",
        "in_order",
        "same_last",
    ),
    *("joined", "lettered", *(f"akin_{kin.name.lower()}" for kin in Kin if kin)),
    *("ratio", "sorted_ratio", "sound_ratio", "starts", "acronym", "other_acronym"),
    *("same_legal_form", "same_suffix", "suffixes", "same_branch", "branches", "same_life"),
)
_NOTHING_LEFT = (0, 0, 0, nan, nan, nan, nan, 0, 0, 0, 0)
_NO_KIN = (nan,) * len(_OF_WEAKEST)


class _Name(NamedTuple):
    words: Words
    known: list[Word]
    key: str
    sorted_words: str
    sound: str
    initials: str
    rarity: float
    features: tuple[float, ...]


class Comparer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._name = vocabulary, lru_cache(20_000)(self._read)

    def table(self, pairs: Iterable[tuple[str, str]]) -> Table:
        """A row for each cell and the name that it is held against."""
        rows = [self._compare(self._name(own), self._name(other)) for own, other in pairs]
        return dict(zip(FEATURES, np.array(rows, np.float32).reshape(-1, len(FEATURES)).T, strict=True))

    def _read(self, name: str) -> _Name:
        words = words_of(name)
        core = words.core or ("-",)
        known, key = list(map(self._vocabulary.word, core)), "".join(core)
        rarities, givens, personals, *_ = zip(*known, strict=True)
        features = (
            *(len(core), len(key), sum(rarities), max(rarities), sum(personals) / len(core), max(givens)),
            *(bool(words.legal_form), words.in_capitals, words.small),
        )
        return _Name(
            words._replace(core=core),
            known,
            key,
            " ".join(sorted(core)),
            " ".join(sorted(map(skeleton, core))),
            "".join([word[0] for word in core]),
            sum(rarities) + 0.01,
            features,
        )

    def _compare(self, own: _Name, other: _Name) -> tuple[float, ...]:
        mine, theirs = own.words, other.words
        found = align(mine.core, theirs.core, self._vocabulary)
        own_left, other_left = _left(own, found.left[0]), _left(other, found.left[1])
        equal = [own.known[at].rarity for at, _ in found.equal]
        pairs = sorted(found.equal + [(pair.one, pair.other) for pair in found.akin])
        order, kins = [place for _, place in pairs], [pair.kin for pair in found.akin]
        return (
            *own.features,
            *other.features,
            *own_left,
            *other_left,
            *(_weakest(own, other, found) if kins else _NO_KIN),
            *(len(equal), sum(equal), max(equal, default=0), other.rarity - other_left[1]),
            1 - (own_left[1] + other_left[1]) / (own.rarity + other.rarity),
            order == sorted(order) if len(order) > 1 else nan,
            (len(mine.core) - 1, len(theirs.core) - 1) in pairs,
            *(found.joined, found.lettered),
            *(
                kins.count(Kin.INITIAL),
                kins.count(Kin.SHORT),
                kins.count(Kin.STANDS_FOR),
                kins.count(Kin.SPELLING),
            ),
            fuzz.ratio(own.key, other.key),
            fuzz.ratio(own.sorted_words, other.sorted_words),
            fuzz.ratio(own.sound, other.sound),
            other.key.startswith(own.key) - own.key.startswith(other.key),
            *(_as_acronym(own, other), _as_acronym(other, own)),
            *(_agree(mine.legal_form[:3], theirs.legal_form[:3]), _agree(mine.suffix, theirs.suffix)),
            bool(mine.suffix) - bool(theirs.suffix),
            *(_agree(mine.branch, theirs.branch), bool(mine.branch) - bool(theirs.branch)),
            bool(set(mine.life) & set(theirs.life) - {None}) if mine.life and theirs.life else nan,
        )


def _agree(one: str, other: str) -> float:
    return one == other if one and other else nan


def _left(name: _Name, places: list[int]) -> tuple[float, ...]:
    """`_OF_LEFT`, for the words that have no partner."""
    if not places:
        return _NOTHING_LEFT
    core = name.words.core
    rarities, givens, personals, spares, *_ = zip(*[name.known[at] for at in places], strict=True)
    words, rarity = [core[at] for at in places], sum(rarities)
    return (
        *(len(places), rarity, rarity / name.rarity, max(rarities), min(spares), min(personals), max(givens)),
        list(map(len, words)).count(1),
        sum(map(str.isdigit, words)),
        *(places[0] == 0, places[-1] == len(core) - 1),
    )


def _weakest(own: _Name, other: _Name, found: Alignment) -> tuple[float, ...]:
    """`_OF_WEAKEST`, for the two paired words that are least alike."""
    likeness, kin, at, place = found.akin[-1]
    one, two, mine, theirs = own.words.core[at], other.words.core[place], own.known[at], other.known[place]
    return (
        *(kin, likeness, OSA.distance(one, two), min(len(one), len(two))),
        *(skeleton(one) == skeleton(two), one[0] == two[0]),
        one.rstrip("aeos") == two.rstrip("aeos"),  # Mario and Maria
        place == len(other.known) - 1,
        *(mine.rarity, theirs.rarity, min(mine.given, theirs.given), max(mine.given, theirs.given)),
        *(theirs.personal, len(one) < len(two), (theirs.female - theirs.male) * (mine.male - mine.female)),
    )


def _as_acronym(short: _Name, long: _Name) -> float:
    """4 for just its initials, 3 with those of small words too, 2 for some of them, and 1 for any letters in order."""
    if len(long.initials) < 2 or not 1 < len(key := short.key) <= 8 or key[0] not in long.words.initials:
        return 0
    if key == long.initials:
        return 4
    if key in (long.words.initials, long.initials + long.words.legal_form[:1]):
        return 3
    if has_in_order(long.initials, key):
        return 2
    return len(key) < len(long.key) / 2 and has_in_order(long.key, key)
