"""Write files whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that takes the place of `path` only if the block ends well."""
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        temporary.touch()
        if path.exists():
            shutil.copymode(path, temporary)  # A private file stays private.
        yield temporary
        sync(temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def fingerprint(path: Path) -> list[str | int]:
    """Changes when the file does."""
    if not path.exists():
        return []
    status = path.stat()
    return [str(path.resolve()), status.st_size, status.st_mtime_ns]
