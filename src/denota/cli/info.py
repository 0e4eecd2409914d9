"""`denota info`."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from denota.cli.common import Kb, one_kb
from denota.errors import DenotaError, UsageError

if TYPE_CHECKING:
    from denota.kb.store import KnowledgeBase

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
    from denota.kb.folder import read_manifest, verify_tables
    from denota.opening import open_kb

    kb = one_kb(kbs)
    if kb is not None and name is not None:
        raise UsageError("Give the KB once, and put a name of several words in quotes.")
    if kb is not None or (name is None and first not in (None, "default") and not _is_path(str(first))):
        name = first
    elif first not in (None, "default"):
        kb = Path(str(first))
    if verify and kb:
        verify_tables(kb, read_manifest(kb))  # before opening, since a damaged trie can crash its reader
    opened = open_kb(kb)
    if verify:
        if not kb:
            verify_tables(opened.folder, opened.manifest)
        print(f"All {len(opened.manifest.files)} files match their checksums.")
    elif name is None:
        _show_kb(opened)
    else:
        with opened.blaming_damage():
            _show_name(opened, name)


def _is_path(argument: str) -> bool:
    return os.sep in argument or Path(argument).exists()


def _show_kb(kb: "KnowledgeBase") -> None:
    from denota.kb.additions import read_additions
    from denota.kb.folder import MODELS_FOLDER

    manifest, additions = kb.manifest, read_additions(kb.home)
    _show_fields(
        {
            "folder": kb.folder,
            "format": manifest.format,
            "language": manifest.lang or "any",
            "built": manifest.built,
            "sources": [source["name"] for source in manifest.sources],
            "size": f"{sum(file['size'] for file in manifest.files.values()) / 1e6:,.1f} MB",
            **manifest.counts,
            "indexes": manifest.indexes,
            "added": len(additions.entries),
            "removed": len(additions.removed),
            "trained models": [path.name for path in sorted((kb.home / MODELS_FOLDER).glob("*.npz"))],
        }
    )


def _show_name(kb: "KnowledgeBase", name: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from denota.kb.search import namesakes
    from denota.write.terminal import printable

    entity, found = kb.find(name), namesakes(kb, name, _CANDIDATES_SHOWN)
    if entity is None and not found:
        raise DenotaError(f"The KB at {kb.folder} has no entity or name {name!r}.")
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
