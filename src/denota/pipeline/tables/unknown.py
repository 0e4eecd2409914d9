"""A NIL, as clustering takes it."""

from collections.abc import Sequence
from typing import NamedTuple


class Wording(NamedTuple):
    """What the lexicon knows of a name's words."""

    first_lists: int  # the lists of names that hold its first word
    last_lists: int
    least_capitals: int  # of any word, in the lexicon's steps
    most_capitals: int
    fame: int  # of several words as a whole: 1 if Wikipedia has the name, and 2 if it is well linked there


class Unknown(NamedTuple):
    """What clustering needs to know of a NIL, without its document."""

    written: str  # as a name key
    name: str  # the fullest form in its document, folded, without titles or a legal form
    type: str
    sure: bool  # of the type
    acronym: bool
    outside: str | None  # the outside entity that won
    context: Sequence[int]  # the weightiest terms of its passage, less its own
    company: Sequence[int] = ()  # the last words of the passage's other names, hashed
    wording: Sequence[int] = (0, 0, 0, 0, 0)  # how common its words are, in the order of `Wording`
    gender: int = 0  # by its title, or else by its given name
