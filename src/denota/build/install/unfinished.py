"""The downloads of a `denota get` under way. They have a folder of their own, so nothing else is ever removed."""

import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from denota.build.install.dumps import kept_dumps
from denota.build.sources.wikipedia.download import RemoteFile
from denota.build.sources.wikipedia.selection import DumpFiles
from denota.errors import DenotaError
from denota.support.files import replacing
from denota.support.homes import cache_folder


@contextmanager
def sole_use(lock: Path, name: str) -> Iterator[None]:
    lock.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(lock, timeout=0))
        except Timeout:
            raise DenotaError(f"Another process is installing {name}. Wait for it to end.") from None
        yield


@contextmanager
def download_folder(name: str) -> Iterator[Path]:
    """For this process alone. It may not exist yet."""
    home = cache_folder() / "unfinished"
    with sole_use(home / f".{name}.lock", name):
        yield home / name


@dataclass(frozen=True)
class Unfinished:
    """Remembers its selection, so that a newer run does not make it start again."""

    home: Path
    request: list[str]  # what the user asked for

    @property
    def _plan(self) -> Path:
        return self.home / "plan.json"

    def folder(self, selection: DumpFiles) -> Path:
        return self.home / selection.date

    def selection(self) -> DumpFiles | None:
        """Of an earlier try with the same request."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            plan = json.loads(self._plan.read_bytes())
            if plan.pop("request") == self.request:
                return DumpFiles(**plan | {key: list(map(_file, plan[key])) for key in ("parts", "tables")})
        return None

    def borrow_kept(self, selection: DumpFiles) -> None:
        """Links to the files that the user keeps, so that they are neither fetched again nor removed."""
        folder = self.folder(selection)
        for file in selection.files:
            kept, own = _kept_folder(selection) / file.name, folder / file.name
            if not own.exists() and kept.is_file() and kept.stat().st_size == file.size:
                folder.mkdir(parents=True, exist_ok=True)
                own.unlink(missing_ok=True)  # a link to nothing
                try:
                    own.hardlink_to(kept)
                except OSError:  # another disk
                    with suppress(OSError):
                        own.symlink_to(kept.resolve())

    def size_of_others(self, selection: DumpFiles) -> int:
        """What `begin` frees. A file with a second link frees nothing."""
        statuses = (path.lstat() for path in self._others(selection))
        return sum(status.st_size for status in statuses if status.st_nlink == 1)

    def begin(self, selection: DumpFiles) -> None:
        """Removes what earlier tries fetched for other selections."""
        for path in self._others(selection):
            path.unlink()
        self.home.mkdir(parents=True, exist_ok=True)
        with replacing(self._plan) as temporary:
            temporary.write_text(json.dumps({"request": self.request, **asdict(selection)}), encoding="utf-8")

    def _others(self, selection: DumpFiles) -> list[Path]:
        folder = self.folder(selection)
        wanted = {folder / name for file in selection.files for name in (file.name, file.partial_name)}
        return [path for path in self.home.glob("*/*") if path not in wanted]

    def forget_selection(self) -> None:
        self._plan.unlink(missing_ok=True)

    def keep(self, selection: DumpFiles) -> Path:
        """Hands the files over to the user."""
        folder = _kept_folder(selection)
        folder.mkdir(parents=True, exist_ok=True)
        for file in selection.files:
            own = self.folder(selection) / file.name
            if own.exists() and not (folder / file.name).exists():
                # Between disks it is a copy, which must not have the file's name until it is whole.
                shutil.move(own, folder / file.partial_name)
                (folder / file.partial_name).replace(folder / file.name)
        return folder

    def remove(self) -> None:
        """The plan goes last, so that after a kill the next try still knows to tidy up."""
        for folder in self.home.glob("*/"):
            shutil.rmtree(folder, ignore_errors=True)
        shutil.rmtree(self.home, ignore_errors=True)


def _kept_folder(selection: DumpFiles) -> Path:
    return kept_dumps() / selection.wiki / selection.date


def _file(fields: dict[str, Any]) -> RemoteFile:
    checksum = fields["checksum"] and tuple(fields["checksum"])
    return RemoteFile(fields["url"], fields["name"], fields["size"], checksum)
