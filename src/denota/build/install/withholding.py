"""Keep out of what is packed: lists' contexts and other columns, and the articles of a wiki of the user's own."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from denota.build.install.licences import is_wikipedia
from denota.build.publish import tables_name
from denota.build.shards import opening
from denota.build.sources.records import LAYERS
from denota.kb.additions import Additions
from denota.kb.built import BuiltKb
from denota.kb.columns import Objects, ObjectWriter, pack_objects
from denota.kb.folder import LayerNote, Manifest, checksum, damaged
from denota.kb.hashed import hashed
from denota.kb.layer import CARDS_PER_BLOCK, Layer

_CARDS_AT_ONCE = 100 * CARDS_PER_BLOCK


def additions_without_text(additions: Additions) -> Additions:
    return replace(additions, entries={key: _without_text(each) for key, each in additions.entries.items()})


def tables_without_text(built: BuiltKb, folder: Path) -> Manifest:
    """Writes the tables that differ into `folder`, and returns the manifest of them and the rest."""
    manifest = built.manifest
    has_own_wiki = any(source.get("wiki") and not is_wikipedia(source) for source in manifest.sources)
    notes = []
    for note, layer in zip(manifest.layers, built.layers, strict=True):
        (tables := folder / note.name).mkdir()
        is_own_wiki = has_own_wiki and bool(note.url_prefix)
        if is_own_wiki or note.name == "list" or _is_of_format_1(note):
            _write_cards(built, note, layer, tables, is_own_wiki=is_own_wiki)
        if is_own_wiki:
            ObjectWriter(tables / "sample").close()
        notes.append(replace(note, counts=note.counts | {"sample": 0}) if is_own_wiki else note)
    files = manifest.files | {
        path.relative_to(folder).as_posix(): {"size": path.stat().st_size, "sha256": checksum(path)}
        for path in folder.glob("*/*")
    }
    counts = manifest.counts | {"sample": sum(note.counts["sample"] for note in notes)}
    return replace(manifest, tables=tables_name(files), files=files, layers=notes, counts=counts)


def _is_of_format_1(note: LayerNote) -> bool:
    """It has every source in one layer, and no card says whether its description is the list's or a context."""
    return note.name not in LAYERS


def _write_cards(built: BuiltKb, note: LayerNote, layer: Layer, tables: Path, *, is_own_wiki: bool) -> None:
    old = built.folder / built.manifest.tables / note.name
    for path in old.glob("cards.*"):  # A new checksum would vouch for old damage.
        if checksum(path) != built.manifest.files[name := f"{note.name}/{path.name}"]["sha256"]:
            raise damaged(built.folder, name)
    cards, writer = iter(Objects(old / "cards", CARDS_PER_BLOCK)), ObjectWriter(tables / "cards")
    for first in range(0, len(layer), _CARDS_AT_ONCE):
        facts = layer.facts(np.arange(first, min(first + _CARDS_AT_ONCE, len(layer))))
        is_article = ~facts["from_list"] & (facts["length"] > 0)
        quotes = (is_article & is_own_wiki) | (facts["in_own_list"] & _is_of_format_1(note))
        pairs = zip(islice(cards, len(facts)), quotes.tolist(), strict=True)
        writer.add(
            pack_objects([_without_text(card, is_quoted=each) for card, each in pairs], CARDS_PER_BLOCK)
        )
    writer.close()


def _without_text(fields: dict[str, Any], *, is_quoted: bool = False) -> dict[str, Any]:
    """Of a card or an entry. A build describes what has no description by the opening of its text."""
    kept = dict(fields)
    kept.pop("columns", None)
    text = "\n".join(kept.pop("contexts", ()))
    if is_quoted or kept.get("description") == opening(text):
        description = kept.pop("description", "")
        text = text or description
    return kept | {"contexts": [hashed(text)]} if text else kept
