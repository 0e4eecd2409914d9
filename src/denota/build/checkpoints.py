"""Which steps of a layer's reduce stage are done, and the files and counts that they left."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from denota.build.database import SPILL_FOLDER
from denota.support.files import replacing, sync


class Checkpoints:
    """Opening it takes away whatever an unfinished step wrote, or everything if the inputs are not the same."""

    def __init__(self, scratch: Path, tables: Path, identity: list[Any]) -> None:
        self._scratch, self._tables, self._identity = scratch, tables, identity
        self._path = scratch.with_suffix(".json")
        shutil.rmtree(scratch / SPILL_FOLDER, ignore_errors=True)
        for folder in scratch, tables:
            folder.mkdir(parents=True, exist_ok=True)
        last, found = json.loads(self._path.read_bytes()) if self._path.exists() else {}, dict(self._files())
        if last.get("identity") != identity or not last["files"].items() <= found.items():
            last = {"steps": 0, "is_finished": False, "counts": {}, "files": {}}
        self.steps: int = last["steps"]
        self.is_finished: bool = last["is_finished"]
        self.counts: dict[str, int] = last["counts"]
        self._sizes: dict[str, int] = last["files"]
        self._save(set(map(self._full_path, found.keys() - self._sizes.keys())))

    def record(self, spent: set[Path]) -> None:
        """One more step is done. The `spent` files, which no later one reads, are deleted."""
        self.steps += 1
        self._save(spent)

    def finish(self) -> None:
        self.is_finished = True
        self._save(set(filter(Path.is_file, self._scratch.iterdir())))

    def _save(self, spent: set[Path]) -> None:
        sizes = {name: size for name, size in self._files() if self._full_path(name) not in spent}
        for name in sizes.keys() - self._sizes.keys():
            sync(self._full_path(name))
        self._sizes = sizes
        state = {"steps": self.steps, "is_finished": self.is_finished, "counts": self.counts, "files": sizes}
        with replacing(self._path) as temporary:
            temporary.write_text(json.dumps({"identity": self._identity, **state}), encoding="utf-8")
        while spent:
            spent.pop().unlink()

    def _files(self) -> Iterator[tuple[str, int]]:
        for folder in self._scratch, self._tables:
            for path in filter(Path.is_file, folder.iterdir()):
                yield path.relative_to(self._scratch.parent).as_posix(), path.stat().st_size

    def _full_path(self, name: str) -> Path:
        return self._scratch.parent / name
