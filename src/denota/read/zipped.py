"""The ZIP archives that office files are."""

import io
import zipfile

from denota.errors import DenotaError

MOST_BYTES = 500_000_000
"""Of a file that must be read whole, and of the XML in one."""
# Real XML shrinks some 10 to 50 times, and the best that Deflate can do is about 1,000.
_MOST_EXPANSION = 200
_HARMLESS_BYTES = 10_000_000


def open_zip(data: bytes, name: object) -> zipfile.ZipFile:
    """`zipfile` reads no more of a member than the size that is checked here."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise DenotaError(f"{name} is damaged or cut short: its ZIP archive does not open.") from None
    size = sum(member.file_size for member in archive.infolist())
    if size > min(MOST_BYTES, _HARMLESS_BYTES + _MOST_EXPANSION * len(data)):
        raise DenotaError(f"{name} would expand to {size // 10**6:,} MB, which is too much. It is not read.")
    return archive
