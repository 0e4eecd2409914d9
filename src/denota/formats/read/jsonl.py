"""JSON Lines, read a line at a time."""

import json
from collections.abc import Iterator
from typing import Any

from denota.errors import DenotaError
from denota.formats.read.containers.opening import Source
from denota.formats.read.decoding import bad_byte
from denota.formats.read.text_files import read_lines


def numbered_lines(path: Source) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    # Files that were joined keep each one's BOM.
    lines = (line.removeprefix("\ufeff") for line in read_lines(path))
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def parse_line(line: str) -> Any:
    if fault := bad_byte(line):
        raise DenotaError(fault)
    try:
        return json.loads(line, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg}, at column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too deep"
        )
        raise DenotaError(f"not valid JSON ({cause}). Each line must be one whole JSON object.") from None
