"""Users' files as text."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import webencodings

from denota.documents import MAX_CHARACTERS
from denota.errors import DenotaError

STDIN = Path("-")
STRAY_BYTES = "denota-stray-bytes"
"""The codecs' error handler that reads a byte which is not UTF-8 as Windows-1252."""

# Room for the longest text with every character escaped, and for its mentions.
_LONGEST_LINE = 16 * MAX_CHARACTERS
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


@contextmanager
def opened(path: Source) -> Iterator[Any]:
    if path == STDIN:
        yield sys.stdin.buffer
        return
    try:
        with io.BufferedReader(io.BytesIO(path.data)) if isinstance(path, Held) else path.open("rb") as file:
            yield gzip.open(file) if path.name.lower().endswith(".gz") else file  # noqa: SIM115
    except FileNotFoundError:
        raise DenotaError(f"There is no file {path}.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DenotaError(f"{path} is cut short, or is not a gzip file.") from error


def read_bytes(path: Source, limit: int) -> bytes:
    data = io.BytesIO()
    with opened(path) as file:
        while block := file.read(_BLOCK_BYTES):
            data.write(block)
            if data.tell() > limit:
                raise DenotaError(f"{path} is over {limit // 10**6} MB. Split it into smaller files.")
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


def decode(data: bytes, name: object) -> str:
    _refuse_binary(data, name)
    text = "".join(_decoded([data]))
    if _NOT_TEXT.search(text):
        faults = enumerate(map(bad_byte, io.StringIO(text, newline="")), 1)
        number, fault = next(pair for pair in faults if pair[1])
        raise NotText(f"{name} is a binary file, or in an unknown encoding: on line {number}, {fault}")
    return text


def read_text(path: Path) -> str:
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
