"""What a KB records about entities and their names."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from operator import attrgetter, itemgetter
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np

from denota.support.arrays import Array, owners

TYPE_WORDS = {"PER": "Person", "ORG": "Organisation", "LOC": "Place", "MISC": "Other"}
TYPES = ("PER", "ORG", "LOC", "MISC")
"""Stored as 1 to 4, with 0 for an unknown type."""
PERSON, ORGANISATION, PLACE, OTHER = range(len(TYPES))
"""Where each type stands among a name's odds."""


class NameKind(IntFlag):
    """How a name is known to belong to an entity. A name that only links use has no kind."""

    TITLE = 1
    BASE = 2  # the title without its qualifier
    ALIAS = 4  # a redirect, or another name in a list
    BOLD = 8
    DISAMBIGUATED = 16  # on the name's disambiguation page
    SURNAME = 32
    PART = 64
    ACRONYM = 128
    DEMONYM = 256
    ABBREVIATION = 512
    CODE = 1024  # postal and airport codes, which often spell ordinary words


FULL_NAME = int(NameKind.TITLE | NameKind.BASE | NameKind.ALIAS | NameKind.BOLD)
WHOLE_NAME = FULL_NAME | int(NameKind.DEMONYM | NameKind.ABBREVIATION)
DERIVED_NAME = int(NameKind.SURNAME | NameKind.PART | NameKind.ACRONYM)


class IdKind(IntFlag):
    """How a layer knows an id."""

    OWN = 1
    WIKIDATA = 2
    LINKED = 4  # An entity of a list links to it, and another layer may have it.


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


CITY = 100_000
"""The least population of a town that is called one."""

_COMMON_FACTS = [
    ("pagerank", "<f4"),  # 1 for an average entity
    ("links", "<u4"),
    ("mentions", "<u4"),  # of its name in the running text of articles, linked or not
    ("length", "<u4"),  # words of text
    ("names", "<u2"),
    ("type", "u1"),
    ("level", "u1"),  # only a gazetteer's places have one
    ("outside", "?"),
    ("from_list", "?"),  # no wiki has it, so that having no links says nothing about it
    ("in_own_list", "?"),  # a list of the user's has it, whatever else does
]
_RARE_FACTS = [
    ("lat", "<f8"),
    ("lon", "<f8"),
    ("population", "<f8"),
    ("area", "<f8"),
    ("popularity", "<f4"),  # in the unit of the user's list
    ("parent", "<i4"),
]
FACTS = np.dtype(_COMMON_FACTS + _RARE_FACTS)
FACT_HALVES = np.dtype(
    [("common", f"V{np.dtype(_COMMON_FACTS).itemsize}"), ("rare", f"V{np.dtype(_RARE_FACTS).itemsize}")]
)
"""The same bytes, as they are stored: most entities share one blank record of the rare facts."""
MEASURED_FACTS = ("lat", "lon", "population", "area", "popularity")
"""NaN where they are not known."""

NEIGHBOUR_BAGS = ("outlinks", "inlinks")
LEAD_WORDS = 150

# The columns of a name's postings, an array of uint32 with a row for each entity.
ENTITY, LINKS, KINDS, EXTERNAL = range(4)
NO_POSTINGS = np.zeros((0, 4), np.uint32)


class Listed(NamedTuple):
    """The postings of several names, end to end."""

    postings: Array
    name: Array  # the number of each posting's

    @classmethod
    def of(cls, lists: Sequence[Array]) -> "Listed":
        return cls(np.concatenate([NO_POSTINGS, *lists]), owners(np.fromiter(map(len, lists), np.intp)))

    @property
    def entities(self) -> Array:
        return self.postings[:, ENTITY].astype(np.int64)

    def where(self, kept: Array) -> "Listed":
        return Listed(self.postings[kept], self.name[kept])

    def any(self, holds: Array, names: int) -> Array:
        """For each name, whether something holds for any of its postings."""
        return np.asarray(np.bincount(self.name, holds, names) > 0)


NOTHING_LISTED = Listed.of([])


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
    ids: tuple[str, ...] = ()
    kind: str | None = None
    country_code: str | None = None
    in_own_list: bool = False

    @property
    def label(self) -> str:
        """A name that tells it from its namesakes."""
        return self.id if self.id.startswith(self.name) else with_areas(self.name, self.region, self.country)


def reads_alike(one: Entity, other: Entity) -> bool:
    """As do a city and the district around it, whatever a wiki calls them."""
    name_and_areas = attrgetter("name", "region", "country")
    return one.label == other.label or (bool(one.country) and name_and_areas(one) == name_and_areas(other))


def distinct_labels(entities: Sequence[Entity]) -> list[str]:
    """Where two would read alike, each gains what it is, or failing that its id."""
    labels = []
    for entity in entities:
        alike = [each.description for each in entities if each is not entity and reads_alike(each, entity)]
        aside = entity.id if entity.description in alike else entity.description or entity.id
        labels.append(f"{entity.label} ({shorten(aside, 70, placeholder='…')})" if alike else entity.label)
    return labels


def with_areas(name: str, region: str | None, country: str | None) -> str:
    """`Paris, Texas` needs no second Texas, nor France a second France."""
    areas = [region, country] if region or country != name else []
    return ", ".join([name, *(area for area in areas if area and area not in name.split(", ")[1:])])


def fact_getter(*names: str) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
    """Takes those from one entity's facts as a tuple, which is far quicker than NumPy's way."""
    return itemgetter(*map((FACTS.names or ()).index, names))


def blank_facts(count: int) -> Array:
    """Of entities of which nothing is known."""
    facts = np.zeros(count, FACTS)
    for name in MEASURED_FACTS:
        facts[name] = np.nan
    facts["pagerank"], facts["parent"], facts["from_list"] = 1, -1, True
    return facts


class Origin(IntEnum):
    """What tells an entity from its namesakes before any text is read."""

    WIKI = 0  # its links
    GAZETTEER = 1  # its size, and any links
    LIST = 2  # nothing, unless the list gives a popularity


def origins(facts: Array) -> Array:
    return np.where(facts["level"], int(Origin.GAZETTEER), facts["from_list"] * int(Origin.LIST))


def is_entry(facts: Array) -> Array:
    """Whether only lists have each entity: no wiki does, and no gazetteer."""
    entry: Array = facts["from_list"] & (facts["level"] == 0)
    return entry


def postings_of(entities: Array) -> Array:
    """Of entities that were found by something other than a name."""
    postings = np.zeros((len(entities), NO_POSTINGS.shape[1]), np.uint32)
    postings[:, ENTITY] = entities
    return postings


def type_code(name: str | None) -> int:
    return TYPES.index(name) + 1 if name else 0


def may_be_of(facts: Array, types: Collection[str]) -> Array:
    """Whether each entity has one of the types, or none. With no types, all may."""
    return np.asarray(np.isin(facts["type"], [0, *map(type_code, types)]) | (not types))


def type_name(code: int) -> str | None:
    return TYPES[code - 1] if code else None
