"""Open the KB that a user means."""

import os
from pathlib import Path

from denota.default_kb import open_default_kb
from denota.kb.store import KnowledgeBase


def open_kb(folder: str | os.PathLike[str] | None) -> KnowledgeBase:
    return open_default_kb() if folder is None else KnowledgeBase(Path(folder))
