"""ZIP archives, which office files are too."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from lxml import etree

from denota.errors import DenotaError
from denota.formats.read.xml import parse_xml

_MOST_BYTES = 1_000_000_000
_MOST_TREE_BYTES = 100_000_000  # As a tree, XML takes ten times its size.
# Real XML shrinks some 10 to 50 times, and the best that Deflate can do is about 1,000.
_MOST_EXPANSION = 200
_HARMLESS_BYTES = 10_000_000


def open_zip(file: IO[bytes], name: object) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise DenotaError(f"{name} is damaged or cut short: its ZIP archive does not open.") from None


def open_office_file(data: bytes, name: object) -> zipfile.ZipFile:
    """`zipfile` reads no more of a member than the size that is checked here."""
    archive = open_zip(io.BytesIO(data), name)
    size = sum(member.file_size for member in archive.infolist())
    if size > min(_MOST_BYTES, _HARMLESS_BYTES + _MOST_EXPANSION * len(data)):
        raise DenotaError(f"{name} would expand to {size // 10**6:,} MB, which is too much. It is not read.")
    return archive


@contextmanager
def opened_member(
    archive: zipfile.ZipFile, member: str | zipfile.ZipInfo, name: object
) -> Iterator[IO[bytes]]:
    path = member if isinstance(member, str) else member.filename
    try:
        entry = archive.getinfo(member) if isinstance(member, str) else member
        # `zipfile` would inflate the others all at once, whatever size they state.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DenotaError(f"{name} is packed in a way other than Deflate. Unpack it first.")
        with archive.open(entry) as file:
            yield file
    except (KeyError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise DenotaError(f"{name} is damaged or locked: its {path} cannot be read.") from None


def member_bytes(archive: zipfile.ZipFile, member: str, name: object) -> bytes:
    with opened_member(archive, member, name) as file:
        if archive.getinfo(member).file_size > _MOST_TREE_BYTES:
            raise DenotaError(f"{name} would expand to over {_MOST_TREE_BYTES // 10**6} MB. Split it.")
        # Without a size, all of it would be inflated before its stated size was looked at.
        return file.read(archive.getinfo(member).file_size + 1)


def xml_member(archive: zipfile.ZipFile, member: str, name: object) -> etree._Element:
    return parse_xml(member_bytes(archive, member, name), name)
