"""A KB on disk: a manifest that names one folder of read-only tables."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from denota.errors import DamagedKb, DenotaError
from denota.support.homes import cache_folder, data_folder, installed_folder

FORMAT = 2
MANIFEST = "denota.json"
TWINS_FILE = "twins.bin"
ADDITIONS_FILE, ADDITIONS_LOCK, ADDITIONS_HISTORY = "additions.json", "additions.lock", "additions.history"
MODELS_FOLDER, DERIVED_FOLDER, RECEIPT = "models", "derived", "installed.json"
_DERIVED_KB = re.compile(rf"\b{DERIVED_FOLDER}/[^/]+/[0-9a-f]{{16}}/kb$")
TABLES_NAME = re.compile(r"tables-[0-9a-f]{12}")


@dataclass(frozen=True)
class LayerNote:
    name: str  # of its folder among the tables
    url_prefix: str | None
    counts: dict[str, int]
    trigram_buckets: int


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format: int = FORMAT
    tables: str  # the folder's name
    lang: str | None
    lang_is_guess: bool = False  # from a list's descriptions, and said by no one
    built: str
    sources: list[dict[str, Any]]
    counts: dict[str, int]
    indexes: list[str]
    layers: list[LayerNote]
    files: dict[str, dict[str, Any]]  # size and SHA-256 of each table

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False)

    def checksums(self, layer: str) -> dict[str, str]:
        own = (name for name in self.files if name.startswith(f"{layer}/"))
        return {name.removeprefix(f"{layer}/"): self.files[name]["sha256"] for name in own}


def read_manifest(folder: Path) -> Manifest:
    if not folder.exists():
        raise DenotaError(f"There is no KB at {folder}. Build one with: denota build DUMP -o {folder}")
    if not (folder / MANIFEST).is_file():
        if _is_installed(folder):
            raise damaged(folder, MANIFEST)
        raise DenotaError(
            f"{folder} is not a KB: it has no {MANIFEST}. Give a folder that `denota build` made."
        )
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format"] > FORMAT:
            raise DenotaError(
                f"{folder} has KB format {fields['format']}, and this Denota reads up to {FORMAT}. Upgrade Denota."
            )
        if fields["format"] == 1:
            return _manifest_of_format_1(fields)
        return Manifest(**fields | {"layers": [LayerNote(**layer) for layer in fields["layers"]]})
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, MANIFEST) from error


def _manifest_of_format_1(fields: dict[str, Any]) -> Manifest:
    """It has one layer, whose tables are in no folder of their own. A source may not name its wiki, but dumps come first."""
    prefix = fields.pop("url_prefix")
    sources = [
        {"wiki": prefix if at == 0 or ".xml" in source["name"] else None, **source}
        for at, source in enumerate(fields["sources"])
    ]
    fields |= {"sources": sources, "layers": [LayerNote("", prefix, fields["counts"], 0)]}
    return Manifest(**fields)


def damaged(folder: Path, file: str) -> DamagedKb:
    if folder.parent == cache_folder() or _DERIVED_KB.search(folder.as_posix()):
        remedy = "Delete that folder, and it is built again"
    elif _is_installed(folder):
        remedy = "Install it again with `denota get`"
    else:
        remedy = "Build it again, or restore it from a copy"
    return DamagedKb(
        f"The KB at {folder} is damaged ({file}). {remedy}. To check every file: denota info {folder} --verify"
    )


def _is_installed(folder: Path) -> bool:
    return folder.absolute().parent == installed_folder().absolute()


def belongs_to_kb(path: Path, homes: Path) -> bool:
    """Whether a KB keeps something of its own there. `homes` has a folder for each KB that is in the cache."""
    own = (
        MANIFEST,
        ADDITIONS_FILE,
        ADDITIONS_LOCK,
        ADDITIONS_HISTORY,
        MODELS_FOLDER,
        DERIVED_FOLDER,
        RECEIPT,
    )
    return any(
        (part.name.lower() in own or TABLES_NAME.fullmatch(part.name))
        and ((part.parent / MANIFEST).exists() or part.parent.parent == homes)
        for part in (path, *path.parents)
    )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def verify_tables(folder: Path, manifest: Manifest) -> None:
    paths = {name: folder / manifest.tables / name for name in manifest.files}
    if wrong := [
        name
        for name, path in paths.items()
        if not path.is_file() or checksum(path) != manifest.files[name]["sha256"]
    ]:
        raise damaged(folder, ", ".join(wrong))


def home_of(folder: Path) -> Path:
    """Where what the user made for a KB is kept."""
    resolved = folder.resolve()
    if not resolved.is_relative_to(cache_folder().resolve()):
        return folder
    # A cache may be emptied at any time, and a shipped KB's folder changes with its edition.
    shipped = re.match(r"(gazetteer|well-known)-", resolved.name)
    return data_folder() / (shipped[1] if shipped else resolved.name)


def work_folder(folder: Path) -> Path:
    """Where a build works: beside the KB, because a rename is only atomic within one file system."""
    return folder.resolve().with_name(f".{folder.resolve().name}.building")
