"""A user's own entities, as CSV or JSON Lines."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from denota.documents import standard_type
from denota.errors import DenotaError
from denota.kb.additions import Entry
from denota.kb.extended import entry_text
from denota.kb.schema import TYPES, NameKind
from denota.read.decoding import content_suffix
from denota.read.jsonl import numbered_lines, parse_line
from denota.read.tables import Row, column_key, read_table
from denota.sources.records import Link, Record, Source, batched
from denota.support.cells import as_typed, split_items
from denota.text.detection import detect

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_LONGEST_NAME = 200
_HEADERS = {
    "id": "id",
    "name": "name nome nombre",
    "aliases": "aliases alias",
    "type": "type tipo",
    "description": "description descrição descripción",
    "url": "url",
    "lat": "lat latitude latitud",
    "lon": "lon lng long longitude longitud",
    "population": "population população población",
    "links": "links",
    "contexts": "contexts",
}
ENTRY_FIELDS = tuple(_HEADERS)
_FIELDS = {header: field for field, headers in _HEADERS.items() for header in headers.split()}
_BLANKS = {"", "-", "–", "—", "na", "n/a", "#n/a", "null", "none", "nan"}
_DEGREES = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?)\s*°?\s*([nsewo]?)")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([.,' ’])\d{2,3})(?:\2\d{2,3})*(?<=\d{3}))(?:(?!\2)[.,]0+)?")


def read_entries(path: Path) -> Iterator[Entry]:
    """Raises at the first bad row, so read to the end before changing anything."""
    seen: dict[str, int] = {}
    is_json = content_suffix(path) in JSON_SUFFIXES
    rows: Iterator[tuple[int, Any]] = (
        numbered_lines(path) if is_json else read_table(path, _is_header, "the columns id and name")
    )
    for line, row in rows:
        try:
            entry = _entry(parse_line(row) if is_json else _typed_cells(row))
            if seen.setdefault(entry["id"], line) != line:
                raise DenotaError(f"the id {entry['id']!r} is also on line {seen[entry['id']]}.")
        except DenotaError as error:
            raise DenotaError(f"{path}, line {line}: {error}") from None
        yield entry
    if not seen:
        raise DenotaError(f"{path} has no entities.")


def _is_header(keys: list[str]) -> bool:
    return {"id", "name"} <= {_FIELDS.get(key) for key in keys}


def _typed_cells(row: Row | str) -> Row:
    if isinstance(row, str):
        raise DenotaError(row)
    return {key: as_typed(cell) for key, cell in row.items()}


def _entry(row: Any) -> Entry:
    if not isinstance(row, dict):
        raise DenotaError('each line must be one JSON object, such as {"id": "a1", "name": "Acme"}.')
    cells: dict[str, Any] = {}
    for header, value in row.items():
        if field := _FIELDS.get(column_key(header)):
            if field in cells:
                raise DenotaError(f"two columns give the {field}.")
            cells[field] = value
    entry: Entry = {
        **{field: _text(cells.get(field), field) for field in ("id", "name", "description", "url")},
        **{field: _list(cells.get(field), field) for field in ("aliases", "links", "contexts")},
        "type": _type(_text(cells.get("type"), "type")),
        "lat": _degrees(_text(cells.get("lat"), "lat"), "latitude", 90, "ns"),
        "lon": _degrees(_text(cells.get("lon"), "lon"), "longitude", 180, "ewo"),
        "population": _population(cells.get("population")),
    }
    for field in "id", "name":
        if not entry[field]:
            raise DenotaError(f"it has no {field}.")
    if any(len(name) > _LONGEST_NAME for name in [entry["name"], *entry["aliases"]]):
        raise DenotaError(
            f"a name is over {_LONGEST_NAME} characters long. Put longer text in the description."
        )
    if (entry["lat"] is None) != (entry["lon"] is None):
        raise DenotaError("it has only one of lat and lon.")
    return {field: value for field, value in entry.items() if value not in (None, "", [])}


def _text(value: Any, field: str) -> str:
    if isinstance(value, list | dict | bool):
        raise DenotaError(f"the {field} must be text or a number.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value).encode("utf-8", "replace").decode()
    return " ".join(unicodedata.normalize("NFC", text).split())


def _list(value: Any, field: str) -> list[str]:
    items = value if isinstance(value, list) else split_items(_text(value, field))
    return list(dict.fromkeys(filter(None, (_text(item, field) for item in items))))


def _type(label: str) -> str | None:
    if label.lower() not in _BLANKS and not standard_type(label):
        raise DenotaError(f"the type {label!r} is not one of {', '.join(TYPES)}.")
    return standard_type(label)


def _degrees(text: str, name: str, limit: int, sides: str) -> float | None:
    """No coordinate has thousands, so a comma is always its decimal mark."""
    if text.lower() in _BLANKS:
        return None
    found = _DEGREES.fullmatch(text.lower().replace("−", "-").replace("–", "-"))
    if found and found[2] in sides and not (found[2] and found[1].startswith("-")):
        degrees = float(found[1].replace(",", ".")) * (-1 if found[2] in ("s", "w", "o") else 1)
        if abs(degrees) <= limit:
            return degrees
    raise DenotaError(f"the {name} {text!r} is not a number of degrees from -{limit} to {limit}.")


def _population(value: Any) -> int | None:
    """People come whole, so `41.200` and `41,200` are both thousands."""
    text = _text(value, "population")
    if text.lower() in _BLANKS:
        return None
    grouped = _GROUPED.fullmatch(text[:40]) if isinstance(value, str) else None
    try:
        number = float(re.sub(r"\D", "", grouped[1]) if grouped else text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not (0 <= number < 1e12 and number.is_integer()):
        raise DenotaError(f"the population {text!r} is not a whole number.")
    return int(number)


def entity_source(path: Path) -> Source:
    """Reads the file through once here, so that a bad row stops a build before it starts."""
    entries = read_entries(path)
    texts = [entry_text(entry) for entry in islice(entries, 200)]
    count = len(texts) + sum(1 for _ in entries)
    lang = detect(" ".join(texts), default="") or None
    return Source(
        path.name,
        lambda: batched(map(_record, read_entries(path)), count),
        [path],
        likely_lang=lang,
        own_ids=True,
    )


def _record(entry: Entry) -> Record:
    return Record(
        entry["id"],
        entry["name"],
        listed=True,
        text=entry_text(entry),
        aliases=[(alias, NameKind.ALIAS) for alias in entry.get("aliases", ())],
        links=[Link(target, "") for target in entry.get("links", ())],
        **{
            field: entry[field]
            for field in entry.keys() & {"type", "description", "url", "lat", "lon", "population"}
        },
    )
