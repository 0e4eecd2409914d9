"""Write files whole or not at all."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

_NO_LOCK = (OSError, NotImplementedError)  # A lock that is taken gives a TimeoutError, which is an OSError.


def sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, destination: Callable[[Path], Path] | None = None) -> Iterator[Path]:
    """A temporary file that takes the place of `path` only if the block ends well.

    `destination` is shown the finished file, and may name another place for it.
    """
    _remove_abandoned(path)
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    lock = _lock_of(temporary)
    try:
        with suppress(*_NO_LOCK):  # Some network drives have no locks, and can still be written to.
            lock.acquire()
        temporary.touch()
        if path.exists():
            shutil.copymode(path, temporary)  # A private file stays private.
        yield temporary
        sync(temporary)
        temporary.replace(destination(temporary) if destination else path)
    finally:
        _remove(temporary, lock)


def _lock_of(temporary: Path) -> "BaseFileLock":
    """Its writer holds this, and a kill releases it. On Windows and its shares, a lock on the file would bar writing."""
    from filelock import FileLock

    return FileLock(temporary.with_suffix(".lck"), timeout=0)


def _remove(temporary: Path, lock: "BaseFileLock") -> None:
    temporary.unlink(missing_ok=True)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()


def _remove_abandoned(path: Path) -> None:
    """What killed writers of this file left beside it. A running one's is locked, and stays."""
    is_left = re.compile(rf"\.{re.escape(path.name)}\.[0-9a-f]{{8}}\.(?:tmp|lck)").fullmatch
    with suppress(OSError):  # A folder may take files that it does not list.
        for temporary in {each.with_suffix(".tmp") for each in path.parent.iterdir() if is_left(each.name)}:
            lock = _lock_of(temporary)
            with suppress(*_NO_LOCK):
                lock.acquire()
                _remove(temporary, lock)


def unused_name(path: Path, label: str) -> Path:
    """Beside a file, and with its suffixes: `out.label.csv`, or else `out.label-2.csv` and so on."""
    path = path.resolve() if path.is_symlink() else path
    suffixes = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix
    stem = f"{path.name.removesuffix(suffixes)}.{label}"
    names = (path.with_name(f"{stem}{f'-{number}' * (number > 1)}{suffixes}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def keep_previous(path: Path) -> Path | None:
    """Before a file is replaced, copies it to `name.previous.npz`. What was there moves to `name.earlier.npz`."""
    if not path.is_file():
        return None
    previous = path.with_name(f"{path.stem}.previous{path.suffix}")
    if previous.exists():
        previous.rename(unused_name(path, "earlier"))
    with replacing(previous) as temporary:
        shutil.copy2(path, temporary)
    return previous


def fingerprint(path: Path) -> list[str | int]:
    """Changes when the file does."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [str(path.resolve()), status.st_size, status.st_mtime_ns]
