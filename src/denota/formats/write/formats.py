"""The output formats, by name."""

from collections.abc import Callable, Collection, Iterable
from importlib import import_module
from pathlib import Path
from typing import TextIO

from denota.documents import LinkedDocument
from denota.errors import UsageError
from denota.formats.read.containers.opening import content_suffix
from denota.support.safe import to_json

Writer = Callable[[Iterable[LinkedDocument], TextIO], None]

VIEW_CANDIDATES = 4
"""How many candidates the cards of the HTML view list."""
EXCEL_MARK = "\ufeff"
"""Excel reads a CSV file as UTF-8 only if it starts with this."""
BINARY_FORMATS = ("xlsx", "parquet")
RECORD_FORMATS = ("csv", "tsv", "jsonl", *BINARY_FORMATS)
"""Of any table, such as a summary or an entity file."""

_OTHER_SUFFIXES = {"ndjson": "jsonl", "htm": "html", "txt": "text", "jsonld": "annotations"}
# Module and function, so that only the format in use is imported.
_WRITERS = {
    "jsonl": ("formats", "write_jsonl"),
    "csv": ("mentions", "write_csv"),
    "tsv": ("mentions", "write_tsv"),
    "tac": ("tac", "write_tac"),
    "tac13": ("tac", "write_tac13"),
    "neleval": ("tac", "write_neleval"),
    "xml": ("xml", "write_xml"),
    "tei": ("tei", "write_tei"),
    "conll": ("conll", "write_conll"),
    "annotations": ("annotations", "write_annotations"),
    "html": ("html", "write_html"),
    "geojson": ("geojson", "write_geojson"),
    "text": ("terminal", "write_terminal"),
}
FORMATS = (*_WRITERS, *BINARY_FORMATS)
"""Of linked documents."""


def format_of(path: Path, formats: Collection[str], advice: str = "") -> str:
    """The one that the suffix names. With no suffix, the first."""
    suffix = content_suffix(path).removeprefix(".")
    if path.name.lower().removesuffix(".gz").endswith(".tei.xml"):
        suffix = "tei"
    name = _OTHER_SUFFIXES.get(suffix, suffix) or next(iter(formats))
    if name not in formats:
        known = ", ".join(f".{each}" for each in formats)
        raise UsageError(f"Denota does not write .{suffix} files, as {path} would be. Use {known}{advice}.")
    return name


def choose_format(name: str | None, output: Path | None, *, terminal: bool) -> str:
    if name is None:
        if output:
            return format_of(output, FORMATS, ", or choose with --format")
        return "text" if terminal else "jsonl"
    if name.lower() not in FORMATS:
        raise UsageError(f"There is no format {name!r}. Use one of {', '.join(FORMATS)}.")
    if name.lower() in BINARY_FORMATS and terminal:
        raise UsageError(f"A terminal cannot show {name}. Give a file with -o.")
    return name.lower()


def writer(name: str) -> Writer:
    """Of a format that is text."""
    module, function = _WRITERS[name]
    found: Writer = getattr(import_module(f"denota.formats.write.{module}"), function)
    return found


def write_jsonl(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    for document in documents:
        print(to_json(document.to_dict()), file=out, flush=True)
