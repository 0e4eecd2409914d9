"""An entity file that is given as a KB. It is built into the cache, and again when its content changes."""

import hashlib
import os
from functools import partial
from pathlib import Path

from denota.errors import DenotaError
from denota.kb.built import BuiltKb
from denota.kb.derived import Shelf
from denota.kb.folder import checksum
from denota.support.homes import cache_folder
from denota.support.progress import notes, shown

_EDITION = 2  # Raise it when the same file gives another layer.
_WORTH_A_WORD = 500_000  # bytes, which take a few seconds


def place_of(file: Path) -> Path:
    """Where its things are kept, within the user's cache or data folder."""
    return Path("lists", hashlib.sha256(os.fsencode(file.resolve())).hexdigest()[:16])


def open_list(file: Path) -> BuiltKb:
    digest = checksum(file)
    shelf = Shelf(cache_folder() / place_of(file), "list", private=True)
    return shelf.get([digest, _EDITION], partial(_build, file, digest), lambda folder: BuiltKb(folder / "kb"))


def _build(file: Path, digest: str, folder: Path) -> None:
    from dataclasses import replace

    from denota.build.builder import build
    from denota.build.options import BuildOptions
    from denota.build.sources.discover import is_entity_file
    from denota.build.sources.entity_file import EntityFile
    from denota.build.sources.several_lists import list_sources

    if not is_entity_file(file):
        raise DenotaError(
            f"{file} is not a KB's folder, nor a list of entities (.csv, .xlsx, .ods, .jsonl). "
            "`denota build` makes a KB of a dump, and `denota get` installs an archive."
        )
    try:
        (source,) = list_sources([EntityFile(file)])
    except DenotaError as error:
        raise DenotaError(_with_build(str(error), file)) from None
    with shown(is_slow=file.stat().st_size > _WORTH_A_WORD) as progress:
        build([replace(source, warning=None)], folder / "kb", BuildOptions(), progress)
    if checksum(file) != digest:
        raise DenotaError(f"{file} changed while it was being read. Try again.")
    if source.warning:
        notes.info(_with_build(source.warning, file))


def _with_build(message: str, file: Path) -> str:
    if "--columns" not in message:
        return message
    return f"{message.rstrip('.')}. That is an option of `denota build {file} -o KB`."
