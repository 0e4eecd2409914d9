"""`denota add`, `denota remove`, `denota undo` and `denota export`."""

from pathlib import Path
from typing import Annotated

import typer

from denota.cli.common import ColumnsOption, complain, counted
from denota.errors import DenotaError, UsageError
from denota.formats.write.files import check_outputs

KbArgument = Annotated[
    str, typer.Argument(metavar="KB", help="A KB's folder, an installed KB's name, or `default`.")
]


def add(
    kb: KbArgument,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A .csv, .xlsx, .ods or .jsonl file.")
    ] = None,
    columns: ColumnsOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let each row replace the whole earlier addition of its id.")
    ] = False,
) -> None:
    """Add the entities of a file to a KB.

    A row with the id and a like name of an entity that is there amends it, and keeps what the row leaves out.
    """
    from denota.build.sources.entity_columns import ChosenColumns
    from denota.build.sources.entity_file import EntityFile
    from denota.kb.catalog.adding import add_file
    from denota.kb.catalog.changing import unlike_their_pages

    if file is None and not Path(kb).is_file():
        raise UsageError("Give a KB and an entity file, or only the file to add it to the default KB.")
    listed = EntityFile(file or Path(kb), ChosenColumns.parse(columns))
    entries = list(listed)
    if note := listed.note():
        complain(note)
    target = kb if file else None
    added, home = add_file(target, listed, entries, replace=replace)
    print(f"Added {counted(added.new, 'entity')} and amended {added.amended:,}, in {home}.")
    if added.namesakes:
        complain(
            f"Namesakes of earlier entries ({len(added.namesakes):,}, such as {added.namesakes[0]['id']!r}) were "
            "added beside them. To amend an entry instead, run `denota undo` and give the row its id."
        )
    if apart := unlike_their_pages(target, entries):
        key, lang = next(iter(apart.items()))
        complain(
            f"Some ids ({len(apart):,}, such as {key!r}) are also titles in the Wikipedia {lang}, but the names "
            "differ, so they stay apart. To join a row to its page, put the title in `same_as`."
        )
    for known, given in added.clashes:
        other = (
            f"a {given['name']!r} of other texts" if known["name"] == given["name"] else repr(given["name"])
        )
        owner = "the page of that title" if known["id"] == known["name"] else repr(known["name"])
        complain(f"The id {given['id']!r} belongs to {owner}, and came with {other}.")
    if added.clashes:
        complain(
            f"Those {len(added.clashes):,} rows changed nothing. Give them ids of their own, such as client:1, "
            "or if they should take the others' place, add them with --replace."
        )
        raise typer.Exit(1)


def remove(kb: KbArgument, ids: Annotated[list[str], typer.Argument(metavar="ID...")]) -> None:
    """Remove entities from a KB. Their names then come out as NIL.

    A built entity that you amended goes back to how it was built, and is removed the next time.
    """
    from denota.kb.catalog.changing import remove_from

    restored, home = remove_from(kb, dict.fromkeys(ids))
    for key in restored:
        print(f"{key!r} is back as it was built. Remove it once more to take it out of the KB.")
    if removed := len(set(ids)) - len(restored):
        print(f"Removed {counted(removed, 'entity')}, in {home}.")


def undo(kb: KbArgument) -> None:
    """Take back the last `add` or `remove`. Run it again for the one before."""
    from denota.kb.catalog.changing import undo_last

    was, now, home = undo_last(kb)
    changed = {key for key in was.entries | now.entries if was.entries.get(key) != now.entries.get(key)}
    print(f"Put {counted(len(changed | (was.removed ^ now.removed)), 'entity')} back as before, in {home}.")


def export(
    kb: KbArgument = "default",
    out: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", help="A .csv, .tsv, .xlsx, .parquet or .jsonl file. Default: print JSON Lines."
        ),
    ] = None,
) -> None:
    """Write what was added to a KB as an entity file."""
    from denota.build.sources.entity_columns import ENTRY_FIELDS
    from denota.formats.write.formats import RECORD_FORMATS, format_of
    from denota.formats.write.tables import write_table
    from denota.formats.write.values import distinct
    from denota.kb.additions import read_additions
    from denota.kb.catalog.naming import Address

    check_outputs([out], [])
    format_name = format_of(out, RECORD_FORMATS) if out else "jsonl"
    additions = read_additions(Address.existing(kb).home)
    if out and out.is_file() and out.stat().st_size and not additions.entries:
        raise DenotaError(f"Nothing has been added to this KB, so {out} is kept as it was.")
    entries = additions.entries.values()
    others = dict.fromkeys(name for entry in entries for name in entry.get("columns", ()))
    rows = ([*map(entry.get, ENTRY_FIELDS), *map(entry.get("columns", {}).get, others)] for entry in entries)
    write_table(distinct([*ENTRY_FIELDS, *others]), rows, out, format_name)
    if additions.removed:
        complain(f"Removed from this KB: {', '.join(sorted(additions.removed))}")
