"""Bytes as text."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import webencodings

from denota.errors import DenotaError

STRAY_BYTES = "denota-stray-bytes"
"""The codecs' error handler that reads a byte which is not UTF-8 as Windows-1252."""

# A NUL, or a byte that means nothing in Windows-1252 either.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


class NotText(DenotaError):
    """A file of another kind, as against a text that could not be read."""


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "surrogateescape"), error.end


codecs.register_error(STRAY_BYTES, _as_windows_1252)


def without_bom(data: bytes) -> bytes:
    """For formats that are parsed as bytes. UTF-16 becomes UTF-8."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    pieces: Iterator[str] = webencodings.iter_decode(blocks, "utf-8", STRAY_BYTES)[0]
    return pieces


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
    text = _declared(data, charset) or "".join(decoded([data]))
    if _NOT_TEXT.search(text):
        faults = enumerate(map(bad_byte, io.StringIO(text, newline="")), 1)
        number, fault = next(pair for pair in faults if pair[1])
        raise NotText(f"{name} is a binary file, or in an unknown encoding: on line {number}, {fault}")
    return text
