"""A name as its tagged parts."""

from enum import IntEnum
from typing import NamedTuple

from denota.text.dates import Life


class Tag(IntEnum):
    """Those up to `GENERATION` make a name's core, which tells it from others."""

    WORD = 0  # a distinctive word of a body or a place
    GIVEN = 1
    SURNAME = 2
    HEAD = 3  # Foundation, Hospital, River
    PLACE = 4  # the UK or North of a sister company
    LINE = 5  # of business: Logistics, Holdings
    NUMBER = 6
    GENERATION = 7
    PARTICLE = 8
    ARTICLE = 9
    TITLE = 10  # Mrs. before a name, or PhD after it
    NICKNAME = 11
    LEGAL_FORM = 12
    BRANCH = 13  # a store's number


# Looking up a member of an Enum is slow, and these are compared for every word.
LAST_OF_CORE, LAST_OF_BARE = Tag.GENERATION, Tag.PARTICLE


class Gender(IntEnum):
    """Two conflict where their product is negative."""

    MALE = -1
    UNKNOWN = 0
    FEMALE = 1


class Part(NamedTuple):
    word: str  # folded, in the Latin alphabet, without spaces
    tag: Tag
    meaning: str  # what its other spellings share: `7` for VII and Seventh, `junior` for Jr. and Filho

    @property
    def is_ordinal(self) -> bool:
        """Whether it tells one of a series, of funds or of fathers and sons, from the next."""
        return Tag.NUMBER <= self.tag <= Tag.GENERATION


class ParsedName(NamedTuple):
    parts: tuple[Part, ...]  # in their natural order
    core: tuple[Part, ...]
    type: str | None  # as it was given, or as the parts suggest
    gender: Gender  # by its title, or else by its first given name
    life: Life | None
    trading_names: tuple[str, ...]  # and former names, as written
    care_of: str | None
    in_capitals: bool

    @property
    def words(self) -> list[str]:
        return [part.word for part in self.core]

    @property
    def key(self) -> str:
        return "".join(self.words)

    @property
    def bare(self) -> tuple[Part, ...]:
        """Its core with the particles: no title, article, nickname or legal form."""
        if len(self.parts) == len(self.core):
            return self.core
        kept = [part for part in self.parts if part.tag <= LAST_OF_BARE]
        while kept and kept[-1].tag == LAST_OF_BARE:
            kept.pop()
        return tuple(kept)

    def meanings(self, *tags: Tag) -> list[str]:
        return [part.meaning for part in self.parts if part.tag in tags]


def conflict(one: ParsedName, other: ParsedName) -> str | None:
    """What keeps two from being one, however much else they share: `gender`, `generation` or `number`."""
    if one.gender * other.gender < 0:
        return "gender"
    own, others = ({part.meaning for part in name.core if part.is_ordinal} for name in (one, other))
    if own - others and others - own:
        return "generation" if one.meanings(Tag.GENERATION) else "number"
    return None
