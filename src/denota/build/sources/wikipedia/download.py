"""Download files. One gets its own name only when it is whole and its checksum is right."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import ProtocolError

from denota.build.sources.wikipedia.web import Server
from denota.errors import DenotaError
from denota.support.progress import Progress

# Wikimedia allows three for an address, which its other users may share.
CONNECTIONS = 2


@dataclass(frozen=True)
class RemoteFile:
    url: str
    name: str
    size: int = 0  # where it is known
    checksum: tuple[str, str] | None = None  # the algorithm and the digest

    @property
    def partial_name(self) -> str:
        return f"{self.name}.part"


def left_to_fetch(file: RemoteFile, folder: Path) -> int:
    if (folder / file.name).exists():
        return 0
    return max(file.size - _size(folder / file.partial_name), 0)


def download(
    server: Server, files: Sequence[RemoteFile], folder: Path, task: str, progress: Progress
) -> list[Path]:
    """Its progress is a share of what was left when it began."""

    def left() -> int:
        return sum(left_to_fetch(file, folder) for file in files)

    folder.mkdir(parents=True, exist_ok=True)
    at_first, share = max(left(), 1), 0.0
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        try:
            pending = {
                threads.submit(_fetch, server, file, folder)
                for file in files
                if not (folder / file.name).exists()
            }
            while pending:
                progress.update(task, share := max(share, 1 - left() / at_first))
                done, pending = wait(pending, 0.2, FIRST_EXCEPTION)
                for each in done:
                    each.result()
        except BaseException:
            server.stopped.set()
            threads.shutdown(cancel_futures=True)
            raise
    return [folder / file.name for file in files]


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _fetch(server: Server, file: RemoteFile, folder: Path) -> None:
    partial = folder / file.partial_name
    for _ in range(2):
        if not file.size or _size(partial) < file.size:
            server.request(
                file.url, lambda response: _receive(server, response, file, partial), lambda: _size(partial)
            )
        if _is_sound(partial, file):
            partial.replace(folder / file.name)
            return
        partial.unlink()
    raise DenotaError(
        f"{file.name} did not match its {'checksum' if file.checksum else 'size'}, twice. "
        "The server's copy may be damaged: try another server."
    )


def _receive(server: Server, response: BaseHTTPResponse, file: RemoteFile, partial: Path) -> None:
    # A server that ignores Range sends the whole file again.
    resumed = response.status == 206
    if resumed and not response.headers.get("Content-Range", "").startswith(f"bytes {_size(partial)}-"):
        partial.unlink(missing_ok=True)
        raise ProtocolError("the server sent the wrong range")
    try:
        with partial.open("ab" if resumed else "wb") as out:
            while block := response.read1(1 << 20):
                out.write(block)
                out.flush()
                if server.stopped.is_set():
                    raise DenotaError("The download was stopped.")
                if 0 < file.size < out.tell():
                    return
    except OSError as error:  # The network's errors are urllib3's own, so this is the disk's.
        raise OSError(error.errno, error.strerror, str(partial)) from None
    if _size(partial) < file.size:
        raise ProtocolError("the connection was cut")


def _is_sound(path: Path, file: RemoteFile) -> bool:
    if file.checksum is None:
        return _size(path) == file.size or not file.size
    with path.open("rb") as content:
        return hashlib.file_digest(content, file.checksum[0]).hexdigest() == file.checksum[1].lower()
