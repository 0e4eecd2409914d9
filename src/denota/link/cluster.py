"""Group the names that the KB does not have."""

from denota.link.unknown import Unknown
from denota.text.normalize import name_key


class Clusterer:
    def __init__(self) -> None:
        self._groups: dict[tuple[str | None, str], int] = {}

    def add(self, unknowns: list[Unknown]) -> list[int]:
        """One document's NILs. Returns a ticket for each, to exchange once all documents are in."""
        keys = [(each.outside, "" if each.outside else name_key(each.name)) for each in unknowns]
        return [self._groups.setdefault(key, len(self._groups)) for key in keys]

    def clusters(self) -> list[str]:
        """The cluster of each ticket, numbered in order of first appearance."""
        return [f"NIL{number + 1:04}" for number in range(len(self._groups))]
