"""A collection's file: opening it, and its transactions."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from denota.errors import DenotaError

Database = sqlite3.Connection

VERSION = 1
APPLICATION = int.from_bytes(b"Dnta")
_SECONDS_FOR_A_TURN = 600
_CACHE_KILOBYTES = 32_000
_ADVICE = {
    "SQLITE_BUSY": "another program is writing to it. Try again when that is done",
    "SQLITE_CANTOPEN": "it cannot be opened. It must be a file, in a folder that exists and that you may write to",
    "SQLITE_CORRUPT": "it is damaged. Restore a copy, or collect the documents into a new file",
    "SQLITE_FULL": "the disk is full. What was collected so far is kept",
    "SQLITE_NOTADB": "it is no collection, so it is left alone. Name that first, as in `denota collect news.db FILE`",
    "SQLITE_READONLY": "it is read-only",
}


@contextmanager
def opened(path: Path, *, create: bool = False) -> Iterator[Database]:
    """For one thread. Outside `reading` and `writing`, each statement stands alone."""
    if not create and not path.exists():
        raise DenotaError(f"There is no collection {path}. Make one with `denota collect {path} FILE`.")
    try:
        with closing(_connect(path)) as database:
            database.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            if create and _is_blank(database):
                _create(database)
            _check(database, path)
            yield database
    except sqlite3.Error as error:
        kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if kind not in _ADVICE and kind != "SQLITE_IOERR":
            raise
        raise DenotaError(f"{path}: {_ADVICE.get(kind, error)}.") from error


def _connect(path: Path) -> Database:
    # Even a reader of a WAL database writes beside it, unless it is told that nothing will change.
    _, log, _ = own_files(path)
    is_fixed = path.exists() and not os.access(path.resolve().parent, os.W_OK) and not log.exists()
    address = path.resolve().as_uri() + "?immutable=1" * is_fixed
    return sqlite3.connect(address, _SECONDS_FOR_A_TURN, isolation_level=None, uri=True)


def own_files(path: Path) -> list[Path]:
    return [Path(f"{path.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")]


def _is_blank(database: Database) -> bool:
    return not value(database, "SELECT count(*) FROM sqlite_master")


def _create(database: Database) -> None:
    database.execute("PRAGMA journal_mode = WAL")
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    with writing(database):
        if _is_blank(database):  # Another process may have come first.
            for statement in schema.split(";\n"):
                database.execute(statement)
            database.execute(f"PRAGMA application_id = {APPLICATION}")
            database.execute(f"PRAGMA user_version = {VERSION}")


def _check(database: Database, path: Path) -> None:
    if value(database, "PRAGMA application_id") != APPLICATION:
        raise DenotaError(f"{path}: {_ADVICE['SQLITE_NOTADB']}.")
    if (version := value(database, "PRAGMA user_version")) != VERSION:
        raise DenotaError(
            f"{path} has format {version}, and this Denota reads format {VERSION}. Upgrade Denota."
        )


@contextmanager
def writing(database: Database) -> Iterator[None]:
    """All or nothing, and one writer at a time."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


@contextmanager
def reading(database: Database) -> Iterator[None]:
    """The collection as it was at one moment, whatever is written meanwhile."""
    database.execute("BEGIN")
    with database:
        yield


def value(database: Database, query: str, *arguments: Any) -> Any:
    """The first cell, or None."""
    with closing(database.execute(query, arguments)) as rows:
        row = rows.fetchone()
    return row[0] if row else None


def column(database: Database, query: str, *arguments: Any) -> list[Any]:
    return [row[0] for row in database.execute(query, arguments)]


def setting(database: Database, name: str) -> Any:
    return json.loads(value(database, "SELECT value FROM settings WHERE name = ?", name) or "null")


def save_setting(database: Database, name: str, given: Any) -> None:
    database.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(given)))
