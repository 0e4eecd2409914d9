"""A cache that, unlike `lru_cache` on a method, does not keep its owner's mapped files open in a cycle."""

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
