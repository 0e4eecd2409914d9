"""What a batch needs of the clusters of earlier batches, and what it leaves for later ones."""

from collections.abc import Callable, Collection, Container, Iterable
from typing import NamedTuple, Protocol

from denota.names.index import sound_keys
from denota.names.parts import ParsedName
from denota.resolve.cluster.sense import Sense

PER_KEY = 16
_NAME, _SHORT_FORM, _OUTSIDE, _SPELLING = "=", "<", "#", "~"

SpellingKeys = Callable[[ParsedName], list[str]]
"""What a name shares with its other spellings."""


class Earlier(Protocol):
    def filed_under(self, keys: Collection[str], most: int, had: Container[str]) -> Iterable[tuple[str, str]]:
        """The id and profile of the `most` largest clusters under each key, once, but for the ids that it `had`."""

    def has(self, cluster: str) -> bool:
        """Whether an id is taken."""


class Group(NamedTuple):
    """A cluster as it is stored. Its keys replace those that it had."""

    id: str
    keys: list[str]
    profile: str  # JSON of plain evidence, of bounded size
    documents: int  # in all batches so far


class Doubt(NamedTuple):
    """Two clusters that may be one."""

    one: str
    other: str
    probability: float
    documents: int  # of the smaller


def filed_keys(sense: Sense, spelling_keys: SpellingKeys = sound_keys) -> list[str]:
    return [
        *own_keys(sense),
        *respelt_keys(sense, spelling_keys),
        *(_SHORT_FORM + key for key in sense.short_forms()),
    ]


def own_keys(sense: Sense) -> list[str]:
    return [mark + key for mark, key in ((_NAME, sense.key), (_OUTSIDE, sense.outside)) if key]


def respelt_keys(sense: Sense, spelling_keys: SpellingKeys) -> list[str]:
    return [_SPELLING + key for key in spelling_keys(sense.parsed)]


def fuller_keys(sense: Sense) -> list[str]:
    return [_SHORT_FORM + key for key in sense.keys_as_short_form()]


def shorter_keys(sense: Sense) -> list[str]:
    return [_NAME + key.lower() for key in sense.short_forms()]
