"""`denota add`, `denota remove` and `denota export`."""

from pathlib import Path
from typing import Annotated

import typer

from denota.cli.common import check_outputs, output
from denota.errors import DenotaError, UsageError

KbArgument = Annotated[
    str, typer.Argument(metavar="KB", help="A KB's folder, or `default` for the built-in one.")
]


def _folder(kb: str) -> Path | None:
    return None if kb == "default" and not Path(kb).is_dir() else Path(kb)


def add(
    kb: KbArgument,
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="CSV or JSON Lines.")] = None,
) -> None:
    """Add the entities of a file to a KB. One whose id is already there amends it."""
    from denota.kb.additions import changing_additions
    from denota.opening import open_built_kb
    from denota.sources.entity_file import read_entries

    if file is None and not Path(kb).is_file():
        raise UsageError("Give a KB and an entity file, or only the file to add it to the built-in KB.")
    entries = {entry["id"]: entry for entry in read_entries(file or Path(kb))}
    built = open_built_kb(_folder(kb) if file else None)
    with changing_additions(built.home) as additions:
        known = sum(key in additions.entries or built.find(key) is not None for key in entries)
        additions.entries |= entries
        additions.removed -= entries.keys()
    print(f"Added {len(entries) - known:,} entities and amended {known:,}, in {built.home}.")


def remove(kb: KbArgument, ids: Annotated[list[str], typer.Argument(metavar="ID...")]) -> None:
    """Remove entities from a KB. Their names then come out as NIL."""
    from denota.kb.additions import changing_additions
    from denota.opening import open_built_kb

    built = open_built_kb(_folder(kb))
    with changing_additions(built.home) as additions:
        for entity_id in dict.fromkeys(ids):
            if built.find(entity_id) is not None:
                additions.removed.add(entity_id)
            elif entity_id not in additions.entries:
                raise DenotaError(
                    f"The KB has no id {entity_id!r}, so nothing was removed. `denota info` finds ids by name."
                )
            additions.entries.pop(entity_id, None)
    print(f"Removed {len(set(ids)):,} entities, in {built.home}.")


def export(
    kb: KbArgument = "default",
    out: Annotated[
        Path | None, typer.Option("-o", "--output", help="A .jsonl or .csv file. Default: print JSON Lines.")
    ] = None,
) -> None:
    """Write what was added to a KB as an entity file."""
    import sys

    from denota.formats.tally import write_records
    from denota.kb.additions import read_additions
    from denota.opening import open_built_kb
    from denota.sources.entity_file import ENTRY_FIELDS

    check_outputs([out], [])
    additions = read_additions(open_built_kb(_folder(kb)).home)
    with output(out) as file:
        rows = (list(map(entry.get, ENTRY_FIELDS)) for entry in additions.entries.values())
        write_records(ENTRY_FIELDS, rows, out or Path("-.jsonl"), file)
    if additions.removed:
        print("Removed from this KB:", ", ".join(sorted(additions.removed)), file=sys.stderr)
