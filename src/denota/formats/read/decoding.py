"""Users' files as text."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import webencodings

from denota.documents import MAX_CHARACTERS
from denota.errors import DenotaError

STDIN = Path("-")
STRAY_BYTES = "denota-stray-bytes"
"""The codecs' error handler that reads a byte which is not UTF-8 as Windows-1252."""
MOST_BYTES = 200_000_000
"""Of a file that must be read whole."""

# Room for the longest text with every character escaped, and for its mentions.
_LONGEST_LINE = 16 * MAX_CHARACTERS
_HARMLESS_BYTES, _MOST_EXPANSION = 20_000_000, 500
_BLOCK_BYTES = 1 << 16
# A NUL, or a byte that means nothing in Windows-1252 either.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_BINARY_STARTS = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
}


class NotText(DenotaError):
    """A file of another kind, as against a text that could not be read."""


@dataclass(frozen=True)
class Held:
    """A file in memory, such as an upload. It is read wherever a path is."""

    name: str
    data: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name


Source = Path | Held


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "surrogateescape"), error.end


codecs.register_error(STRAY_BYTES, _as_windows_1252)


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
        return bytes(file.peek(_BLOCK_BYTES)[:8192])


def without_bom(data: bytes) -> bytes:
    """For formats that are parsed as bytes. UTF-16 becomes UTF-8."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def read_bytes(path: Source, limit: int, advice: str = "Split it into smaller files.") -> bytes:
    data = io.BytesIO()
    with opened(path) as file:
        while block := file.read(_BLOCK_BYTES):
            data.write(block)
            if data.tell() > limit:
                raise DenotaError(f"{path} is over {limit // 10**6} MB. {advice}")
    return data.getvalue()


def _decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    pieces: Iterator[str] = webencodings.iter_decode(blocks, "utf-8", STRAY_BYTES)[0]
    return pieces


def _refuse_binary(start: bytes, name: object) -> None:
    for signature, kind in _BINARY_STARTS.items():
        if start.startswith(signature):
            raise NotText(f"{name} is {kind}, not text. Save or extract its text as UTF-8 first.")


def bad_byte(line: str) -> str | None:
    """What keeps a line from being text, if anything does."""
    found = _NOT_TEXT.search(line)
    if found is None:
        return None
    return (
        f"the byte 0x{ord(found[0]) & 0xFF:02X} at column {found.start() + 1} is not text. Save it as UTF-8."
    )


def _declared(data: bytes, charset: str | None) -> str | None:
    """Programs that save a file again as UTF-8 leave its declaration as it was."""
    encoding = webencodings.lookup(charset or "utf-8")
    if encoding is None or encoding.name == "utf-8":
        return None
    with suppress(UnicodeDecodeError):
        if not data.decode().isascii():
            return None
    return str(webencodings.decode(data, encoding)[0])


def decode(data: bytes, name: object, charset: str | None = None) -> str:
    _refuse_binary(data, name)
    text = _declared(data, charset) or "".join(_decoded([data]))
    if _NOT_TEXT.search(text):
        faults = enumerate(map(bad_byte, io.StringIO(text, newline="")), 1)
        number, fault = next(pair for pair in faults if pair[1])
        raise NotText(f"{name} is a binary file, or in an unknown encoding: on line {number}, {fault}")
    return text


def read_text(path: Source) -> str:
    with opened(path) as file:
        return decode(file.read(), path)


def read_lines(path: Source) -> Generator[str]:
    """Each line with its end, as soon as it has arrived. Check each with `bad_byte`."""
    with opened(path) as file:
        _refuse_binary(file.peek(8), path)
        line_ends = io.IncrementalNewlineDecoder(None, translate=False)  # keeps a CR with its LF
        number, unfinished = 1, io.StringIO(newline="")
        for piece in _decoded(iter(partial(file.read1, _BLOCK_BYTES), b"")):
            for part in io.StringIO(line_ends.decode(piece), newline=""):
                if not part.endswith(("\r", "\n")):
                    unfinished.write(part)
                    continue
                if unfinished.tell():
                    part, unfinished = unfinished.getvalue() + part, io.StringIO(newline="")
                yield part
                number += 1
            if unfinished.tell() > _LONGEST_LINE:
                raise DenotaError(
                    f"{path}, line {number}: the line is over {_LONGEST_LINE // 10**6} MB long."
                )
        if last := unfinished.getvalue() + line_ends.decode("", final=True):
            yield last
