"""Pair the parts of two names. Their tags play no part, so a wrong tag costs nothing where the words agree."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from denota.names.parts import Part
from denota.names.vocabulary import Kin, Vocabulary, skeleton

_LONGEST_RUN = 6
_LONG_WORD = 8  # Its sound tells it, as in Abdel Rahman and Abdulrahman.


class Kinship(NamedTuple):
    likeness: float
    kin: Kin
    one: int
    other: int


@dataclass(slots=True)
class Alignment:
    """By the parts' places in their names."""

    unpaired: tuple[list[int], list[int]]  # of each name
    equal: list[tuple[int, int]] = field(default_factory=list)
    akin: list[Kinship] = field(default_factory=list)  # the likest first
    joined: int = 0  # words that are several in the other name: Airlines and Air Lines
    lettered: int = 0  # the letters of words that are the initials of several


def align(one: Sequence[Part], other: Sequence[Part], vocabulary: Vocabulary) -> Alignment:
    mine, theirs = [], list(range(len(other)))
    equal = []
    for at, (word, _, meaning) in enumerate(one):
        for place in theirs:
            if other[place].meaning == meaning or other[place].word == word:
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
            if not (one[at].is_ordinal and other[place].is_ordinal)  # VIII is no slip for VII
            and (kinship := vocabulary.kinship(one[at].word, other[place].word))[0]
        ]
        for pair in sorted(pairs, key=lambda pair: -pair.likeness):
            if pair.one in mine and pair.other in theirs:
                mine.remove(pair.one)
                theirs.remove(pair.other)
                found.akin.append(pair)
    return found


def _take_runs(
    wholes: Sequence[Part], free: list[int], pieces: Sequence[Part], free_pieces: list[int], found: Alignment
) -> None:
    for at in list(free):
        word = wholes[at].word
        for start in [start for start in free_pieces if pieces[start].word[0] == word[0]]:
            end = start + 1
            while end in free_pieces and end - start < _LONGEST_RUN:
                end += 1
                run = [piece.word for piece in pieces[start:end]]
                is_joined = "".join(run) == word or (
                    len(word) > _LONG_WORD
                    and abs(len("".join(run)) - len(word)) < 2
                    and skeleton("".join(run)) == skeleton(word)
                )
                if is_joined or (len(run) == len(word) and "".join([piece[0] for piece in run]) == word):
                    found.joined += is_joined
                    found.lettered += len(word) * (not is_joined)
                    free.remove(at)
                    free_pieces[:] = [place for place in free_pieces if not start <= place < end]
                    break
            if at not in free:
                break
