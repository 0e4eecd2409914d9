"""Users' files as text."""

import gzip
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from denota.errors import DenotaError

STDIN = Path("-")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BINARY_STARTS = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
}


def content_suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    if path == STDIN:
        yield sys.stdin.buffer
        return
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise DenotaError(f"There is no file {path}.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DenotaError(f"{path} is cut short, or is not a gzip file.") from error


def decode(data: bytes, name: object) -> str:
    from charset_normalizer import from_bytes

    kind = next((kind for start, kind in _BINARY_STARTS.items() if data.startswith(start)), None)
    # Any valid reading beats none, so the threshold for messy text is off; the order of _ENCODINGS decides.
    matches: Any = (
        [] if kind else from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    )
    text = next(
        (str(match) for wanted in _ENCODINGS for match in matches if wanted in match.could_be_from_charset),
        None,
    )
    if text is None or "\0" in text:
        raise DenotaError(
            f"{name} is {kind or 'a binary file'}, not text. Save or extract its text as UTF-8 first."
        )
    return text


def read_text(path: Path) -> str:
    with opened(path) as file:
        return decode(file.read(), path)
