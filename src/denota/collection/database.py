"""A collection's file: opening it, and its transactions."""

import json
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any

from denota.errors import DenotaError

Database = sqlite3.Connection

VERSION = 4
_RELEASED = (1, VERSION)
APPLICATION = int.from_bytes(b"Dnta")
_SECONDS_FOR_A_TURN = 600
_CACHE_KILOBYTES = 32_000
_ON_A_SHARE = "SQLite cannot lock a collection safely on a network share. Keep it on a local disk"
_ADVICE = {
    **dict.fromkeys(
        [
            "SQLITE_PROTOCOL",
            "SQLITE_IOERR_LOCK",
            "SQLITE_IOERR_SHMOPEN",
            "SQLITE_IOERR_SHMLOCK",
            "SQLITE_IOERR_SHMMAP",
        ],
        f"it cannot be locked. {_ON_A_SHARE}",
    ),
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
            if create and _is_blank(database):
                _create(database)
            if _version(database, path) == VERSION:
                yield database
            elif _may_write(path):
                _migrate(database)
                yield database
            else:
                copy = _migrated_copy(path, path.stat().st_mtime_ns)
                with closing(_connect(Path(copy.name, "copy.db"), is_fixed=True)) as migrated:
                    yield migrated
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        kind = name if name in _ADVICE else "_".join(name.split("_")[:2])
        if kind not in _ADVICE and kind != "SQLITE_IOERR":
            raise
        raise DenotaError(f"{path}: {_ADVICE.get(kind, error)}.") from error


def _connect(path: Path, *, is_fixed: bool = False) -> Database:
    # Even a reader of a WAL database writes beside it, unless it is told that nothing will change.
    _, log, _ = own_files(path)
    is_fixed |= path.exists() and not os.access(path.resolve().parent, os.W_OK) and not log.exists()
    address = address_of(path.resolve()) + "?immutable=1" * is_fixed
    database = sqlite3.connect(address, _SECONDS_FOR_A_TURN, isolation_level=None, uri=True)
    database.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    return database


def address_of(path: PurePath) -> str:
    """On Windows, a resolved path shows a mapped drive as its share too."""
    if path.drive.startswith("\\\\") and not path.drive.endswith(":"):
        raise DenotaError(f"{path}: {_ON_A_SHARE}.")
    return path.as_uri()


def _may_write(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def _migrate(database: Database) -> None:
    from denota.collection.format_1 import migrate  # which imports this module

    with writing(database):
        if value(database, "PRAGMA user_version") == 1:  # Another process may have come first.
            migrate(database)


@lru_cache(maxsize=1)
def _migrated_copy(path: Path, modified: int) -> tempfile.TemporaryDirectory[str]:
    """Of a read-only collection. It lasts while this process does, or until the file is `modified`."""
    folder = tempfile.TemporaryDirectory()
    with closing(_connect(path)) as original, closing(_connect(Path(folder.name, "copy.db"))) as copy:
        original.backup(copy)
        _migrate(copy)
    return folder


def own_files(path: Path) -> list[Path]:
    return [Path(f"{path.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")]


def _is_blank(database: Database) -> bool:
    return not value(database, "SELECT count(*) FROM sqlite_master")


def _create(database: Database) -> None:
    database.execute("PRAGMA journal_mode = WAL")
    with writing(database):
        if _is_blank(database):  # Another process may have come first.
            create_missing_tables(database)


def create_missing_tables(database: Database) -> None:
    for statement in Path(__file__).with_name("schema.sql").read_text(encoding="utf-8").split(";\n"):
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {APPLICATION}")
    database.execute(f"PRAGMA user_version = {VERSION}")


def _version(database: Database, path: Path) -> int:
    if value(database, "PRAGMA application_id") != APPLICATION:
        raise DenotaError(f"{path}: {_ADVICE['SQLITE_NOTADB']}.")
    if (version := int(value(database, "PRAGMA user_version"))) > VERSION:
        raise DenotaError(
            f"{path} has format {version}, and this Denota reads format {VERSION}. Upgrade Denota."
        )
    if version not in _RELEASED:
        raise DenotaError(
            f"{path} has format {version}, which no release wrote. Collect its files into a new one."
        )
    return version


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
