"""Join an archive's additions and models to those of an installed KB. What the user made or changed wins."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from denota.errors import DenotaError
from denota.kb.additions import MOST_ADDITIONS, Additions
from denota.kb.folder import MODELS_FOLDER, checksum
from denota.kb.identity import built_entry, takes_added_id
from denota.kb.protocol import KnowledgeBase

_SHOWN = 5


@dataclass(frozen=True)
class Merge:
    taken: list[str]  # They become as the archive has them, or go if it lacks them.
    withheld: list[str]  # The archive has them too, but the user's stay.
    brought: dict[str, str]  # for the next merge

    @classmethod
    def of(cls, own: Mapping[str, str], earlier: Mapping[str, str], theirs: Mapping[str, str]) -> "Merge":
        """Each has digests by key: of what is there, what the last archive brought, and what this one brings."""
        keys = dict.fromkeys([*theirs, *earlier])
        taken = [key for key in keys if own.get(key) == earlier.get(key)]
        withheld = [key for key in theirs if own.get(key) not in (earlier.get(key), theirs[key])]
        brought = {key: digest for key, digest in earlier.items() if own.get(key) != digest}
        return cls(taken, withheld, brought | {key: theirs[key] for key in taken if key in theirs})


def digests_of_additions(additions: Additions) -> dict[str, str]:
    entries = {
        key: hashlib.sha256(json.dumps(entry, sort_keys=True).encode()).hexdigest()[:16]
        for key, entry in additions.entries.items()
    }
    return entries | dict.fromkeys(sorted(additions.removed), "removed")


def digests_of_models(folder: Path) -> dict[str, str]:
    return {path.name: checksum(path) for path in sorted((folder / MODELS_FOLDER).glob("*.npz"))}


def take_additions(own: Additions, theirs: Additions, keys: list[str]) -> None:
    for key in keys:
        own.removed.discard(key)
        if key in theirs.entries:
            own.entries[key] = theirs.entries[key]
        else:
            own.entries.pop(key, None)
        if key in theirs.removed:
            own.removed.add(key)
    if len(own.entries) > MOST_ADDITIONS:
        raise DenotaError(
            f"Your additions and the archive's come to over {MOST_ADDITIONS:,}, so nothing was installed. "
            "Give it another --name."
        )


def take_models(folder: Path, unpacked: Path, names: list[str]) -> None:
    for name in names:
        own, theirs = folder / MODELS_FOLDER / name, unpacked / MODELS_FOLDER / name
        if theirs.exists():
            own.parent.mkdir(exist_ok=True)
            theirs.replace(own)
        else:
            own.unlink(missing_ok=True)


def check_additions_fit(own: Additions, taken: list[str], old: KnowledgeBase, new: KnowledgeBase) -> None:
    """An addition amends whatever has its id, so a newcomer with that id would be renamed."""
    cases = []
    for key in sorted(own.entries.keys() - taken):
        entry, newcomer = own.entries[key], built_entry(new, key)
        if newcomer and takes_added_id(newcomer, entry, old):
            cases.append(f"{key!r} is your {entry['name']!r} and its {newcomer['name']!r}")
    if cases:
        raise DenotaError(
            f"Nothing was installed, because the archive has {len(cases):,} ids that you added for other "
            f"entities: {'; '.join(cases[:_SHOWN])}. Give it another --name. "
            "To let your additions amend those entities, give --replace."
        )
