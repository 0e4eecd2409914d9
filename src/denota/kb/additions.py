"""What the user added to a KB or removed from it. One file beside the tables, which a rebuild never touches."""

import json
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from denota.errors import DenotaError
from denota.kb.folder import ADDITIONS_FILE, ADDITIONS_HISTORY, ADDITIONS_LOCK
from denota.support.files import replacing

ADDITIONS_FORMAT = 1
MOST_ADDITIONS = 200_000
GENERATED_PREFIX = "new:"
"""Of the ids that `--new-entities` makes up."""
NAMED_PREFIX = "name:"
"""Of the ids that a list without any gets from its names."""
JSON_SUFFIXES, TEI_SUFFIXES = (".jsonl", ".ndjson", ".json", ".ijson", ".ftm"), (".xml", ".tei")
ENTITY_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet", *JSON_SUFFIXES, *TEI_SUFFIXES)
LONGEST_NAME = 200
_CHANGES_KEPT = 20

Entry = dict[str, Any]
"""A checked row of an entity file, without its empty fields."""


@dataclass
class Additions:
    entries: dict[str, Entry] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    lists: dict[str, str] = field(
        default_factory=dict
    )  # by an id from a name: a digest of the path of its list


def read_additions(home: Path) -> Additions:
    return _read(home / ADDITIONS_FILE)


def _read(path: Path) -> Additions:
    try:
        return parse_additions(path.read_bytes(), path)
    except FileNotFoundError:
        return Additions()


def parse_additions(data: bytes, path: Path) -> Additions:
    try:
        stored = json.loads(data)
        if stored["format"] > ADDITIONS_FORMAT:
            raise DenotaError(f"{path} is from a newer Denota. Upgrade to read it.")
        entries = {entry["id"]: entry for entry in stored["entities"]}
        return Additions(entries, set(stored["removed"]), dict(stored.get("lists", {})))
    except (ValueError, KeyError, TypeError) as error:
        raise DenotaError(
            f"{path} is damaged, and was left as it is. Mend it, or restore it from a copy."
        ) from error


def as_json(additions: Additions) -> bytes:
    stored = {
        "format": ADDITIONS_FORMAT,
        "entities": list(additions.entries.values()),
        "removed": sorted(additions.removed),
        **({"lists": additions.lists} if additions.lists else {}),
    }
    return json.dumps(stored, ensure_ascii=False).encode()


def _write(additions: Additions, path: Path, access_as: Path) -> None:
    with replacing(path) as temporary:
        if access_as.exists():
            shutil.copymode(access_as, temporary)
        temporary.write_bytes(as_json(additions))


def _turn(home: Path) -> AbstractContextManager[Any]:
    from filelock import FileLock

    home.mkdir(parents=True, exist_ok=True)
    return FileLock(home / ADDITIONS_LOCK)


def _history(home: Path) -> list[Path]:
    """The file as it was before each of the last changes, oldest first."""
    return sorted((home / ADDITIONS_HISTORY).glob("[0-9]" * 8 + ".json"))


@contextmanager
def changing_additions(home: Path) -> Iterator[Additions]:
    """Saved only if the block ends well. Writers take turns, and readers see the old file or the new.

    Put a new entry in an old one's place, rather than change the old one.
    """
    path = home / ADDITIONS_FILE
    with _turn(home):
        before = read_additions(home)
        additions = Additions(dict(before.entries), set(before.removed), dict(before.lists))
        yield additions
        additions.lists = {key: each for key, each in additions.lists.items() if key in additions.entries}
        if additions == before:
            return
        if len(additions.entries) > MOST_ADDITIONS:
            raise DenotaError(
                f"A KB takes up to {MOST_ADDITIONS:,} additions. Make a longer list a KB of its own "
                "with `denota build`, and give it as a further --kb."
            )
        history = _history(home)
        (home / ADDITIONS_HISTORY).mkdir(exist_ok=True)
        number = int(history[-1].stem) + 1 if history else 1
        _write(before, home / ADDITIONS_HISTORY / f"{number:08}.json", path)
        _write(additions, path, path)
        for old in history[: 1 - _CHANGES_KEPT]:
            old.unlink()


def undo_change(home: Path) -> tuple[Additions, Additions]:
    """Puts back what was there before the last change. Returns the additions as they were, and as they now are."""
    with _turn(home):
        current = read_additions(home)
        for path in reversed(_history(home)):
            earlier = _read(path)
            path.replace(home / ADDITIONS_FILE)
            if earlier != current:  # A change that was killed leaves a copy of what it never replaced.
                return current, earlier
    raise DenotaError(f"There is no change to undo in {home}.")
