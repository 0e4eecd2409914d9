"""Open a KB as soon as it is installed, so that its first link need not wait."""

from pathlib import Path

from denota.kb.catalog.naming import Address, with_wikipedias
from denota.kb.catalog.opening import Stack
from denota.kb.catalog.shipped import gazetteer_folder, open_gazetteer
from denota.kb.folder import MANIFEST, read_manifest
from denota.support.progress import Progress, lending

_GAZETTEER_SECONDS, _ALIGNING_SECONDS_PER_MB = 30, 0.1


def opening_seconds(kb_size: int) -> tuple[float, float]:
    """To build the gazetteer, and to align a Wikipedia with it."""
    is_built = (gazetteer_folder() / MANIFEST).exists()
    return 0 if is_built else _GAZETTEER_SECONDS, 1 + _ALIGNING_SECONDS_PER_MB * min(kb_size / 1e6, 3000)


def open_once(folder: Path, progress: Progress) -> None:
    progress.update("Opening the KB", 0.0)
    with lending(progress):
        Stack(folder)


def open_in_default(folder: Path, progress: Progress) -> None:
    size = sum(file["size"] for file in read_manifest(folder).files.values())
    building, aligning = progress.split(opening_seconds(size))
    progress.update("Opening the KB", 0.0)
    with lending(building):
        open_gazetteer()
    with lending(aligning):
        Stack([folder, None])
        default = Address.of(None)
        Stack(with_wikipedias([default], default.well_known()))  # for the other languages
