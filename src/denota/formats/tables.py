"""Tables as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from denota.documents import MAX_CHARACTERS
from denota.errors import DenotaError
from denota.formats.decoding import decode, opened

MOST_BYTES = 1 << 30
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")

csv.field_size_limit(2 * MAX_CHARACTERS)


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def column_key(header: str) -> str:
    return " ".join(unicodedata.normalize("NFC", header).replace("_", " ").casefold().split())


def read_table(
    path: Path, is_header: Callable[[list[str]], bool], wanted: str
) -> Iterator[tuple[int, dict[str, str] | str]]:
    """Each row's first line, with its cells by header, or else what is wrong with it.

    The header is the first row that passes `is_header` under some delimiter. Whatever is above it is a title.
    """
    with opened(path) as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise DenotaError(f"{path} is over {MOST_BYTES >> 30} GB. Split it, or use JSON Lines.")
    lines = io.StringIO(decode(data, path), newline="")
    line, delimiter, header = _find_header(lines, is_header, f"{path} has no header row with {wanted}.")
    keys = [column_key(cell) for cell in header if cell]
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise DenotaError(f"{path}, line {line}: the column {repeated!r} is there twice.")
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    following = line + 1
    try:
        for row in rows:
            first, following = following, line + rows.line_num + 1
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                yield (
                    first,
                    f"it has {len(row)} cells, and the header {len(header)}. Quote any cell that holds {delimiter!r}.",
                )
            elif any(cells) and cells[: len(header)] != header:
                yield (
                    first,
                    {name: row[at] if at < len(row) else "" for at, name in enumerate(header) if name},
                )
    except csv.Error as error:
        raise DenotaError(
            f"{path}, line {following}: a quote is misplaced or never closed ({error})."
        ) from None


def _find_header(
    lines: io.StringIO, is_header: Callable[[list[str]], bool], missing: str
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, _ROWS_ABOVE_HEADER), 1):
        for delimiter in _DELIMITERS if len(line) < 100_000 else ():
            cells = [
                cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            ]
            if is_header([column_key(cell) for cell in cells]):
                return number, delimiter, cells
    raise DenotaError(missing)
