"""What a batch needs of the clusters of earlier batches, and what it leaves for later ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from heapq import nlargest
from typing import NamedTuple, Protocol

PER_KEY = 16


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


class Remembered:
    """An `Earlier` in memory."""

    def __init__(self) -> None:
        self._groups: dict[str, Group] = {}
        self._filed: dict[str, dict[str, int]] = defaultdict(dict)

    def store(self, groups: Iterable[Group]) -> None:
        for group in groups:
            for key in self._groups.get(group.id, group).keys:
                self._filed[key].pop(group.id, None)
            self._groups[group.id] = group
            for key in group.keys:
                self._filed[key][group.id] = group.documents

    def filed_under(self, keys: Collection[str]) -> Iterable[tuple[str, str]]:
        filed = (self._filed[key] for key in keys if key in self._filed)
        found = (cluster for sizes in filed for cluster in nlargest(PER_KEY, sizes, key=sizes.__getitem__))
        return {cluster: self._groups[cluster].profile for cluster in found}.items()

    def has(self, cluster: str) -> bool:
        return cluster in self._groups
