"""A cache that, unlike `lru_cache` on a method, does not keep its owner's mapped files open in a cycle."""

from collections.abc import Callable, Iterable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Recent(dict[K, V]):
    def __init__(self, size: int) -> None:
        self._size = size

    def keep(self, key: K, value: V) -> V:
        if len(self) >= self._size:
            self.clear()
        self[key] = value
        return value

    def each(self, keys: Iterable[K], compute: Callable[[list[K]], list[V]]) -> dict[K, V]:
        """Those that it lacks are computed all at once."""
        found = {key: self.get(key) for key in keys}
        known = {key: value for key, value in found.items() if value is not None}
        if missing := [key for key in found if key not in known]:
            known |= {
                key: self.keep(key, value) for key, value in zip(missing, compute(missing), strict=True)
            }
        return known
