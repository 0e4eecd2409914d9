"""Put finished tables in place, in one step that readers see whole or not at all."""

import hashlib
import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from denota.errors import DenotaError
from denota.kb.derived import conversions
from denota.kb.folder import MANIFEST, TABLES_NAME, Manifest, checksum
from denota.support.files import replacing, sync


def check_destination(folder: Path) -> None:
    if (
        folder.exists()
        and not (folder / MANIFEST).is_file()
        and (not folder.is_dir() or any(folder.iterdir()))
    ):
        raise DenotaError(
            f"{folder} exists and is not a KB, so it is left alone. Choose a new or empty folder."
        )


def seal(tables: Path, manifest: Manifest) -> Manifest:
    """Adds the size and checksum of each file that it lacks, and names the tables by their content."""
    files = {}
    for path in _files(tables):
        if (name := path.relative_to(tables).as_posix()) not in manifest.files:
            sync(path)
        files[name] = manifest.files.get(name) or {"size": path.stat().st_size, "sha256": checksum(path)}
    return replace(manifest, tables=tables_name(files), files=files)


def tables_name(files: dict[str, dict[str, Any]]) -> str:
    return f"tables-{hashlib.sha256(json.dumps(files).encode()).hexdigest()[:12]}"


def _files(tables: Path) -> list[Path]:
    return sorted(filter(Path.is_file, tables.rglob("*")), key=Path.as_posix)


def publish(tables: Path, manifest: Manifest, folder: Path, *, copy: bool = False) -> None:
    """Whatever else an existing KB's folder holds, such as a trained model, stays. Without `copy`, the tables are moved."""
    check_destination(folder)
    is_new = not (folder / MANIFEST).exists()
    home = tables.with_name("kb") if is_new else folder
    # File by file, so that a rebuild with the same content, and so the same name, mends a damaged copy.
    for name in manifest.files:
        destination = home / manifest.tables / name
        destination.parent.mkdir(parents=True, exist_ok=True)
        if copy:
            with replacing(destination) as temporary:
                shutil.copyfile(tables / name, temporary)
        else:
            (tables / name).replace(destination)
    with replacing(home / MANIFEST) as temporary:
        temporary.write_text(manifest.to_json(), encoding="utf-8")
    if is_new:
        if folder.exists():
            folder.rmdir()  # It is empty, but Windows renames no folder onto another.
        home.replace(folder)
    for old in folder.iterdir():
        if TABLES_NAME.fullmatch(old.name) and old.name != manifest.tables:
            shutil.rmtree(old, ignore_errors=True)
    conversions(folder).clear()
