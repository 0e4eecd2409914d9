"""The entity files of one build. Where they have no ids, two of them may give one name to one entity, or to two."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from denota.build.sources.entity_file import EntityFile, entity_source
from denota.build.sources.records import Source
from denota.kb.additions import Entry
from denota.kb.unnumbered import Namesakes, names_of_id, without_loss

_Changes = dict[tuple[EntityFile, str], Entry]
"""By a row's file and its id there: what it becomes, or nothing if it went into another file's entry."""


def list_sources(files: Sequence[EntityFile]) -> list[Source]:
    changes = cache(partial(_changes, files))

    def entries(file: EntityFile) -> Iterator[Entry]:
        changed = changes() if files[1:] and any(each.made_ids for each in files) else {}
        return filter(None, (changed.get((file, entry["id"]), entry) for entry in file))

    paths = [file.path for file in files]
    return [replace(entity_source(file, partial(entries, file)), depends_on=paths) for file in files]


def _changes(files: Sequence[EntityFile]) -> _Changes:
    """As if each were added in its turn. Only the rows whose name is in several files are held in memory."""
    counts = Counter(
        name for file in files for name in {name for entry in file for name in names_of_id(entry["id"])}
    )
    shared = {name for name, times in counts.items() if times > 1}
    if not shared:
        return {}
    rows = {file: [entry for entry in file if names_of_id(entry["id"]) & shared] for file in files}
    # An id that a file gives is its own to keep.
    places = {
        row["id"]: (file, row["id"]) for file in files for row in rows[file] if row["id"] not in file.made_ids
    }
    changes = {(file, row["id"]): row for file in files for row in rows[file]}
    for file in files:
        unnumbered = [row for row in rows[file] if row["id"] in file.made_ids]
        namesakes = Namesakes(unnumbered, places, lambda key: changes[places[key]])
        for row, entry in zip(unnumbered, namesakes.with_ids(()), strict=True):
            changes[file, row["id"]] = {}
            known = changes[place := places.setdefault(entry["id"], (file, row["id"]))]
            changes[place] = known | without_loss(known, entry)
    return changes
