"""Open the KB that a user means, with what they added to it."""

import os
from pathlib import Path

from denota.default_kb import open_default_kb
from denota.homes import cache_folder, data_folder
from denota.kb.additions import read_additions
from denota.kb.store import KnowledgeBase


def open_built_kb(folder: str | os.PathLike[str] | None) -> KnowledgeBase:
    """As it was built, without additions."""
    kb = open_default_kb() if folder is None else KnowledgeBase(Path(folder).expanduser())
    resolved = kb.folder.resolve()
    if resolved.is_relative_to(cache_folder().resolve()):
        # A cache may be emptied at any time, and the gazetteer's folder changes with its edition.
        kb.home = data_folder() / ("gazetteer" if resolved.name.startswith("gazetteer-") else resolved.name)
    return kb


def open_kb(folder: str | os.PathLike[str] | None) -> KnowledgeBase:
    kb = open_built_kb(folder)
    additions = read_additions(kb.home)
    if not additions.entries and not additions.removed:
        return kb
    from denota.kb.extended import Extended

    return Extended(kb, additions)
