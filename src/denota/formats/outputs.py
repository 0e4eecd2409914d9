"""The output formats, by name."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TextIO

from denota.documents import LinkedDocument
from denota.errors import UsageError
from denota.formats.decoding import content_suffix
from denota.formats.safe import to_json

Writer = Callable[[Iterable[LinkedDocument], TextIO], None]

VIEW_CANDIDATES = 4
"""How many candidates the cards of the HTML view list."""

# Module and function, so that only the format in use is imported.
_WRITERS = {
    "jsonl": ("outputs", "write_jsonl"),
    "csv": ("rows", "write_csv"),
    "tsv": ("rows", "write_tsv"),
    "tac": ("tac", "write_tac"),
    "tac13": ("tac", "write_tac13"),
    "neleval": ("tac", "write_neleval"),
    "xml": ("xml", "write_xml"),
    "html": ("html", "write_html"),
    "geojson": ("geojson", "write_geojson"),
    "text": ("terminal", "write_terminal"),
}


def choose_format(name: str | None, output: Path | None, *, terminal: bool) -> str:
    if name is None:
        suffix = content_suffix(output).lstrip(".") if output else "text" if terminal else ""
        return suffix if suffix in _WRITERS else "jsonl"
    if name.lower() not in _WRITERS:
        raise UsageError(f"There is no format {name!r}. Use one of {', '.join(_WRITERS)}.")
    return name.lower()


def writer(name: str) -> Writer:
    module, function = _WRITERS[name]
    found: Writer = getattr(import_module(f"denota.formats.{module}"), function)
    return found


def write_jsonl(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    for document in documents:
        print(to_json(document.to_dict()), file=out, flush=True)
