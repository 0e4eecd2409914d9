"""Flat little-endian files, memory-mapped."""

import mmap
import os
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import numpy.typing as npt

from denota.support.arrays import Array

# Each mapping holds a file open, and a process may have only a few hundred. So they are shared, and small files read.
_SMALL_FILE = 1 << 17


_mappings: WeakValueDictionary[tuple[object, ...], mmap.mmap] = WeakValueDictionary()


def mapped(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size <= _SMALL_FILE:
            return file.read()
        key = path.absolute(), status.st_ino, status.st_size, status.st_mtime_ns
        return _mappings.get(key) or _mappings.setdefault(
            key, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        )


def read_array(path: Path, dtype: npt.DTypeLike) -> Array:
    return np.frombuffer(mapped(path), dtype)


def append_array(path: Path, values: npt.ArrayLike, dtype: npt.DTypeLike) -> None:
    with path.open("ab") as file:
        # A view, since `tobytes` would copy the largest tables.
        file.write(np.ascontiguousarray(values, dtype).ravel().view(np.uint8).data)
