"""Add entities to a KB's additions, amend them and take them away."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from denota.errors import DenotaError
from denota.kb.additions import Additions, Entry
from denota.kb.identity import built_entry, find_own, is_same_entity
from denota.kb.protocol import KnowledgeBase
from denota.kb.unnumbered import named_id, with_columns_of


@dataclass
class Added:
    new: int = 0
    amended: int = 0
    # The new ones that are numbered after an entry that was there.
    namesakes: list[Entry] = field(default_factory=list)
    clashes: list[tuple[Entry, Entry]] = field(default_factory=list)  # what the KB has, and what was given


def add_entries(
    built: KnowledgeBase, additions: Additions, entries: Iterable[Entry], *, replace: bool
) -> Added:
    """With `replace`, an entry takes the place of the earlier addition, whatever that was."""
    added, before = Added(), set(additions.entries)
    for entry in entries:
        key = entry["id"]
        original, earlier = built_entry(built, key), additions.entries.get(key, {})
        if not original and not earlier:
            added.new += 1
            first = named_id(entry["name"])
            if key.startswith(first) and (first in before or built.find(first) is not None):
                added.namesakes.append(entry)
        elif replace or any(is_same_entity(each, entry) for each in (earlier, original) if each):
            added.amended += 1
        else:
            added.clashes.append((earlier or original, entry))
            continue
        additions.entries[key] = entry if replace else _merged(earlier, entry)
        additions.removed.discard(key)
        if _says_nothing_new(built, additions.entries[key]):
            del additions.entries[key]
    return added


def _merged(earlier: Entry, entry: Entry) -> Entry:
    aliases = earlier.get("aliases", [])
    if entry["name"] != earlier.get("name") and entry["name"] in aliases:
        # An alias that becomes the name leaves its place to the old name.
        earlier = earlier | {
            "aliases": [earlier["name"] if each == entry["name"] else each for each in aliases]
        }
    return earlier | with_columns_of(earlier, entry)


def _says_nothing_new(built: KnowledgeBase, entry: Entry) -> bool:
    row = find_own(built, entry["id"]) if entry.keys() == {"id", "name"} else None
    return row is not None and (entity := built.entity(row)).name == entry["name"] and not entity.outside


def remove_ids(built: KnowledgeBase, additions: Additions, ids: Iterable[str]) -> list[str]:
    """A built entity that was amended loses only the amendment. Returns the ids of those."""
    restored = []
    for key in ids:
        is_built, was_added = built.find(key) is not None, additions.entries.pop(key, None) is not None
        if is_built and was_added:
            restored.append(key)
        elif is_built:
            additions.removed.add(key)
        elif not was_added:
            raise DenotaError(
                f"The KB has no id {key!r}, so nothing was removed. `denota info` finds ids by name."
            )
    return restored
