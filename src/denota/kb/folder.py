"""A KB on disk: a manifest that names one folder of read-only tables."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from denota.errors import DamagedKb, DenotaError
from denota.support.homes import cache_folder

FORMAT = 1
MANIFEST = "denota.json"
ADDITIONS_FILE, ADDITIONS_LOCK, ADDITIONS_HISTORY = "additions.json", "additions.lock", "additions.history"
MODELS_FOLDER = "models"
TABLES_NAME = re.compile(r"tables-[0-9a-f]{12}")


@dataclass(frozen=True)
class Manifest:
    tables: str  # the folder's name
    lang: str | None
    url_prefix: str | None
    built: str
    sources: list[dict[str, Any]]
    counts: dict[str, int]
    indexes: list[str]
    files: dict[str, dict[str, Any]]  # size and SHA-256 of each table
    format: int = FORMAT

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False)


def read_manifest(folder: Path) -> Manifest:
    if not folder.exists():
        raise DenotaError(f"There is no KB at {folder}. Build one with: denota build DUMP -o {folder}")
    if not (folder / MANIFEST).is_file():
        raise DenotaError(
            f"{folder} is not a KB: it has no {MANIFEST}. Give a folder that `denota build` made."
        )
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["format"] > FORMAT:
            raise DenotaError(
                f"{folder} has KB format {fields['format']}, and this Denota reads up to {FORMAT}. Upgrade Denota."
            )
        return Manifest(**fields)
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, MANIFEST) from error


def damaged(folder: Path, file: str) -> DamagedKb:
    in_cache = folder.parent == cache_folder()
    remedy = (
        "Delete that folder, and it is built again"
        if in_cache
        else "Build it again, or restore it from a copy"
    )
    return DamagedKb(
        f"The KB at {folder} is damaged ({file}). {remedy}. To check every file: denota info {folder} --verify"
    )


def belongs_to_kb(path: Path, homes: Path) -> bool:
    """Whether a KB keeps something of its own there. `homes` has a folder for each KB that is in the cache."""
    own = (MANIFEST, ADDITIONS_FILE, ADDITIONS_LOCK, ADDITIONS_HISTORY, MODELS_FOLDER)
    return any(
        (part.name.lower() in own or TABLES_NAME.fullmatch(part.name))
        and ((part.parent / MANIFEST).exists() or part.parent.parent == homes)
        for part in (path, *path.parents)
    )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def verify_tables(folder: Path, manifest: Manifest) -> None:
    paths = {folder / manifest.tables / name: about["sha256"] for name, about in manifest.files.items()}
    if wrong := [
        path.name for path, expected in paths.items() if not path.is_file() or checksum(path) != expected
    ]:
        raise damaged(folder, ", ".join(wrong))


def work_folder(folder: Path) -> Path:
    """Where a build works: beside the KB, because a rename is only atomic within one file system."""
    return folder.resolve().with_name(f".{folder.resolve().name}.building")
