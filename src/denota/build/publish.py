"""Put finished tables in place, in one step that readers see whole or not at all."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from denota.errors import DenotaError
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


def seal(tables: Path) -> tuple[str, dict[str, dict[str, Any]]]:
    """A name for the tables, taken from their content, and each file's size and checksum."""
    files = {}
    for path in sorted(tables.iterdir()):
        sync(path)
        files[path.name] = {"size": path.stat().st_size, "sha256": checksum(path)}
    return "tables-" + hashlib.sha256(json.dumps(files).encode()).hexdigest()[:12], files


def publish(tables: Path, manifest: Manifest, folder: Path) -> None:
    """Whatever else an existing KB's folder holds, such as a trained model, stays."""
    check_destination(folder)
    is_new = not (folder / MANIFEST).exists()
    home = tables.with_name("kb") if is_new else folder
    (home / manifest.tables).mkdir(parents=True, exist_ok=True)
    # File by file, so that a rebuild with the same content, and so the same name, mends a damaged copy.
    for path in tables.iterdir():
        path.replace(home / manifest.tables / path.name)
    with replacing(home / MANIFEST) as temporary:
        temporary.write_text(manifest.to_json(), encoding="utf-8")
    if is_new:
        if folder.exists():
            folder.rmdir()  # It is empty, but Windows renames no folder onto another.
        home.replace(folder)
    for old in folder.iterdir():
        if TABLES_NAME.fullmatch(old.name) and old.name != manifest.tables:
            shutil.rmtree(old, ignore_errors=True)
