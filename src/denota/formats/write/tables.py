"""A header and a stream of rows, as a file in any of the record formats."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from denota.errors import DenotaError
from denota.formats.write.files import built_apart, output
from denota.formats.write.formats import BINARY_FORMATS, RECORD_FORMATS, format_of
from denota.formats.write.rows import write_records
from denota.formats.write.values import typed
from denota.support.files import unused_name
from denota.support.on_disk import kept_on_disk

Rows = Iterable[Sequence[Any]]


def write_table(
    header: Sequence[str],
    rows: Rows,
    path: Path | None,
    format_name: str | None = None,
    *,
    types: Mapping[str, type] | None = None,
    destination: Callable[[Path], Path] | None = None,
) -> None:
    """To standard output, or to a file that appears only when it is complete. Memory holds no more than a few rows.

    The format is by default the suffix's, and CSV without one. `types` are those that Parquet gives to columns
    that turn out empty. `destination` is as for `replacing`.
    """
    format_name = format_name or (format_of(path, RECORD_FORMATS) if path else "csv")
    if format_name not in BINARY_FORMATS:
        with output(path, format_name, destination) as stream:
            write_records(header, rows, format_name, stream)
    elif format_name == "xlsx":
        write_sheets({"Sheet1": (header, rows)}, path, destination)
    else:
        from denota.formats.write.parquet import write_parquet

        with built_apart(path, destination) as file, _to_read_again(rows) as again:
            write_parquet(header, again, file, types or {})


def write_sheets(
    sheets: Mapping[str, tuple[Sequence[str], Rows]],
    path: Path | None,
    destination: Callable[[Path], Path] | None = None,
) -> None:
    """An Excel workbook. Each sheet has its name, its header and its rows."""
    from denota.formats.write.xlsx import past_limit, write_xlsx

    with built_apart(path, destination) as file, ExitStack() as kept:
        checked = {}
        for name, (header, rows) in sheets.items():
            again = kept.enter_context(_to_read_again(rows))
            if cause := past_limit(header, again()):
                raise DenotaError(f"{cause}. {_save_as_csv(header, again(), path)}")
            checked[name] = header, again()
        write_xlsx(checked, file)


def _to_read_again(rows: Rows) -> AbstractContextManager[Callable[[], Rows]]:
    """A column's type and a sheet's size are known only after the last row."""
    return kept_on_disk([typed(cell) for cell in row] for row in rows)


def _save_as_csv(header: Sequence[str], rows: Rows, path: Path | None) -> str:
    """The rows may have taken hours to make."""
    if path is None or (path.exists() and not path.is_file()):
        return "Write CSV or Parquet instead."
    other = unused_name(path.with_suffix(".csv"), "whole")
    write_table(header, rows, other)
    return f"So {path} was not written, and the whole table is in {other}."
