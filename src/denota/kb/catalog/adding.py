"""Add an entity file to a KB."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from denota.build.sources.entity_file import EntityFile
from denota.kb.additions import NAMED_PREFIX, Additions, Entry
from denota.kb.built import BuiltKb
from denota.kb.catalog.changing import changing
from denota.kb.catalog.naming import Address, KbName
from denota.kb.editing import Added, add_entries
from denota.kb.identity import described_entry
from denota.kb.unnumbered import Namesakes, without_loss

_BUILT = "built"  # in place of a list's digest


def add_file(
    name: KbName, file: EntityFile, entries: Sequence[Entry], *, replace: bool
) -> tuple[Added, Path]:
    """What its entries did, and where they are kept."""
    numbered = [each for each in entries if each["id"] not in file.made_ids]
    unnumbered = [each for each in entries if each["id"] in file.made_ids]
    with changing(name) as (built, additions, home):
        kb = built.space(Address.of(name).label)
        if unnumbered:
            unnumbered = _with_ids(unnumbered, file.path, built, additions, numbered)
        added = add_entries(kb, additions, numbered + unnumbered, replace=replace)
    return added, home


def _with_ids(
    rows: Sequence[Entry], path: Path, built: BuiltKb, additions: Additions, numbered: Sequence[Entry]
) -> list[Entry]:
    """Also notes in `additions` which entries are this list's alone, since only those may take its later edits."""
    lists = [
        layer for note, layer in zip(built.manifest.layers, built.layers, strict=True) if note.name == "list"
    ]
    given = {each["id"]: each for each in numbered}
    built_ids = [key for layer in lists for key in layer.all_ids() if key.startswith(NAMED_PREFIX)]

    def entry_of(key: str) -> Entry:
        found = (described_entry(layer, row, key) for layer in lists if (row := layer.find(key)) is not None)
        return next(found, {}) | additions.entries.get(key, {}) | given.get(key, {})

    this = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    was_built = any(source["name"] == path.name for source in built.manifest.sources)
    namesakes = Namesakes(rows, dict.fromkeys([*built_ids, *additions.entries, *given]), entry_of)
    own = namesakes.earlier_version(
        dict.fromkeys(built_ids, _BUILT) | additions.lists, [this, _BUILT] if was_built else [this]
    )
    additions.lists = {key: each for key, each in additions.lists.items() if each != this}
    entries = []
    for row in namesakes.with_ids(own):
        key = row["id"]
        if key in own or not (known := entry_of(key)):
            additions.lists[key] = this
            entries.append(row)
            continue
        amendment = without_loss(known, row)
        if (joined := known | amendment) != known:
            additions.lists.pop(key, None)
            additions.lists |= {key: this} if joined == row else {}
        entries.append(additions.entries.get(key, {}) | amendment)
    return entries
