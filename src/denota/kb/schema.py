"""What a KB records about entities and their names."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag

import numpy as np

TYPES = ("PER", "ORG", "LOC", "MISC")
"""Stored as 1 to 4, with 0 for an unknown type."""


class NameKind(IntFlag):
    """How a name is known to belong to an entity. A name that only links use has no kind."""

    TITLE = 1
    BASE = 2  # the title without its qualifier
    ALIAS = 4  # a redirect, or another name in a list
    BOLD = 8
    LISTED = 16  # on the name's disambiguation page
    SURNAME = 32
    PART = 64
    ACRONYM = 128
    DEMONYM = 256
    ABBREVIATION = 512
    CODE = 1024  # postal and airport codes, which often spell ordinary words


FULL_NAME = int(NameKind.TITLE | NameKind.BASE | NameKind.ALIAS | NameKind.BOLD)
WHOLE_NAME = FULL_NAME | int(NameKind.DEMONYM | NameKind.ABBREVIATION)
DERIVED_NAME = int(NameKind.SURNAME | NameKind.PART | NameKind.ACRONYM)


class Level(IntEnum):
    """A place's step in the administrative hierarchy."""

    NONE = 0
    FEATURE = 1
    TOWN = 2
    CAPITAL = 3
    DISTRICT = 4
    REGION = 5
    COUNTRY = 6
    WORLD_REGION = 7


FACTS = np.dtype(
    [
        ("lat", "<f8"),
        ("lon", "<f8"),
        ("population", "<f8"),
        ("area", "<f8"),
        ("pagerank", "<f4"),  # 1 for an average entity
        ("links", "<u4"),
        ("mentions", "<u4"),  # of its name in the KB's running text, linked or not
        ("length", "<u4"),  # words of text
        ("names", "<u4"),
        ("parent", "<i4"),
        ("type", "u1"),
        ("level", "u1"),
        ("outside", "?"),
        ("listed", "?"),  # from a list, so that having no links says nothing about it
    ]
)

# The columns of a name's postings, an array of uint32 with a row for each entity.
ENTITY, LINKS, KINDS, EXTERNAL = range(4)
NO_POSTINGS = np.zeros((0, 4), np.uint32)


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    name: str
    type: str | None = None
    description: str | None = None
    aliases: tuple[str, ...] = ()
    url: str | None = None
    qid: str | None = None
    image: str | None = None
    lat: float | None = None
    lon: float | None = None
    population: int | None = None
    area: float | None = None
    region: str | None = None
    country: str | None = None
    links: int = 0
    outside: bool = False

    @property
    def label(self) -> str:
        """A name that tells it from its namesakes."""
        if self.id.startswith(self.name) and not self.country:
            return self.id
        return ", ".join(filter(None, (self.name, self.region, self.country)))


def type_code(name: str | None) -> int:
    return TYPES.index(name) + 1 if name else 0


def type_name(code: int) -> str | None:
    return TYPES[code - 1] if code else None
