"""A Parquet file, whose columns have the types of their values."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from pathlib import Path

import duckdb

from denota.errors import DenotaError
from denota.formats.write.values import Cell, distinct, typed

_SQL_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", date: "DATE", datetime: "TIMESTAMP"}
_MIXED_TYPES = {frozenset({"BIGINT", "DOUBLE"}): "DOUBLE", frozenset({"DATE", "TIMESTAMP"}): "TIMESTAMP"}
_BYTES_PER_GROUP = 1 << 24
_LONGEST_LINE = 1 << 24  # DuckDB's default


def write_parquet(
    header: Sequence[str],
    rows: Callable[[], Iterable[Sequence[Cell]]],
    path: Path,
    types: Mapping[str, type],
) -> None:
    """`path` is in a folder for temporary files."""
    sql_types = _column_types(rows(), [types.get(name, str) for name in header])
    lines, count, longest = path.with_name("rows.jsonl"), 0, _LONGEST_LINE
    keys = [f"c{at}" for at in range(len(header))]
    with lines.open("wb") as file:
        for row in rows():
            cells = {key: _text(cell) for key, cell in zip(keys, row, strict=True) if cell is not None}
            longest = max(longest, file.write(json.dumps(cells).encode() + b"\n"))
            count += 1
    # DuckDB wants a name for each column, and does not tell them apart by case.
    names = distinct((str(typed(name)).replace("\0", "") or "column" for name in header), str.lower)
    columns = ", ".join(
        '{}::{} AS "{}"'.format(key, kind, name.replace('"', '""'))
        for key, kind, name in zip(keys, sql_types, names, strict=True)
    )
    rows_per_group = max(_BYTES_PER_GROUP * count // (lines.stat().st_size + 1), 1)
    try:
        with duckdb.connect(
            config={"threads": 1, "temp_directory": str(path.with_name("spill"))}
        ) as database:
            database.execute("SET enable_progress_bar = false")
            database.execute(
                f"""COPY (SELECT {columns} FROM read_json($lines, format = 'newline_delimited', columns = $columns,
                    maximum_object_size = $longest, hive_partitioning = false))
                TO $path (FORMAT parquet, ROW_GROUP_SIZE {rows_per_group})""",
                {
                    "lines": str(lines),
                    "columns": dict.fromkeys(keys, "VARCHAR"),
                    "longest": longest,
                    "path": str(path),
                },
            )
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise DenotaError(f"The Parquet file could not be written: {error}") from error


def _text(cell: Cell) -> str:
    return json.dumps(cell) if isinstance(cell, bool) else str(cell)


def _column_types(rows: Iterable[Sequence[Cell]], if_empty: Sequence[type]) -> list[str]:
    """A column that no other type holds exactly is text."""
    seen: list[set[type]] = [set() for _ in if_empty]
    largest = [0] * len(seen)
    for row in rows:
        for at, cell in enumerate(row):
            if cell is not None:
                seen[at].add(type(cell))
                if type(cell) is int and abs(cell) > largest[at]:
                    largest[at] = abs(cell)
    found = []
    for kinds, default, number in zip(seen, if_empty, largest, strict=True):
        names = frozenset(_SQL_TYPES.get(kind, "VARCHAR") for kind in kinds or [default])
        name = next(iter(names)) if len(names) == 1 else _MIXED_TYPES.get(names, "VARCHAR")
        found.append(name if number < 2 ** (53 if name == "DOUBLE" else 63) else "VARCHAR")
    return found
