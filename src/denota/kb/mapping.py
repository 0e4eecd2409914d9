"""Flat little-endian files, memory-mapped."""

import mmap
import os
import sys
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import numpy.typing as npt

from denota.support.arrays import Array

# Each mapping holds a file open. So they are shared, and small files read.
_SMALL_FILE = 1 << 17
# macOS's OPEN_MAX, the most that its setrlimit is sure to grant.
_OPEN_FILES = 10_240

_mappings: WeakValueDictionary[tuple[object, ...], mmap.mmap] = WeakValueDictionary()


def mapped(path: Path) -> mmap.mmap | bytes:
    _allow_many_open_files()
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size <= _SMALL_FILE:
            return file.read()
        key = path.absolute(), status.st_ino, status.st_size, status.st_mtime_ns
        return _mappings.get(key) or _mappings.setdefault(
            key, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        )


def _allow_many_open_files() -> None:
    """macOS starts a process with room for 256, and one Wikipedia over the gazetteer takes most of that."""
    if sys.platform != "win32":  # which has no such limit on mappings
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft < (wanted := min(hard, _OPEN_FILES)):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def read_array(path: Path, dtype: npt.DTypeLike) -> Array:
    return np.frombuffer(mapped(path), dtype)


def append_array(path: Path, values: npt.ArrayLike, dtype: npt.DTypeLike) -> None:
    with path.open("ab") as file:
        # A view, since `tobytes` would copy the largest tables.
        file.write(np.ascontiguousarray(values, dtype).ravel().view(np.uint8).data)
