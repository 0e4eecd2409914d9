"""Memory-mapped columns: flat little-endian files, with a second file of offsets where rows vary in length."""

import mmap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import numpy.typing as npt

from denota.arrays import Array, owners, ranges, run_starts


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


@dataclass(frozen=True)
class Bags:
    """Sparse vectors. Entry i gives vector `rows[i]` the weight `weights[i]` for `keys[i]`; rows ascend."""

    count: int
    rows: Array
    keys: Array
    weights: Array

    @classmethod
    def counted(cls, count: int, rows: Array, keys: Array) -> "Bags":
        """Each key's frequency in each row, leaving out key 0."""
        pairs, counts = np.unique((rows.astype(np.int64) << 32 | keys)[keys != 0], return_counts=True)
        return cls(count, pairs >> 32, pairs.astype(np.uint32), counts)

    @classmethod
    def of(cls, sequences: Sequence[Array]) -> "Bags":
        lengths = np.array([len(sequence) for sequence in sequences], np.int64)
        return cls.counted(
            len(sequences), owners(lengths), np.concatenate([np.zeros(0, np.uint32), *sequences])
        )

    def sizes(self) -> Array:
        bounds = self.rows.searchsorted(np.arange(self.count + 1))
        sizes: Array = bounds[1:] - bounds[:-1]
        return sizes

    def norms(self) -> Array:
        norms: Array = np.sqrt(np.bincount(self.rows, self.weights.astype(np.float64) ** 2, self.count))
        return norms

    def weighted(self, weights: Array) -> "Bags":
        return Bags(self.count, self.rows, self.keys, weights)

    def where(self, kept: Array | slice) -> "Bags":
        return Bags(self.count, self.rows[kept], self.keys[kept], self.weights[kept])

    def unit(self) -> "Bags":
        return self.weighted(self.weights / np.maximum(self.norms(), 1e-9)[self.rows])

    def top(self, size: int) -> "Bags":
        """The heaviest keys of each row, heaviest first."""
        # Positive floats sort as their bits do, so one integer sort orders by row and then by weight.
        bits = self.weights.astype(np.float32).view(np.uint32)
        order = (self.rows.astype(np.int64) << 32 | ~bits).argsort(kind="stable")
        sizes = self.sizes()
        return self.where(order[ranges(sizes.cumsum() - sizes, np.minimum(sizes, size))])

    @cached_property
    def _by_key(self) -> tuple[Array, ...]:
        order = self.keys.argsort(kind="stable")
        starts = run_starts(self.keys[order])
        keys = self.keys[order[starts]]
        # A bit table rules out most keys far faster than a binary search would.
        present = np.zeros(1 << 16, bool)
        present[keys.astype(np.uint16)] = True
        return (
            order,
            keys,
            starts,
            np.append(starts[1:], len(order)) - starts if len(order) else starts,
            present,
        )

    def dot(self, other: "Bags") -> Array:
        """Every row against every row of `other`, which should be the smaller."""
        order, keys, starts, lengths, present = other._by_key
        mine = present.take(self.keys.astype(np.uint16)).nonzero()[0]
        slots = np.minimum(keys.searchsorted(self.keys[mine]), len(keys) - 1)
        lengths = lengths[slots] * (keys[slots] == self.keys[mine])
        theirs = order[ranges(starts[slots], lengths)]
        cells = (self.rows[mine] * other.count).repeat(lengths) + other.rows[theirs]
        products = self.weights[mine].astype(np.float64).repeat(lengths) * other.weights[theirs]
        sums = np.bincount(cells, products, self.count * other.count).astype(np.float64, copy=False)
        return sums.reshape(self.count, other.count)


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
