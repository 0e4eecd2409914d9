"""DuckDB over a layer's shards, with results read in pieces of bounded size.

DuckDB spills one large join, grouping or sort to disk well, and runs out of memory on several at once. So each statement
does few of them, and a join has its larger table on the left: the right one is what gets hashed.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from denota.build.options import BuildOptions
from denota.build.shards import SCHEMAS, shard_path
from denota.support.arrays import Array
from denota.support.cancel import checkpoint

SPILL_FOLDER = "spill"
_ROW_GROUP = 50_000
_PARQUET = f"FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE {_ROW_GROUP}, DICTIONARY_SIZE_LIMIT 500"


class Database:
    """Its own tables are Parquet files in `scratch`, so that they outlast a kill, and free their space when dropped."""

    def __init__(self, shards: Path, numbers: Sequence[int], scratch: Path, options: BuildOptions) -> None:
        self._shards, self.scratch = shards, scratch
        self.spent: set[Path] = set()  # to delete once the step that last read them is recorded
        self._connection = duckdb.connect(
            config={
                "memory_limit": f"{options.database_memory}B",
                "threads": options.database_threads,
                "temp_directory": str(scratch / SPILL_FOLDER),
                "preserve_insertion_order": False,
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
            },
        )
        self.run("SET enable_progress_bar = false")
        # Its planner guesses the size of a thousand shards from the first, and then hashes the links.
        self.run("SET disabled_optimizers = 'join_order,build_side_probe_side'")
        for table, schema in SCHEMAS.items():
            if files := list(filter(Path.exists, (self.shard(number, table) for number in numbers))):
                self._view(table, files)
            else:
                self._connection.from_arrow(pa.schema(schema).empty_table()).create(table)
        for path in scratch.glob("*.parquet"):
            self._view(path.stem, [path])

    def close(self) -> None:
        self._connection.close()

    def shard(self, number: int, table: str) -> Path:
        return shard_path(self._shards, number, table)

    def _path(self, table: str) -> Path:
        return self.scratch / f"{table}.parquet"

    def _view(self, name: str, files: list[Path]) -> None:
        # DuckDB reads these characters in a path as a pattern.
        literal = str.maketrans({"[": "[[]", "*": "[*]", "?": "[?]"})
        paths = [str(file).translate(literal) for file in files]
        self._connection.read_parquet(paths, hive_partitioning=False).create_view(name)

    def make(self, table: str, sql: str) -> None:
        checkpoint()
        self.run(f"COPY ({sql}) TO $path ({_PARQUET})", path=str(self._path(table)))
        self._view(table, [self._path(table)])

    @contextmanager
    def writing(self, table: str, schema: pa.Schema) -> Iterator[Callable[[pa.Table], None]]:
        """Makes a table from pieces."""
        with (
            self._path(table).open("wb") as file,
            pq.ParquetWriter(file, schema, use_dictionary=False, compression="zstd") as writer,
        ):
            yield lambda piece: writer.write_table(piece.select(schema.names).cast(schema), _ROW_GROUP)
        self._view(table, [self._path(table)])

    def drop(self, *tables: str) -> None:
        self.spent.update(map(self._path, tables))

    def run(self, sql: str, **parameters: Any) -> None:
        self._connection.execute(sql, parameters)

    def value(self, sql: str, **parameters: Any) -> Any:
        return self.rows(sql, **parameters)[0][0]

    def rows(self, sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql, parameters).fetchall()

    def schema(self, sql: str) -> pa.Schema:
        return self._connection.sql(f"FROM ({sql}) LIMIT 0").to_arrow_table().schema

    def table(self, sql: str) -> pa.Table:
        return self._connection.sql(sql).to_arrow_table()

    def pieces(self, sql: str, rows: int = 50_000) -> Iterator[pa.Table]:
        """Of just that many rows, but for the last. DuckDB's own vary with its threads, and the tables would too."""
        with self._connection.cursor() as cursor:
            reader = cursor.sql(sql).to_arrow_reader(rows)
            held = reader.schema.empty_table()
            for batch in reader:
                held = pa.concat_tables([held, pa.Table.from_batches([batch])])
                while len(held) >= rows:
                    yield held.slice(0, rows)
                    held = held.slice(rows)
            if len(held):
                yield held

    def whole_groups(self, sql: str, rows: int = 50_000) -> Iterator[pa.Table]:
        """Pieces that never split a run of equal values in the first column, by which the query is ordered."""
        held = None
        for piece in self.pieces(sql, rows):
            table = piece if held is None else pa.concat_tables([held, piece])
            cut = pc.index(table[0], table[0][-1]).as_py()
            held = table.slice(cut)
            if cut:
                yield table.slice(0, cut)
        if held is not None:
            yield held


def numbers(table: pa.Table, column: str) -> Array:
    return np.asarray(table[column].to_numpy())


def read_shard(path: Path) -> pa.Table:
    with path.open("rb") as file:
        return pq.ParquetFile(file).read(use_threads=False)


def flattened(table: pa.Table, column: str) -> tuple[Array, Array]:
    """A list column's lengths, and its values end to end."""
    lists = table[column].combine_chunks()
    return lists.value_lengths().to_numpy().astype(np.int64), lists.flatten().to_numpy()
