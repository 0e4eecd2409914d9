"""Refuse a job at its start if the disk could not hold it."""

import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from denota.errors import DenotaError


class NoRoom(DenotaError):
    pass


def check_room(needs: Iterable[tuple[Path, int]], remedy: str) -> None:
    """Each need is a folder, which may not exist yet, and its bytes. Those on one disk add up."""
    folders: dict[int, Path] = {}
    needed: Counter[int] = Counter()
    for path, size in needs:
        folder = next(each for each in (path.resolve(), *path.resolve().parents) if each.exists())
        disk = folder.stat().st_dev
        folders.setdefault(disk, folder)
        needed[disk] += size
    for disk, folder in folders.items():
        if (free := shutil.disk_usage(folder).free) < needed[disk]:
            raise NoRoom(
                f"This needs about {shown_size(needed[disk])} on the disk of {folder}, "
                f"which has {shown_size(free)} free. {remedy}"
            )


def size_of(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file())


def shown_size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
