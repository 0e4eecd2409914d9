"""Open the KB that a user means, with what they added to it."""

import os
from pathlib import Path
from typing import Any

from denota.default_kb import default_folder, open_default_kb
from denota.kb.additions import read_additions
from denota.kb.folder import ADDITIONS_FILE, MANIFEST, MODELS_FOLDER
from denota.kb.store import KnowledgeBase
from denota.support.files import fingerprint
from denota.support.homes import cache_folder, data_folder

Folder = str | os.PathLike[str] | None


def open_built_kb(folder: Folder) -> KnowledgeBase:
    """As it was built, without additions."""
    kb = open_default_kb() if folder is None else KnowledgeBase(Path(folder).expanduser())
    kb.home = home_of(kb.folder)
    return kb


def open_kb(folder: Folder) -> KnowledgeBase:
    kb = open_built_kb(folder)
    additions = read_additions(kb.home)
    if not additions.entries and not additions.removed:
        return kb
    from denota.kb.extended import Extended

    with kb.blaming_damage():
        return Extended(kb, additions)


def home_of(folder: Path) -> Path:
    """Where what the user made for a KB is kept."""
    resolved = folder.resolve()
    if not resolved.is_relative_to(cache_folder().resolve()):
        return folder
    # A cache may be emptied at any time, and the gazetteer's folder changes with its edition.
    return data_folder() / ("gazetteer" if resolved.name.startswith("gazetteer-") else resolved.name)


def made_for(home: Path) -> list[Path]:
    """The user's files that a KB's answers depend on."""
    return [home / ADDITIONS_FILE, *sorted((home / MODELS_FOLDER).glob("*.npz"))]


def revision(folder: Folder) -> list[Any]:
    """Changes when a KB is rebuilt, added to or trained."""
    if folder is None:
        return list(map(fingerprint, made_for(home_of(default_folder()))))
    path = Path(folder).expanduser()
    return list(map(fingerprint, [path / MANIFEST, *made_for(home_of(path))]))
