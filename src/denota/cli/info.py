"""`denota info`."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from denota.cli.common import Kb
from denota.errors import DenotaError, UsageError

if TYPE_CHECKING:
    from denota.catalog.opening import Part, Stack

_CANDIDATES_SHOWN = 20


def info(
    first: Annotated[
        str | None, typer.Argument(metavar="[KB]", help="Default: the built-in gazetteer.")
    ] = None,
    name: Annotated[str | None, typer.Argument(metavar="[ID-or-NAME]")] = None,
    kbs: Kb = None,
    verify: Annotated[bool, typer.Option("--verify", help="Check every file against its checksum.")] = False,
) -> None:
    """Describe a KB, an entity, or the candidates for a name."""
    from denota.catalog.naming import addresses
    from denota.catalog.opening import Stack
    from denota.kb.folder import read_manifest, verify_tables

    if kbs and name is not None:
        raise UsageError("Give each KB with --kb, and put a name of several words in quotes.")
    if kbs or (name is None and first not in (None, "default") and not _is_path(str(first))):
        name = first
    elif first is not None:
        kbs = [first]
    named = [each.folder for each in addresses(kbs) if not each.is_default]
    checked = {folder: read_manifest(folder) for folder in named if verify}
    for folder, manifest in checked.items():
        verify_tables(folder, manifest)  # before opening, since a damaged trie can crash its reader
    stack = Stack(kbs)
    if verify:
        for built in (each for part in stack.parts for each in part.folders if each.folder not in checked):
            verify_tables(built.folder, checked.setdefault(built.folder, built.manifest))
        print(f"All {sum(len(each.files) for each in checked.values())} files match their checksums.")
    elif name is None:
        for part in stack.parts:
            _show_kb(part)
            if len(stack.parts) > 1:
                print()
        if len(stack.parts) > 1:
            together = stack.kb.layering.count_answers()
            _show_fields({"together": f"{together['entities']:,} entities, {together['located']:,} located"})
    else:
        with stack.blaming_damage():
            _show_name(stack, name)


def _is_path(argument: str) -> bool:
    return os.sep in argument or Path(argument).exists()


def _show_kb(part: "Part") -> None:
    from denota.kb.folder import MODELS_FOLDER, read_manifest

    manifest, added = read_manifest(part.address.folder), part.added.built
    _show_fields(
        {
            "folder": part.address.folder,
            "format": manifest.format,
            "language": f"{manifest.lang}, by a guess" if manifest.lang_is_guess else manifest.lang or "any",
            "built": manifest.built,
            "sources": [source["name"] for source in manifest.sources],
            "size": f"{sum(file['size'] for file in manifest.files.values()) / 1e6:,.1f} MB",
            **manifest.counts,
            "indexes": manifest.indexes,
            "added": added.manifest.counts["entities"] if added else 0,
            "removed": len(part.added.removed),
            "trained models": [
                path.name for path in sorted((part.address.home / MODELS_FOLDER).glob("*.npz"))
            ],
        }
    )


def _show_name(stack: "Stack", name: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from denota.kb.search import namesakes
    from denota.write.terminal import printable

    kb = stack.kb
    entity, found = kb.find(name), namesakes(kb, name, _CANDIDATES_SHOWN)
    if entity is None and not found:
        raise DenotaError(
            f"There is no entity or name {name!r} in {' or '.join(part.address.label for part in stack.parts)}."
        )
    if entity is not None:
        _show_fields(asdict(kb.entity(entity)))
    if found:
        table = Table("candidate", "links", "known as", "description", box=box.SIMPLE_HEAD, pad_edge=False)
        table.columns[0].overflow = "fold"
        for each in found:
            about = (
                "outside entity: answered as NIL" if each.entity.outside else each.entity.description or ""
            )
            share = "" if each.share is None else f"{each.share:.0%}"
            table.add_row(*map(printable, [each.entity.id, share, ", ".join(each.kinds), about[:100]]))
        Console(highlight=False).print(table)


def _show_fields(fields: dict[str, Any]) -> None:
    from denota.write.terminal import printable

    for field, value in fields.items():
        if isinstance(value, list | tuple):
            value = ", ".join(value) or None
        if value is not None and value is not False:
            print(f"{field:<16}{printable(f'{value:,}' if type(value) is int else str(value)).plain}")
