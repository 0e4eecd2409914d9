"""Download a dump run. A file gets its own name only when it is whole and its checksum is right."""

import hashlib
import re
import shutil
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from http.client import HTTPException, HTTPResponse
from pathlib import Path

from filelock import FileLock

from denota.errors import DenotaError
from denota.kb.folder import work_folder
from denota.sources.wikipedia.runs import RemoteFile, newest_run
from denota.sources.wikipedia.web import CutShort, Server
from denota.support.progress import Progress

WIKI_NAME = re.compile(r"([a-z]{2,12})wiki")
# Wikimedia allows three for an address, which its other users may share.
_CONNECTIONS = 2
# The shards, the database and the tables of a build, for each byte of compressed dump.
_BUILD_ROOM = 8


def download(
    server: Server, wiki: str, parts: int | None, home: Path, kb: Path, progress: Progress
) -> list[Path]:
    progress.update(f"Looking for the newest dump of {wiki}", 0.0)
    run = newest_run(server, wiki, parts)
    folder = home / wiki / run.date
    folder.mkdir(parents=True, exist_ok=True)
    files = [*run.parts, *run.sides]
    total = sum(file.size for file in files)

    def fetched() -> int:
        return sum(_size(folder / file.name) or _size(_partial(folder, file)) for file in files)

    with FileLock(folder / ".lock"):
        left = max(total - fetched(), 0)
        progress.note(
            f"{wiki} of {run.date}: {_shown(total)} in {len(files)} files, {_shown(left)} still to fetch, kept in {folder}."
        )
        _check_room(folder, left, kb, _BUILD_ROOM * sum(file.size for file in run.parts))
        with ThreadPoolExecutor(_CONNECTIONS) as threads:
            pending = {
                threads.submit(_fetch, server, file, folder)
                for file in files
                if not (folder / file.name).exists()
            }
            try:
                while pending:
                    done, pending = wait(pending, 0.2, FIRST_EXCEPTION)
                    for each in done:
                        each.result()
                    progress.update(f"Downloading {wiki}", fetched() / max(total, 1))
            except BaseException:
                server.stopped.set()
                threads.shutdown(cancel_futures=True)
                raise
    return [folder / file.name for file in files]


def _partial(folder: Path, file: RemoteFile) -> Path:
    return folder / f"{file.name}.part"


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _shown(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def _check_room(downloads: Path, to_fetch: int, kb: Path, to_build: int) -> None:
    beside_kb = next(folder for folder in kb.resolve().parents if folder.exists())
    # What an unfinished build holds, it will reuse or free.
    to_build -= min(to_build, sum(_size(path) for path in work_folder(kb).rglob("*")))
    one_disk = downloads.stat().st_dev == beside_kb.stat().st_dev
    for folder, needed in (
        [(downloads, to_fetch + to_build)] if one_disk else [(downloads, to_fetch), (beside_kb, to_build)]
    ):
        if (free := shutil.disk_usage(folder).free) < needed:
            raise DenotaError(
                f"This needs about {_shown(needed)} on the disk of {folder}, which has {_shown(free)} free. "
                "Make room, take fewer --parts, or put --downloads or -o on another disk."
            )


def _fetch(server: Server, file: RemoteFile, folder: Path) -> None:
    partial = _partial(folder, file)

    def receive(response: HTTPResponse) -> None:
        had = _size(partial)
        # A server that ignores Range sends the whole file again.
        resumed = response.status == 206
        if resumed and not response.headers.get("Content-Range", "").startswith(f"bytes {had}-"):
            partial.unlink(missing_ok=True)
            raise HTTPException("the server sent the wrong range")
        with partial.open("ab" if resumed else "wb", buffering=0) as out:
            while block := _read(response):
                if server.stopped.is_set() or (file.size and out.tell() + len(block) > file.size):
                    break
                try:
                    out.write(block)
                except OSError as error:
                    raise OSError(error.errno, error.strerror, str(partial)) from None
        if server.stopped.is_set() or (not block and (response.length or _size(partial) < file.size)):
            raise CutShort if _size(partial) > had else HTTPException("the connection was cut")

    for _ in range(2):
        if not file.size or _size(partial) < file.size:
            server.request(file.path, receive, lambda: _size(partial))
        if _is_sound(partial, file):
            partial.replace(folder / file.name)
            return
        partial.unlink()
    raise DenotaError(
        f"{file.name} did not match its checksum, twice. The server's copy may be damaged: try another --mirror."
    )


def _read(response: HTTPResponse) -> bytes:
    try:
        return response.read1(1 << 20)
    except (OSError, HTTPException):
        return b""


def _is_sound(path: Path, file: RemoteFile) -> bool:
    if file.checksum is None:
        return _size(path) == file.size or not file.size
    with path.open("rb") as content:
        return hashlib.file_digest(content, file.checksum[0]).hexdigest() == file.checksum[1].lower()
