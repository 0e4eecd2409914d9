"""Whole numbers, packed into as few bits as the largest needs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import numpy.typing as npt

from denota.kb.mapping import append_array, mapped
from denota.support.arrays import Array

_HEADER_BYTES = _WORD_BYTES = 8


_VALUES_AT_ONCE = 1 << 18  # a multiple of 8, so that each piece ends on a byte


class Spill:
    """Values that wait on disk until the last is known."""

    def __init__(self, path: Path, dtype: npt.DTypeLike) -> None:
        self._path, self._dtype = path.with_name(f"{path.name}.spill"), np.dtype(dtype)
        self._path.touch()

    def add(self, values: npt.ArrayLike) -> None:
        append_array(self._path, values, self._dtype)

    def pieces(self) -> Iterator[Array]:
        with self._path.open("rb") as file:
            while data := file.read(_VALUES_AT_ONCE * self._dtype.itemsize):
                yield np.frombuffer(data, self._dtype)

    def remove(self) -> None:
        self._path.unlink()


class Numbers:
    """From 0 up. The header is a word that holds their count, above a byte for that width."""

    def __init__(self, path: Path) -> None:
        self._bytes = mapped(path)
        self._count, self._bits = divmod(int.from_bytes(self._bytes[:_HEADER_BYTES], "little"), 256)
        body = (self._count * self._bits + 7) // 8
        if len(self._bytes) != _HEADER_BYTES + body + _WORD_BYTES:
            raise ValueError(path.name)
        self._mask = (1 << self._bits) - 1
        # A word starts at every byte, so one read holds any number whole.
        self._words = np.ndarray((body + 1,), "<i8", self._bytes, _HEADER_BYTES, (1,))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, row: int) -> int:
        byte, bit = divmod(row * self._bits, 8)
        return int(self._words.item(byte)) >> bit & self._mask

    def run(self, start: int, end: int) -> Array:
        """Most runs are of one number, for which NumPy's calls would cost the most."""
        return (
            np.array([self[start]])
            if end == start + 1
            else self.take(np.arange(start, min(end, self._count)))
        )

    def take(self, rows: Array) -> Array:
        bits = np.multiply(rows, self._bits, dtype=np.int64)
        values: Array = self._words[bits >> 3]
        bits &= 7
        values >>= bits
        values &= self._mask
        return values


def write_numbers(path: Path, pieces: Iterable[Array], largest: int) -> None:
    """Every piece but the last must hold a multiple of 8 values."""
    bits, count = largest.bit_length(), 0
    with path.open("wb") as file:
        file.seek(_HEADER_BYTES)
        for piece in pieces:
            octets = piece.astype("<i8").view(np.uint8).reshape(-1, 8)
            file.write(np.packbits(np.unpackbits(octets, 1, bits, "little"), bitorder="little").data)
            count += len(piece)
        file.write(bytes(_WORD_BYTES))
        file.seek(0)
        file.write((count << 8 | bits).to_bytes(_HEADER_BYTES, "little"))


class NumberWriter:
    def __init__(self, path: Path, widest: npt.DTypeLike = "<i8") -> None:
        self._path, self._spill = path, Spill(path, widest)
        self._largest = 0

    def add(self, values: Array) -> None:
        self._spill.add(values)
        self._largest = max(self._largest, int(values.max(initial=0)))

    def close(self) -> None:
        write_numbers(self._path, self._spill.pieces(), self._largest)
        self._spill.remove()
