"""Open a file, a pipe or an upload, and inflate it if it is gzipped."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from denota.errors import DenotaError

STDIN = Path("-")
MOST_BYTES = 200_000_000
"""Of a file that must be read whole."""
BLOCK_BYTES = 1 << 16

_HARMLESS_BYTES, _MOST_EXPANSION = 20_000_000, 500


@dataclass(frozen=True)
class Held:
    """A file in memory, such as an upload or an attachment. It is read wherever a path is."""

    name: str
    data: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name


Source = Path | Held


def content_suffix(path: Source) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_pipe(path: Source) -> bool:
    """One that is named. What was read of it is lost when it is closed."""
    return isinstance(path, Path) and path != STDIN and path.is_fifo()


class _Inflated(io.RawIOBase):
    """What a gzip file holds, unless it grows as no real content does."""

    def __init__(self, file: Any, name: object) -> None:
        self._file, self._name = file, name
        self._inflating = gzip.GzipFile(fileobj=cast(Any, SimpleNamespace(read=self._take)), mode="rb")
        self._taken = self._given = 0

    def _take(self, size: int) -> bytes:
        block: bytes = self._file.read(size)
        self._taken += len(block)
        return block

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._given += (size := self._inflating.readinto1(buffer))
        if self._given > _HARMLESS_BYTES + _MOST_EXPANSION * self._taken:
            raise DenotaError(
                f"{self._name} would expand over {_MOST_EXPANSION} times. If you trust it, unpack it first."
            )
        if self._given > MOST_BYTES and isinstance(self._name, Held):
            raise DenotaError(f"{self._name} would expand to over {MOST_BYTES // 10**6} MB.")
        return size


def _unzipped(file: Any, name: object) -> Any:
    return io.BufferedReader(_Inflated(file, name)) if file.peek(2).startswith(b"\x1f\x8b") else file


@lru_cache(1)
def _standard_input(stream: Any) -> Any:
    """The same reader each time, so that a look at its start loses nothing."""
    return _unzipped(stream if hasattr(stream, "peek") else io.BufferedReader(stream), STDIN)


@contextmanager
def opened(path: Source) -> Iterator[Any]:
    try:
        if isinstance(path, Held):
            yield _unzipped(io.BufferedReader(io.BytesIO(path.data)), path)
        elif path == STDIN:
            yield _standard_input(sys.stdin.buffer)
        else:
            with path.open("rb") as file:
                yield _unzipped(file, path)
    except FileNotFoundError:
        raise DenotaError(f"There is no file {path}.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DenotaError(f"{path} is a gzip file that is damaged or cut short.") from error


def first_bytes(path: Source) -> bytes:
    """Some thousands of them, or as many as have arrived. They are still there to be read."""
    if is_pipe(path):
        return b""
    with opened(path) as file:
        return bytes(file.peek(BLOCK_BYTES)[:8192])


def read_bytes(path: Source, limit: int, advice: str = "Split it into smaller files.") -> bytes:
    data = io.BytesIO()
    with opened(path) as file:
        while block := file.read(BLOCK_BYTES):
            data.write(block)
            if data.tell() > limit:
                raise DenotaError(f"{path} is over {limit // 10**6} MB. {advice}")
    return data.getvalue()
