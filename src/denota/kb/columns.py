"""Memory-mapped columns: flat little-endian files, with a second file of offsets where rows vary in length."""

import mmap
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import numpy.typing as npt

from denota.support.arrays import Array, owners, ranges
from denota.support.bags import Bags


def mapped(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def read_array(path: Path, dtype: npt.DTypeLike) -> Array:
    return np.frombuffer(mapped(path), dtype)


def append_array(path: Path, values: npt.ArrayLike, dtype: npt.DTypeLike) -> None:
    with path.open("ab") as file:
        # A view, since `tobytes` would copy the largest tables.
        file.write(np.ascontiguousarray(values, dtype).ravel().view(np.uint8).data)


class OffsetWriter:
    def __init__(self, stem: Path) -> None:
        self._path = stem.with_suffix(".offsets")
        self._end = 0
        self.rows = 0
        append_array(self._path, [0], "<i8")

    def add(self, lengths: Array) -> None:
        append_array(self._path, self._end + lengths.cumsum(), "<i8")
        self._end += int(lengths.sum())
        self.rows += len(lengths)


class Strings:
    def __init__(self, stem: Path) -> None:
        self._offsets = read_array(stem.with_suffix(".offsets"), "<i8")
        self._bytes = mapped(stem.with_suffix(".utf8"))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self._bytes[self._offsets[row] : self._offsets[row + 1]].decode()

    def take(self, rows: Array) -> list[str]:
        bounds = zip(self._offsets[rows].tolist(), self._offsets[rows + 1].tolist(), strict=True)
        return [self._bytes[start:end].decode() for start, end in bounds]


class StringWriter:
    def __init__(self, stem: Path) -> None:
        self._offsets = OffsetWriter(stem)
        self._path = stem.with_suffix(".utf8")
        self._path.touch()

    def add(self, strings: Iterable[str]) -> None:
        encoded = [string.encode() for string in strings]
        self._offsets.add(np.array([len(string) for string in encoded], np.int64))
        with self._path.open("ab") as file:
            file.writelines(encoded)


class BagColumn:
    def __init__(self, stem: Path) -> None:
        self._offsets = read_array(stem.with_suffix(".offsets"), "<i8")
        self._keys = read_array(stem.with_suffix(".keys"), "<u4")
        self._weights = read_array(stem.with_suffix(".weights"), "<f2")

    def take(self, rows: Array, limit: int | None = None) -> Bags:
        starts = self._offsets[rows]
        lengths = self._offsets[rows + 1] - starts
        if len(lengths) and lengths.view(np.uint64).max() > len(self._keys):
            raise IndexError("damaged offsets")  # before they can ask for all the memory there is
        if limit:
            lengths = np.minimum(lengths, limit)
        entries = ranges(starts, lengths)
        return Bags(len(rows), owners(lengths), self._keys.take(entries), self._weights.take(entries))


class BagWriter:
    def __init__(self, stem: Path) -> None:
        self._stem = stem
        self._offsets = OffsetWriter(stem)
        self.add(0, Bags.of([]))

    def add(self, first_row: int, bags: Bags) -> None:
        self.fill(first_row)
        self._offsets.add(bags.sizes())
        append_array(self._stem.with_suffix(".keys"), bags.keys, "<u4")
        append_array(self._stem.with_suffix(".weights"), bags.weights, "<f2")

    def fill(self, rows: int) -> None:
        """Leave the rows before this one empty, where nothing was added for them."""
        self._offsets.add(np.zeros(rows - self._offsets.rows, np.int64))
