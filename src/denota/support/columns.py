"""Tables of named columns, and a bounded cache of their rows."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, Self, TypeVar

import numpy as np

from denota.support.arrays import Array


@dataclass(frozen=True)
class Columns:
    """A dataclass whose fields are equally long arrays."""

    @property
    def columns(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.__dataclass_fields__))))

    def where(self, rows: Array) -> Self:
        """`rows` are numbers, or a mask."""
        rows = rows.nonzero()[0] if rows.dtype == bool else rows
        return type(self)(**{name: column.take(rows, axis=0) for name, column in self.columns.items()})

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            **{
                name: np.concatenate([getattr(part, name) for part in parts])
                for name in cls.__dataclass_fields__
            }
        )


def strings(values: Iterable[str]) -> Array:
    return np.fromiter(values, object)


def column(function: Callable[..., Any], values: Sequence[Any] | Array, dtype: type = bool) -> Array:
    return np.fromiter(map(function, values), dtype, len(values))


K = TypeVar("K", bound=Hashable)
T = TypeVar("T", bound=Columns)


def distinct(values: Sequence[K]) -> tuple[list[K], Array]:
    """In the order of their first appearance, and each value's place among them."""
    places = dict(zip(dict.fromkeys(values), count()))
    return list(places), column(places.__getitem__, values, np.intp)


class RowCache(Generic[T]):
    """Works out a table's rows for the keys that it has not seen lately, all at once. Threads may share it."""

    def __init__(self, compute: Callable[[list[str]], T], size: int) -> None:
        self._compute, self._size, self._lock = compute, size, threading.Lock()
        self._rows: dict[str, int] = {}
        self._table: T | None = None

    def __call__(self, keys: list[str]) -> T:
        if len(keys) > self._size:
            return self._compute(keys)
        with self._lock:
            new = [key for key in dict.fromkeys(keys) if key not in self._rows]
            if len(self._rows) + len(new) > self._size:
                self._rows, new = {}, list(dict.fromkeys(keys))
            if new or self._table is None:
                self._table = self._with(new)
            return self._table.where(column(self._rows.__getitem__, keys, np.intp))

    def _with(self, keys: list[str]) -> T:
        computed, first = self._compute(keys), len(self._rows)
        table = self._table or type(computed)(
            **{
                name: np.empty((self._size, *values.shape[1:]), values.dtype)
                for name, values in computed.columns.items()
            }
        )
        for name, values in computed.columns.items():
            getattr(table, name)[first : first + len(keys)] = values
        self._rows.update(zip(keys, count(first)))
        return table

    def __reduce__(self) -> tuple[Any, ...]:
        return RowCache, (self._compute, self._size)
