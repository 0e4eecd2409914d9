"""What a batch needs of the clusters of earlier batches, and what it leaves for later ones."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, Protocol

from denota.cluster.forms import keys_as_short_form, short_forms
from denota.cluster.sense import Sense

PER_KEY = 16
_NAME, _SHORT_FORM, _OUTSIDE = "=", "<", "#"


class Earlier(Protocol):
    def filed_under(self, keys: Collection[str]) -> Iterable[tuple[str, str]]:
        """The id and profile of each cluster under any of the keys, once. A key gives its `PER_KEY` largest."""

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


def filed_keys(sense: Sense) -> list[str]:
    return [*_own_keys(sense), *(_SHORT_FORM + key for key in short_forms(sense))]


def sought_keys(sense: Sense, is_new: bool) -> list[str]:
    """Those of its fuller names. A new sense also seeks its equals and its shorter names."""
    fuller = [_SHORT_FORM + key for key in keys_as_short_form(sense)]
    shorter = (_NAME + key.lower() for key in short_forms(sense))
    return [*fuller, *_own_keys(sense), *shorter] if is_new else fuller


def _own_keys(sense: Sense) -> list[str]:
    return [mark + key for mark, key in ((_NAME, sense.key), (_OUTSIDE, sense.outside)) if key]
