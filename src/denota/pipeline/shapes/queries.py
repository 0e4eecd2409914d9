"""Names that are taken to mean one thing, and the stretches of text that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from denota.names.parts import Gender
from denota.pipeline.shapes.names import Name, Reading
from denota.text.dates import years_in

Point = tuple[float, float]
"""A latitude and a longitude."""


class Joint(IntEnum):
    """What stands between a name and its region."""

    COMMA = 1
    MARK = 2  # a bracket, a slash or a dash
    WORDS = 3


class Region(NamedTuple):
    """As the text states it right after a name."""

    name: str
    joint: Joint
    in_list: int  # places that a comma or a conjunction joins to the pair: before it, after it, or both


@dataclass(frozen=True, slots=True)
class Query:
    """The occurrences of one name that are taken to mean one thing."""

    text: str
    folded: str
    long_form: str | None = None  # a fuller name for it in the document
    acronym: str | None = None
    region: Region | None = None
    unit: str | None = None  # town, district or region, in "Lamar County" or "the state of Texas"
    names: Sequence[Name] = ()
    region_elsewhere: str | None = None  # stated for another mention of the name
    region_came_first: bool = False  # that other mention is an earlier one
    gender: Gender = Gender.UNKNOWN  # by its title

    @property
    def qualifier(self) -> str | None:
        """Texas, in "Paris, Texas"."""
        return self.region.name if self.region else None

    @property
    def type(self) -> str | None:
        """As far as reading its name needs one: only a person loses a title."""
        return "PER" if self.names and self.names[0].type == "PER" else None

    @property
    def key(self) -> str:
        return self.folded.replace(" ", "") or self.text


@dataclass(frozen=True)
class Stretch:
    """A short document, or a part of a long one. Its bounded size keeps long documents linear."""

    reading: Reading
    text: str
    offset: int
    queries: list[Query]
    near: Point | None = None
    year: int | None = None  # of the document's date

    @cached_property
    def years(self) -> list[int]:
        """The document's own first, and then those that the text names."""
        return [*filter(None, [self.year]), *years_in(self.text)]

    @cached_property
    def names(self) -> list[Name]:
        return [name for query in self.queries for name in query.names]

    def edges(self, name: Name) -> tuple[int, int]:
        """In `text`."""
        return name.start - self.offset, name.end - self.offset
