"""What the chosen files of a dump will cost, and their download for `denota build`."""

from pathlib import Path

from filelock import FileLock

from denota.build.costs import Cost, build_cost
from denota.build.install.room import check_room, shown_size, size_of
from denota.build.sources.wikipedia.download import download, left_to_fetch
from denota.build.sources.wikipedia.selection import DumpFiles, select_parts
from denota.build.sources.wikipedia.web import Server
from denota.kb.folder import work_folder
from denota.support.homes import cache_folder
from denota.support.progress import Progress


def kept_dumps() -> Path:
    """They stay until the user deletes them."""
    return cache_folder() / "dumps"


def cost_of(selection: DumpFiles) -> Cost:
    return build_cost(*(sum(file.size for file in files) for files in (selection.parts, selection.tables)))


def room_to_build(selection: DumpFiles, kb: Path) -> tuple[Path, int]:
    """What an unfinished build holds, it will reuse or free."""
    work = work_folder(kb)
    return work.parent, max(cost_of(selection).peak_disk - size_of(work), 0)


def download_for_build(
    server: Server, wiki: str, parts: int | None, home: Path, kb: Path, progress: Progress
) -> list[Path]:
    progress.update(f"Looking for the newest dump of {wiki}", 0.0)
    selection = select_parts(server, wiki, parts)
    folder, files = home / wiki / selection.date, selection.files
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        left = sum(left_to_fetch(file, folder) for file in files)
        progress.note(
            f"{wiki} of {selection.date}: {shown_size(sum(file.size for file in files))} in {len(files)} files, "
            f"{shown_size(left)} still to fetch, kept in {folder}."
        )
        check_room(
            [(folder, left), room_to_build(selection, kb)],
            "Make room, take fewer --parts, or put --downloads or -o on another disk.",
        )
        return download(server, files, folder, f"Downloading {wiki}", progress)
