"""What a KB was built from, and whether a rebuild would lose any of it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from denota.build.sources.records import Source
from denota.errors import DamagedKb, DenotaError
from denota.kb.folder import MANIFEST, read_manifest

Described = dict[str, Any]
"""A source, as a manifest lists it."""

_PACKED = re.compile(r"\.(?:bz2|gz|zip)$", re.I)
_PACKING = 4  # about how many times smaller that makes a source
# These come out anew with every dump, under a name with its date.
_DATED = {
    "page_props": re.compile(r"page_props\.sql$"),
    "geo_tags": re.compile(r"geo_tags\.sql$"),
    "redirect": re.compile(r"(?:^|-)redirect\.sql$"),
    "listing": re.compile(r"(?:^|-)page\.sql$|multistream-index\d*\.txt(?:-p\d+p\d+)?$"),
    "wikidata": re.compile(r"(?:latest|wikidata-\d+)-all\.json$"),
}
# They tell of the pages whose text was not taken.
_BEYOND_THE_TEXT = ("redirect", "listing")
_PART = re.compile(r"-p\d+p(\d+)|articles(?:-multistream)?\d+\.xml(?!-p)")
_ALL_OF_GEONAMES = "allcountries"
# What shrinks by this much is a part or a sample of a source, and not its next version.
_SHRINKING, _SHRINKING_BYTES = 3, 10**6


@dataclass
class _Origin:
    """All the files that come from one place: a wiki's dump may be in many parts."""

    names: list[str] = field(default_factory=list)
    files: Counter[str] = field(default_factory=Counter)
    size: float = 0
    is_dated: bool = False
    is_index: bool = False
    last_page: float = (
        0  # of a dump: the highest id that its parts name, and infinite for one in a single file
    )


def describe(source: Source) -> Described:
    files = [(file.name, file.stat().st_size) for file in source.files]
    total = sum(size for _, size in files)
    described = {"name": source.name, "size": total, "wiki": source.url_prefix, "files": files}
    return described | {"is_wikipedia": source.is_wikipedia} if source.url_prefix else described


def describe_download(wiki: str) -> list[Described]:
    """Before its files are known."""
    sides = [{"name": f"{table}.sql", "size": math.inf} for table in ("page_props", "geo_tags")]
    return [{"name": wiki, "size": math.inf, "wiki": wikipedia_prefix(wiki)}, *sides]


def wikipedia_prefix(wiki: str) -> str:
    return f"https://{wiki.removesuffix('wiki')}.wikipedia.org/wiki/"


def file_names(source: Described) -> list[str]:
    """Format 1 may not list them."""
    return [name for name, _ in source.get("files") or ()] or [source["name"]]


def dated_kind(source: Described) -> str | None:
    plain = _PACKED.sub("", file_names(source)[0]).lower()
    return next((kind for kind, pattern in _DATED.items() if pattern.search(plain)), None)


def check_nothing_dropped(folder: Path, sources: Iterable[Described]) -> None:
    if lost := dropped(folder, sources):
        raise DenotaError(
            f"The KB at {folder} is left as it was, because this build would drop {'; '.join(lost)}. "
            f"To keep that, name it too, or add your entities with: denota add {folder} FILE. "
            "To drop it, give --replace."
        )


def dropped(folder: Path, sources: Iterable[Described]) -> list[str]:
    """What the KB has, and one from these sources would lack."""
    return list(_losses(_origins(sources_of(folder)), _origins(sources)))


def sources_of(folder: Path) -> list[Described]:
    try:
        return read_manifest(folder).sources if (folder / MANIFEST).is_file() else []
    except DamagedKb:
        return []  # Only a rebuild can mend it.


def _origins(sources: Iterable[Described]) -> dict[str, _Origin]:
    origins: dict[str, _Origin] = defaultdict(_Origin)
    for source in sources:
        if not source["size"]:
            continue  # Denota's own names for places
        plain = _PACKED.sub("", source["name"]).lower()
        wiki, dated = source.get("wiki"), dated_kind(source)
        origin = origins[dated or (wiki.partition("://")[2] if wiki else plain)]
        origin.is_dated = bool(wiki or dated)
        origin.is_index = dated == "listing" and "-index" in file_names(source)[0]
        if wiki and not dated:
            part = _PART.search(plain)
            origin.last_page = max(origin.last_page, int(part[1] or 0) if part else math.inf)
        origin.names.append(source["name"])
        origin.files.update(_stem(name) for name, _ in source.get("files", ()))
        for name, size in source.get("files") or [(source["name"], source["size"])]:
            origin.size += size * (_PACKING if _PACKED.search(name) else 1)
    return origins


def _stem(name: str) -> str:
    return _PACKED.sub("", name).lower().removesuffix(".txt")


def _losses(earlier: dict[str, _Origin], later: dict[str, _Origin]) -> Iterator[str]:
    for key, old in earlier.items():
        new = later.get(key)
        if new is None and key in _BEYOND_THE_TEXT and _seems_whole(earlier, later):
            continue
        if new is None:
            yield _first_few(old.names)
        elif missing := _missing_files(old, new):
            yield _first_few(missing)
        elif old.is_index != new.is_index:
            continue  # The page table is many times the size of the index, for the same pages.
        elif old.size > max(_SHRINKING * new.size, new.size + _SHRINKING_BYTES):
            yield f"most of {_first_few(old.names)}, which was {old.size / new.size:,.0f} times the size"


def _seems_whole(earlier: dict[str, _Origin], later: dict[str, _Origin]) -> bool:
    """No name says that a part is the last, so a dump passes for whole if it goes further than the old one."""
    old, new = (max((each.last_page for each in side.values()), default=0) for side in (earlier, later))
    return new == math.inf or new > old


def _missing_files(old: _Origin, new: _Origin) -> list[str]:
    if old.is_dated:
        # Another run has other names, so only a run's own parts can be missed.
        return sorted(set(old.names) - set(new.names)) if set(new.names) < set(old.names) else []
    return [] if _ALL_OF_GEONAMES in new.files else sorted(old.files - new.files)


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
