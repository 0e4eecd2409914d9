"""`denota info`."""

import os
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from denota.cli.common import Kb, complain
from denota.cli.joins import show_joins
from denota.cli.tables import print_table
from denota.errors import DamagedKb, DenotaError, UsageError

if TYPE_CHECKING:
    from denota.kb.catalog.naming import Address
    from denota.kb.catalog.opening import Stack
    from denota.kb.catalog.placed import StackedKb
    from denota.kb.folder import Manifest
    from denota.kb.schema import Entity
    from denota.kb.search import Namesake

_CANDIDATES_SHOWN = 20


def info(
    first: Annotated[
        str | None, typer.Argument(metavar="[KB]", help="Without one, lists what is installed.")
    ] = None,
    name: Annotated[str | None, typer.Argument(metavar="[ID-or-NAME]")] = None,
    kbs: Kb = None,
    lang: Annotated[
        str | None, typer.Option(metavar="en|pt|es", help="Of the default's Wikipedias, take only this one.")
    ] = None,
    verify: Annotated[bool, typer.Option("--verify", help="Check every file against its checksum.")] = False,
    joins: Annotated[
        bool,
        typer.Option(
            "--joins", help="List what the first KB's entries were joined to, and the doubtful pairs."
        ),
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="TABLE", help="Write the list of --joins to this file."),
    ] = None,
) -> None:
    """List the installed KBs, or describe a KB, an entity, or the candidates for a name."""
    from denota.kb.catalog.naming import addresses, every_installed, with_wikipedias
    from denota.kb.catalog.stacks import Stacks
    from denota.text.languages import language_code

    if kbs and name is not None:
        raise UsageError("Give each KB with --kb, and put a name of several words in quotes.")
    if out and not joins:
        raise UsageError("-o is for the list that --joins makes.")
    if kbs or (name is None and first is not None and not _is_kb(first)):
        name = first
    elif first is not None:
        kbs = [first]
    lang, named = lang and language_code(lang), addresses(kbs)
    brought = [wiki for each in named for code, wiki in each.wikipedias().items() if lang in (code, None)]
    brought = brought or [known for each in named for known in each.well_known()]
    if joins:
        if verify or name is not None:
            raise UsageError(
                "--joins takes only KBs, as in: denota info --kb clients.csv --kb default --joins"
            )
        show_joins(named, lang, out)
    elif verify:
        _verify(with_wikipedias(named, brought) if kbs else [*every_installed(), *named])
    elif name is not None:
        stacks = Stacks(named)
        with stacks.blaming_damage():
            _show_name([stacks.for_language(lang)] if lang else list(stacks.each()), name)
    elif kbs:
        _show_kbs(with_wikipedias(named, brought), is_one_stack=len(brought) < 2)
    else:
        _list_installed()


def _is_kb(argument: str) -> bool:
    from denota.kb.catalog.installed import WIKIPEDIAS_TO_GET, installed_names
    from denota.kb.catalog.naming import BUILT_IN_NAMES

    is_path = os.sep in argument or Path(argument).exists()
    return is_path or argument in (*BUILT_IN_NAMES, *WIKIPEDIAS_TO_GET, *installed_names())


def _verify(kbs: list["Address"]) -> None:
    from denota.kb.catalog.opening import open_part
    from denota.kb.folder import read_manifest, verify_tables

    checked = {
        each.folder: read_manifest(each.folder)
        for each in kbs
        if not (each.built_in or each.is_well_known or each.is_file)
    }
    for folder, manifest in checked.items():
        verify_tables(folder, manifest)  # before opening, since a damaged trie can crash its reader
    for built in (
        each for part in map(open_part, kbs) for each in part.folders if each.folder not in checked
    ):
        verify_tables(built.folder, checked.setdefault(built.folder, built.manifest))
    print(f"All {sum(len(each.files) for each in checked.values())} files match their checksums.")


def _list_installed() -> None:
    """From manifests alone, so that it builds and aligns nothing."""
    from denota.kb.catalog.installed import installed_languages, installed_names, whole_manifest
    from denota.kb.catalog.shipped import gazetteer_folder
    from denota.support.homes import installed_folder
    from denota.support.safe import without_controls

    rows, troubles = [], []
    for name in installed_names():
        try:
            rows.append([name, *_summary(whole_manifest(installed_folder(name)))])
        except (DenotaError, OSError) as error:
            rows.append([name, "", "", "", "damaged" if isinstance(error, DamagedKb) else "unreadable"])
            troubles.append(str(error))
    try:
        rows.append(["gazetteer", *_summary(whole_manifest(gazetteer_folder()))])
    except DenotaError:
        rows.append(["gazetteer", "any", "", "", "on first use"])
    header = ["name", "language", "entities", "size", "built"]
    print_table("Installed KBs", header, [list(map(without_controls, row)) for row in rows])
    if not installed_languages():
        print("No Wikipedia is installed. To get one: denota get en (or pt, or es)")
    for trouble in troubles:
        complain(trouble)


def _summary(manifest: "Manifest") -> list[str]:
    return [_language(manifest), f"{manifest.counts['entities']:,}", _size(manifest), manifest.built]


def _language(manifest: "Manifest") -> str:
    return f"{manifest.lang}, by a guess" if manifest.lang_is_guess else manifest.lang or "any"


def _size(manifest: "Manifest") -> str:
    return f"{sum(file['size'] for file in manifest.files.values()) / 1e6:,.1f} MB"


def _show_kbs(kbs: list["Address"], *, is_one_stack: bool) -> None:
    from denota.kb.catalog.opening import Stack, open_part

    parts = {each: open_part(each) for each in kbs}
    for part in parts.values():
        _show_kb(part)
        if len(parts) > 1:
            print()
    if len(parts) > 1 and is_one_stack:
        together = Stack(kbs, parts.__getitem__).kb.layering.count_answers()
        _show_fields({"together": f"{together['entities']:,} entities, {together['located']:,} located"})


def _show_kb(part: "StackedKb") -> None:
    from denota.kb.folder import MODELS_FOLDER, read_manifest

    address, added = part.address, part.added.built
    manifest = part.built.manifest if address.is_file else read_manifest(address.folder)
    _show_fields(
        {
            "file" if address.is_file else "folder": address.folder,
            "format": manifest.format,
            "language": _language(manifest),
            "built": manifest.built,
            "sources": [source["name"] for source in manifest.sources],
            "size": _size(manifest),
            **manifest.counts,
            "indexes": manifest.indexes,
            "added": added.manifest.counts["entities"] if added else 0,
            "removed": len(part.added.removed),
            "trained models": [
                path.name for path in sorted((part.address.home / MODELS_FOLDER).glob("*.npz"))
            ],
        }
    )


def _show_name(stacks: list["Stack"], name: str) -> None:
    """Languages that say the same of it are shown once."""
    from denota.kb.search import namesakes

    answers: dict[tuple[Entity | None, tuple[Namesake, ...]], list[Stack]] = {}
    for stack in stacks:
        row, found = stack.kb.find(name), tuple(namesakes(stack.kb, name, _CANDIDATES_SHOWN))
        if row is not None or found:
            answers.setdefault((None if row is None else stack.kb.entity(row), found), []).append(stack)
    if not answers:
        searched = dict.fromkeys(part.address.name for stack in stacks for part in stack.parts)
        raise DenotaError(f"There is no entity or name {name!r} in {' or '.join(searched)}.")
    for (entity, found), saying in answers.items():
        if len(saying) < len(stacks):
            _show_fields({"in": list(map(str, saying))})
        if entity is not None:
            _show_fields(asdict(entity))
        if found:
            _show_namesakes(found)
        elif len(answers) > 1:
            print()


def _show_namesakes(found: Iterable["Namesake"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from denota.formats.write.terminal import printable

    table = Table("candidate", "links", "known as", "description", box=box.SIMPLE_HEAD, pad_edge=False)
    table.columns[0].overflow = "fold"
    for each in found:
        about = "outside entity: answered as NIL" if each.entity.outside else each.entity.description or ""
        share = "" if each.share is None else f"{each.share:.0%}"
        table.add_row(*map(printable, [each.entity.id, share, ", ".join(each.kinds), about[:100]]))
    Console(highlight=False).print(table)


def _show_fields(fields: dict[str, Any]) -> None:
    from denota.formats.write.terminal import printable

    for field, value in fields.items():
        if isinstance(value, list | tuple):
            value = ", ".join(value) or None
        if value is not None and value is not False:
            print(f"{field:<16}{printable(f'{value:,}' if type(value) is int else str(value)).plain}")
