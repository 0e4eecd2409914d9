"""Linked documents on disk, waiting for their clusters or for a killed run to be taken up again."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from denota.errors import DenotaError


class Spool:
    """A line for each input, after one that identifies the run."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.done = 0
        file.seek(0)
        self._start = end = len(file.readline())
        for line in file:
            # After a kill the last line may be cut, and after a power cut it may hold anything.
            if not line.endswith(b"\n") or b"\0" in line:
                break
            self.done += 1
            end += len(line)
        file.truncate(end)

    def lines(self) -> Iterator[bytes]:
        self._file.seek(self._start)
        yield from iter(self._file.readline, b"")

    def extended(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        """What it already holds, and then each new line, once it is written."""
        yield from self.lines()
        for line in lines:
            self._file.write(line)
            self._file.flush()
            yield line


@contextmanager
def temporary_spool() -> Iterator[Spool]:
    with tempfile.TemporaryFile() as file:
        yield Spool(file)


@contextmanager
def spool_beside(
    output: Path, identity: Any, note: Callable[[str], None], *, insist: bool
) -> Iterator[Spool]:
    """It stays there unless the block ends well. `identity` is everything that its lines depend on.

    What a run of another identity left is dropped, unless `insist`.
    """
    from filelock import FileLock, Timeout

    folder = output.with_name(f".{output.name}.partial")
    folder.mkdir(mode=0o700, exist_ok=True)
    header = json.dumps(identity, default=str).encode() + b"\n"
    changed = f"The inputs, the options or the KB have changed since {output} was begun"
    try:
        with FileLock(folder / "lock", timeout=0), (folder / "documents").open("a+b") as file:
            file.seek(0)
            if (earlier := file.readline()) != header:
                if earlier.endswith(b"\n") and insist:
                    raise DenotaError(
                        f"{changed}. Put them back as they were, or start again without --resume."
                    )
                if file.read(1):
                    note(f"{changed}, so it starts again.")
                file.truncate(0)
                file.write(header)
            spool = Spool(file)
            if spool.done:
                note(f"resuming after {spool.done:,} documents.")
            yield spool
    except Timeout:
        raise DenotaError(f"Another run is writing {output}.") from None
    shutil.rmtree(folder, ignore_errors=True)
