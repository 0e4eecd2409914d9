"""JSON Lines, read a line at a time."""

import codecs
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from denota.documents import MAX_CHARACTERS
from denota.errors import DenotaError
from denota.formats.decoding import decode, opened

# Room for the longest text with every character escaped, and for its mentions.
_LONGEST_LINE = 16 * MAX_CHARACTERS


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank."""
    with opened(path) as file:
        # UTF-16 cannot be cut into lines as bytes. Latin-1 passes any other bytes through as they are.
        wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        lines = io.TextIOWrapper(file, "utf-16" if wide else "latin-1", "replace")
        number = 0
        while line := lines.readline(_LONGEST_LINE):
            number += 1
            if len(line) == _LONGEST_LINE:
                raise DenotaError(
                    f"{path}, line {number}: the line is over {_LONGEST_LINE // 10**6} MB long."
                )
            data = line.encode("utf-8" if wide else "latin-1").removeprefix(codecs.BOM_UTF8)
            if data.strip():
                yield number, data


def parse_line(line: bytes) -> Any:
    try:
        return json.loads(decode(line, "this"), parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg}, at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too deep"
        )
        raise DenotaError(f"not valid JSON ({cause}). Each line must be one whole JSON object.") from None
