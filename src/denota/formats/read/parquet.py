"""Parquet, a batch of rows at a time."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from denota.errors import DenotaError
from denota.formats.read.cells import cell_text
from denota.formats.read.containers.opening import Source, opened

_BATCH_ROWS = 256
_FROM = "FROM read_parquet(?, hive_partitioning = false)"
_SETTINGS: dict[str, Any] = {
    "threads": 1,
    "memory_limit": "2GB",
    "temp_directory": "",
    "autoinstall_known_extensions": False,
    "enable_external_file_cache": False,
}


def parquet_rows(path: Source) -> Iterator[tuple[int, list[str]]]:
    """The columns' names as row 0, and then the rows."""
    try:
        with _on_disk(path) as file, duckdb.connect(config=_SETTINGS) as connection:
            connection.execute("SET enable_progress_bar = false")
            pattern = [glob.escape(str(file))]
            columns = connection.execute(f"DESCRIBE {_FROM}", pattern).fetchall()
            yield 0, [name for name, *_ in columns]
            selected = ", ".join(_selected(at, kind) for at, (_, kind, *_) in enumerate(columns, 1))
            rows = connection.execute(f"SELECT {selected} {_FROM}", pattern)
            number = 0
            while batch := rows.fetchmany(_BATCH_ROWS):
                for row in batch:
                    number += 1
                    yield number, [cell_text(cell) for cell in row]
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        raise DenotaError(f"{path} is damaged, or is not a Parquet file ({cause}).") from None


def _selected(position: int, kind: str) -> str:
    # DuckDB needs pytz to give Python a time with a zone.
    if kind == "TIMESTAMP WITH TIME ZONE":
        return f"replace(make_timestamp(epoch_us(#{position}))::VARCHAR, ' ', 'T') || '+00:00'"
    if "TIME ZONE" in kind:
        return f"#{position}::VARCHAR"
    # Made a double directly, a float would gain digits.
    return f"#{position}::VARCHAR::DOUBLE" if kind == "FLOAT" else f"#{position}"


@contextmanager
def _on_disk(path: Source) -> Iterator[Path]:
    if isinstance(path, Path) and path.is_file() and path.suffix.lower() != ".gz":
        yield path.resolve()
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "table.parquet")
        with opened(path) as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
        yield copy
