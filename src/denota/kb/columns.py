"""Columns whose rows vary in length: a file of values, and one of offsets that cuts it into rows."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from isal import isal_zlib  # which inflates twice as fast

from denota.kb.mapping import mapped
from denota.kb.numbers import Numbers, NumberWriter
from denota.support.arrays import Array, owners, ranges
from denota.support.recent import Recent

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Offsets:
    """Cuts a column into rows."""

    def __init__(self, stem: Path) -> None:
        self._ends = Numbers(stem.with_suffix(".offsets"))
        self.total = self._ends[len(self)]

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, row: int) -> tuple[int, int]:
        return self._ends[row], self._ends[row + 1]

    def take(self, rows: Array) -> tuple[Array, Array]:
        """Each row's start and length."""
        starts = self._ends.take(rows)
        lengths = self._ends.take(rows + 1) - starts
        if len(lengths) and lengths.view(np.uint64).max() > self.total:
            raise IndexError("damaged offsets")  # before they can ask for all the memory there is
        return starts, lengths

    def entries(self, rows: Array) -> tuple[Array, Array]:
        """The positions of the rows' values, and which of the rows each belongs to."""
        starts, lengths = self.take(rows)
        return ranges(starts, lengths), owners(lengths)


class OffsetWriter:
    def __init__(self, stem: Path) -> None:
        self._ends = NumberWriter(stem.with_suffix(".offsets"))
        self._ends.add(np.zeros(1, np.int64))
        self._end = self.rows = 0

    def add(self, lengths: Array) -> None:
        self._ends.add(self._end + lengths.cumsum())
        self._end += int(lengths.sum())
        self.rows += len(lengths)

    def fill(self, rows: int) -> None:
        """Leaves the rows before this one empty, where nothing was added for them."""
        self.add(np.zeros(rows - self.rows, np.int64))

    def close(self) -> None:
        self._ends.close()


class Strings:
    def __init__(self, stem: Path) -> None:
        self._offsets = Offsets(stem)
        self._bytes = mapped(stem.with_suffix(".utf8"))

    def __len__(self) -> int:
        return len(self._offsets)

    def take(self, rows: Array) -> list[str]:
        starts, lengths = self._offsets.take(rows)
        bounds = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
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

    def close(self) -> None:
        self._offsets.close()


class Objects:
    """JSON objects, a line each, compressed in blocks."""

    def __init__(self, stem: Path, per_block: int) -> None:
        self._offsets, self._bytes = Offsets(stem), mapped(stem.with_suffix(".zlib"))
        self._per_block = per_block
        self._recent: Recent[int, list[bytes]] = Recent(256)

    def __getitem__(self, row: int) -> dict[str, Any]:
        block, line = divmod(row, self._per_block)
        lines = self._recent.get(block) or self._recent.keep(block, self._lines(block))
        return dict(json.loads(lines[line]))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (json.loads(line) for block in range(len(self._offsets)) for line in self._lines(block))

    def _lines(self, block: int) -> list[bytes]:
        return isal_zlib.decompress(self._bytes[slice(*self._offsets[block])]).split(b"\n")


def pack_objects(objects: Sequence[dict[str, Any]], per_block: int) -> list[bytes]:
    lines = list(map(_to_json, objects))
    return [
        zlib.compress("\n".join(lines[first : first + per_block]).encode())
        for first in range(0, len(lines), per_block)
    ]


class ObjectWriter:
    def __init__(self, stem: Path) -> None:
        self._offsets, self._path = OffsetWriter(stem), stem.with_suffix(".zlib")
        self._path.touch()

    def add(self, blocks: list[bytes]) -> None:
        """Only the column's last block may be short."""
        self._offsets.add(np.array([len(block) for block in blocks], np.int64))
        with self._path.open("ab") as file:
            file.writelines(blocks)

    def close(self) -> None:
        self._offsets.close()
