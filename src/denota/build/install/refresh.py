"""Compare an installed Wikipedia with the dump that would take its place."""

import math
import re
from pathlib import Path

from denota.build.lineage import Described, dated_kind, dropped, file_names, sources_of, wikipedia_prefix
from denota.build.sources.wikipedia.selection import DumpFiles
from denota.errors import DamagedKb, DenotaError
from denota.kb.folder import read_manifest, verify_tables

_RUN_DATE = re.compile(r"wiki-(\d{4})-?(\d\d)-?(\d\d)-")


def is_built_from(folder: Path, selection: DumpFiles) -> bool:
    files = {name for source in sources_of(folder) for name in file_names(source)}
    parts = {part.name for part in selection.parts}
    return _parts(folder) == parts and all(table.name in files for table in selection.tables)


def is_newer_than(folder: Path, selection: DumpFiles) -> bool:
    dates = filter(None, map(_RUN_DATE.search, _parts(folder)))
    return any("".join(date.groups()) > selection.date for date in dates)


def is_sound(folder: Path) -> bool:
    try:
        verify_tables(folder, read_manifest(folder))
    except DamagedKb:
        return False
    return True


def _parts(folder: Path) -> set[str]:
    return {source["name"] for source in sources_of(folder) if source.get("wiki") and not dated_kind(source)}


def check_wikidata_ids_stay(folder: Path, selection: DumpFiles) -> None:
    has_ids = any(dated_kind(source) in ("page_props", "wikidata") for source in sources_of(folder))
    if has_ids and not selection.has_table("page_props"):
        raise DenotaError(
            f"{folder.name} is left as it was: it has Wikidata ids, and this server has no page_props table "
            f"for {selection.wiki} to give them. Try another --mirror."
        )


def check_nothing_else_lost(folder: Path, selection: DumpFiles, *, may_shrink: bool) -> None:
    prefix = wikipedia_prefix(selection.wiki)
    later: list[Described] = [
        *({"name": p.name, "size": p.size or math.inf, "wiki": prefix} for p in selection.parts),
        *({"name": table.name, "size": table.size or math.inf} for table in selection.tables),
    ]
    if may_shrink:
        later.append({"name": selection.wiki, "size": math.inf, "wiki": prefix})
    if selection.is_whole:
        later += [{"name": f"{table}.sql", "size": math.inf} for table in ("page", "redirect")]
    if lost := dropped(folder, later):
        raise DenotaError(
            f"{folder.name} is left as it was, because this would drop {'; '.join(lost)}. "
            "To keep that, try another --size or --mirror. To drop it, give --replace."
        )
