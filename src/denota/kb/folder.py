"""A KB on disk: a manifest that names one folder of read-only tables."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from denota.errors import DenotaError

FORMAT = 1
MANIFEST = "denota.json"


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


def damaged(folder: Path, file: str) -> DenotaError:
    return DenotaError(f"The KB at {folder} is damaged ({file}). Build it again, or restore it from a copy.")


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
