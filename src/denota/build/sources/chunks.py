"""Large, perhaps compressed files, read in pieces that end at a given marker."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from denota.errors import DenotaError

CHUNK_BYTES = 8 << 20
# MediaWiki caps a page at 2 MB, which escaping can make six times as long.
_LONGEST_PIECE = 64 << 20
_START_BYTES = 1 << 16
_DAMAGE = (EOFError, RuntimeError, ValueError, zlib.error, gzip.BadGzipFile)


def _open(path: Path, stack: ExitStack, threads: int) -> tuple[Any, IO[bytes]]:
    raw = stack.enter_context(path.open("rb"))
    magic = raw.peek(3)[:3]
    if magic == b"BZh":
        import indexed_bzip2

        # Its own way of opening a path fails on Windows when that has an accent.
        os.lseek(raw.fileno(), 0, os.SEEK_SET)
        return stack.enter_context(indexed_bzip2.open(raw.fileno(), parallelization=threads)), raw
    return (gzip.GzipFile(fileobj=raw) if magic[:2] == b"\x1f\x8b" else raw), raw


def read_chunks(path: Path, marker: bytes = b"\n", threads: int = 1) -> Iterator[tuple[bytes, float]]:
    """Each piece, with the share of the file read so far. The last piece is whatever follows the last marker."""
    total = max(path.stat().st_size, 1)
    rest = b""
    with ExitStack() as stack:
        try:
            stream, raw = _open(path, stack, threads)
            while block := stream.read(CHUNK_BYTES):
                whole, found, rest = (rest + block).rpartition(marker)
                if len(rest) > _LONGEST_PIECE:
                    raise DenotaError(
                        f"{path} has an entry of over {_LONGEST_PIECE >> 20} MB. Is it the right file?"
                    )
                if found:
                    plain = stream is raw or isinstance(stream, gzip.GzipFile)
                    read = raw.tell() if plain else stream.tell_compressed() // 8
                    yield whole + found, min(read / total, 1.0)
        except _DAMAGE as error:
            raise damaged(path) from error
    yield rest, 1.0


def read_start(path: Path) -> bytes:
    """Enough of a file to tell what it is."""
    with ExitStack() as stack:
        try:
            return bytes(_open(path, stack, 1)[0].read(_START_BYTES))
        except _DAMAGE as error:
            raise damaged(path) from error


def damaged(path: Path) -> DenotaError:
    return DenotaError(f"{path} is cut short or damaged, as after an unfinished download. Fetch it again.")
