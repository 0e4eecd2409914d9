"""What the user added to a KB or removed from it. One file beside the tables, which a rebuild never touches."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from denota.errors import DenotaError
from denota.files import replacing

ADDITIONS_FORMAT = 1
MOST_ADDITIONS = 200_000
ADDITIONS_FILE = "additions.json"

Entry = dict[str, Any]
"""A checked row of an entity file, without its empty fields."""


@dataclass
class Additions:
    entries: dict[str, Entry] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)


def read_additions(home: Path) -> Additions:
    path = home / ADDITIONS_FILE
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > ADDITIONS_FORMAT:
            raise DenotaError(f"{path} is from a newer Denota. Upgrade to read it.")
        return Additions({entry["id"]: entry for entry in stored["entities"]}, set(stored["removed"]))
    except FileNotFoundError:
        return Additions()
    except (ValueError, KeyError, TypeError) as error:
        raise DenotaError(
            f"{path} is damaged, and was left as it is. Mend it, or restore it from a copy."
        ) from error


@contextmanager
def changing_additions(home: Path) -> Iterator[Additions]:
    """Saved only if the block ends well. Writers take turns, and readers see the old file or the new."""
    from filelock import FileLock

    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "additions.lock"):
        additions = read_additions(home)
        yield additions
        if len(additions.entries) > MOST_ADDITIONS:
            raise DenotaError(
                f"A KB takes up to {MOST_ADDITIONS:,} additions. Give a longer list to `denota build`."
            )
        stored = {
            "format": ADDITIONS_FORMAT,
            "entities": list(additions.entries.values()),
            "removed": sorted(additions.removed),
        }
        with replacing(home / ADDITIONS_FILE) as temporary:
            temporary.write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")
