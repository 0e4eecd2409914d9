"""What is worked out from KBs once and kept: beside the KB where that can be written, else in the user's cache."""

import atexit
import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from denota.errors import DenotaError
from denota.kb.folder import DERIVED_FOLDER, FORMAT
from denota.support.homes import cache_folder

T = TypeVar("T")


@dataclass(frozen=True)
class Shelf:
    """Holds things of one kind, each in a folder that is named by what it was made from."""

    home: Path
    kind: str
    size: int = 1  # A new thing pushes the oldest out.
    private: bool = False  # Only its maker may read it.

    def get(self, made_from: list[Any], make: Callable[[Path], None], load: Callable[[Path], T]) -> T:
        """`make` fills a new folder. It appears whole or not at all, and only one process makes it."""
        name = _digest([FORMAT, *made_from])
        for shelf in self._lasting():
            with suppress(DenotaError, OSError, ValueError):
                return load(shelf / name)
        with ExitStack() as stack:
            shelf = self._take_turn(stack)
            with suppress(DenotaError, OSError, ValueError):
                return load(shelf / name)  # Another process made it while this one waited.
            self._make_room(shelf, name)
            unfinished = shelf / ".unfinished"
            try:
                unfinished.mkdir(0o700 if self.private else 0o777)
                make(unfinished)
                unfinished.rename(shelf / name)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)
            return load(shelf / name)

    def clear(self) -> None:
        for shelf in self._lasting():
            shutil.rmtree(shelf, ignore_errors=True)

    def _lasting(self) -> Iterator[Path]:
        yield self.home / DERIVED_FOLDER / self.kind
        yield self._within(cache_folder())

    def _within(self, folder: Path) -> Path:
        return folder / DERIVED_FOLDER / f"{self.kind}-{_digest([str(self.home.resolve())])}"

    def _take_turn(self, stack: ExitStack) -> Path:
        """At the first place that can be written."""
        from filelock import FileLock

        def locked(shelf: Path) -> Path:
            shelf.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=shelf):
                stack.enter_context(FileLock(shelf / "lock"))
            return shelf

        beside, in_cache = self._lasting()
        # Root could write to a folder that was made read-only, and should not.
        is_frozen = self.home.exists() and not self.home.stat().st_mode & 0o222
        for shelf in [in_cache] if is_frozen else [beside, in_cache]:
            with suppress(OSError):
                return locked(shelf)
        return locked(self._within(_for_this_run()))

    def _make_room(self, shelf: Path, name: str) -> None:
        """Also takes away what a kill left, and a damaged copy."""
        folders = sorted(filter(Path.is_dir, shelf.iterdir()), key=lambda each: -each.stat().st_mtime)
        kept = [each for each in folders if each.name not in (name, ".unfinished")][: self.size - 1]
        for folder in set(folders) - set(kept):
            shutil.rmtree(folder, ignore_errors=True)


def conversions(folder: Path) -> Shelf:
    """Of a KB's tables from an earlier format."""
    return Shelf(folder, "converted")


@cache
def _for_this_run() -> Path:
    folder = tempfile.mkdtemp(prefix="denota-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _digest(values: list[Any]) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]
