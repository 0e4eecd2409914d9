"""Pair the words of two names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from denota.match.vocabulary import Kin, Vocabulary

_LONGEST_RUN = 6


class Kinship(NamedTuple):
    likeness: float
    kin: Kin
    one: int
    other: int


@dataclass(slots=True)
class Alignment:
    """By the words' places in their names."""

    left: tuple[list[int], list[int]]  # of each name, those with no partner
    equal: list[tuple[int, int]] = field(default_factory=list)
    akin: list[Kinship] = field(default_factory=list)
    joined: int = 0  # words that are several in the other name: Airlines and Air Lines
    lettered: int = 0  # the letters of words that are the initials of several


def align(one: Sequence[str], other: Sequence[str], vocabulary: Vocabulary) -> Alignment:
    mine, theirs = [], list(range(len(other)))
    equal = []
    for at, word in enumerate(one):
        for place in theirs:
            if other[place] == word:
                equal.append((at, place))
                theirs.remove(place)
                break
        else:
            mine.append(at)
    found = Alignment((mine, theirs), equal)
    if mine and len(theirs) > 1:
        _take_runs(one, mine, other, theirs, found)
    if theirs and len(mine) > 1:
        _take_runs(other, theirs, one, mine, found)
    if mine and theirs:
        pairs = [
            Kinship(*kinship, at, place)
            for at in mine
            for place in theirs
            if (kinship := vocabulary.kinship(one[at], other[place]))[0]
        ]
        for pair in sorted(pairs, key=lambda pair: -pair.likeness):
            if pair.one in mine and pair.other in theirs:
                mine.remove(pair.one)
                theirs.remove(pair.other)
                found.akin.append(pair)
    return found


def _take_runs(
    wholes: Sequence[str], free: list[int], parts: Sequence[str], free_parts: list[int], found: Alignment
) -> None:
    for at in list(free):
        word = wholes[at]
        for start in [start for start in free_parts if parts[start][0] == word[0]]:
            end = start + 1
            while end in free_parts and end - start < _LONGEST_RUN:
                end += 1
                run = parts[start:end]
                is_joined = "".join(run) == word
                if is_joined or (len(run) == len(word) and "".join([part[0] for part in run]) == word):
                    found.joined += is_joined
                    found.lettered += len(word) * (not is_joined)
                    free.remove(at)
                    free_parts[:] = [place for place in free_parts if not start <= place < end]
                    break
            if at not in free:
                break
