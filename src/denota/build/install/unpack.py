"""Install an archive, from a file or a URL, whole or not at all."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from denota.build.install import merging
from denota.build.install.archive import LICENCES, Unsound, open_archive
from denota.build.install.inspection import check_it_opens, checked_manifest
from denota.build.install.merging import Merge, digests_of_additions, digests_of_models
from denota.build.install.names import check_name, check_name_suits
from denota.build.install.opening import open_in_default, open_once
from denota.build.install.receipt import Receipt
from denota.build.install.room import NoRoom, check_room, shown_size
from denota.build.install.unfinished import download_folder, sole_use
from denota.build.migrate import open_built
from denota.build.publish import check_destination, publish
from denota.build.sources.wikipedia.download import RemoteFile, download, left_to_fetch
from denota.build.sources.wikipedia.web import Server, Unreachable
from denota.errors import DenotaError
from denota.kb.additions import Additions, changing_additions, read_additions
from denota.kb.built import BuiltKb
from denota.kb.folder import MANIFEST, Manifest, work_folder
from denota.support.homes import installed_folder
from denota.support.progress import Progress
from denota.text.languages import language_codes

_MAKE_ROOM = "Make room, or set DENOTA_HOME to a folder on another disk."


@dataclass(frozen=True)
class Destination:
    name: str
    replace: bool = False  # The user's additions may amend other entities that come with their ids.

    def check(self) -> None:
        check_name(self.name)
        check_destination(self.folder)

    @property
    def folder(self) -> Path:
        return installed_folder(self.name)


def get_url(url: str, destination: Destination, server: Server, progress: Progress) -> None:
    destination.check()
    with download_folder(f"archive-{destination.name}") as home:
        progress.update("Asking the server", 0.0)
        size, edition = server.about(url)
        # Only the same file is resumed. A signed link's query is new each time, so where it can it is left out.
        identity = ascii([url.partition("?")[0] if edition else url, size, edition])
        folder = home / hashlib.sha256(identity.encode()).hexdigest()[:16]
        for other in set(home.glob("*")) - {folder}:
            shutil.rmtree(other, ignore_errors=True)
        file = RemoteFile(url, "archive.denota", size)
        progress.note(f"Downloading {shown_size(size) if size else 'a file of unknown size'}.")
        check_room([(folder, left_to_fetch(file, folder)), (destination.folder, size)], _MAKE_ROOM)
        try:
            (path,) = download(server, [file], folder, "Downloading", progress.within(0, 0.7))
            _install(path, url, destination, progress.within(0.7, 1))
        except (DenotaError, OSError) as error:
            if not isinstance(error, Unreachable | NoRoom):
                shutil.rmtree(home, ignore_errors=True)
            raise
        shutil.rmtree(home, ignore_errors=True)


def get_file(path: Path, destination: Destination, progress: Progress) -> None:
    destination.check()
    _install(path, str(path), destination, progress)


def _install(path: Path, origin: str, destination: Destination, progress: Progress) -> None:
    folder = destination.folder
    try:
        with open_archive(path) as archive, _staging(folder) as unpacked:
            check_room([(unpacked, archive.size)], _MAKE_ROOM)
            archive.extract(unpacked, progress.within(0, 0.8))
            manifest = checked_manifest(unpacked, archive.files)
            check_name_suits(destination.name, manifest)
            check_it_opens(unpacked, progress.within(0.8, 0.9))
            if (folder / MANIFEST).exists():
                _update(unpacked, manifest, destination, progress)
            else:
                _move_in(unpacked, folder)
    except Unsound as error:
        raise DenotaError(f"Nothing was installed from {origin}: {error}. Ask for a new copy.") from None
    (open_in_default if destination.name in language_codes() else open_once)(folder, progress.within(0.9, 1))


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Where a build of the same KB would work, and under its lock."""
    work = work_folder(folder)
    unpacked = work / "unpacked"
    with sole_use(work / "lock", folder.name):
        shutil.rmtree(unpacked, ignore_errors=True)  # what a kill left
        try:
            yield unpacked
        finally:
            shutil.rmtree(unpacked, ignore_errors=True)
            if {path.name for path in work.iterdir()} <= {"lock"}:
                shutil.rmtree(work, ignore_errors=True)


def _move_in(unpacked: Path, folder: Path) -> None:
    Receipt(None, digests_of_additions(read_additions(unpacked)), digests_of_models(unpacked)).write(unpacked)
    with suppress(FileNotFoundError):
        folder.resolve().rmdir()  # It is empty, but Windows renames no folder onto another.
    unpacked.replace(folder.resolve())


def _update(unpacked: Path, manifest: Manifest, destination: Destination, progress: Progress) -> None:
    """The receipt comes last, so that a kill can only make more things pass for the user's own."""
    folder = destination.folder
    earlier, theirs = Receipt.read(folder), read_additions(unpacked)
    models = Merge.of(digests_of_models(folder), earlier.models, digests_of_models(unpacked))
    with changing_additions(folder) as own:
        additions = Merge.of(digests_of_additions(own), earlier.additions, digests_of_additions(theirs))
        if own.entries and not destination.replace:
            _check_additions_fit(own, additions.taken, folder, unpacked)
        merging.take_additions(own, theirs, additions.taken)
        publish(unpacked / manifest.tables, manifest, folder)
    merging.take_models(folder, unpacked, models.taken)
    (unpacked / LICENCES).replace(folder / LICENCES)
    Receipt(None, additions.brought, models.brought).write(folder)
    progress.note(f"Replaced the tables of {destination.name}. Your own additions and models stay.")
    for kind, merge in ("additions", additions), ("models", models):
        if merge.withheld:
            progress.note(
                f"Your {kind} win over {len(merge.withheld):,} of the archive's, such as {merge.withheld[0]!r}."
            )


def _check_additions_fit(own: Additions, taken: list[str], folder: Path, unpacked: Path) -> None:
    try:
        old = open_built(folder)
    except DenotaError:
        return  # Only new tables can mend it.
    merging.check_additions_fit(own, taken, old.space(""), BuiltKb(unpacked).space(""))
