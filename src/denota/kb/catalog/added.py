"""A KB's additions as a built layer, made anew when they change."""

import hashlib
import json
import stat
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from denota.kb.additions import parse_additions
from denota.kb.built import BuiltKb
from denota.kb.derived import Shelf
from denota.kb.folder import ADDITIONS_FILE
from denota.support.files import replacing
from denota.support.progress import shown

_SUMMARY = "summary.json"
_EDITION = 2  # Raise it when the same entries give another layer.
_WORTH_A_WORD = 5000  # entries, which take a second or two


@dataclass(frozen=True)
class AddedLayer:
    built: BuiltKb | None = None
    removed: tuple[str, ...] = ()


def open_additions(home: Path, lang: str | None) -> AddedLayer:
    """`lang` is the KB's, so that the two stem their words alike."""
    path = home / ADDITIONS_FILE
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return AddedLayer()
    shelf = Shelf(home, "additions", private=not path.stat().st_mode & stat.S_IROTH)
    return shelf.get(
        [hashlib.sha256(data).hexdigest(), lang, _EDITION], partial(_build, data, path, lang), _load
    )


def _build(data: bytes, path: Path, lang: str | None, folder: Path) -> None:
    additions = parse_additions(data, path)
    if entries := additions.entries:
        from denota.build.builder import build
        from denota.build.options import BuildOptions
        from denota.build.sources.entries import as_record
        from denota.build.sources.records import Source, batched

        source = Source(
            "your additions", lambda: batched(map(as_record, entries.values()), len(entries)), layer="list"
        )
        with shown(is_slow=len(entries) > _WORTH_A_WORD) as progress:
            build([source], folder / "kb", BuildOptions(lang=lang), progress)
    with replacing(folder / _SUMMARY) as temporary:
        temporary.write_text(json.dumps({"added": len(entries), "removed": sorted(additions.removed)}))


def _load(folder: Path) -> AddedLayer:
    summary = json.loads((folder / _SUMMARY).read_bytes())
    return AddedLayer(BuiltKb(folder / "kb") if summary["added"] else None, tuple(summary["removed"]))
