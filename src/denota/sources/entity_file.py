"""A user's own entities, as CSV or JSON Lines."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from denota.documents import standard_type
from denota.errors import DenotaError
from denota.kb.additions import Entry
from denota.kb.described import described_text
from denota.kb.schema import TYPES, NameKind
from denota.read.decoding import content_suffix
from denota.read.jsonl import numbered_lines, parse_line
from denota.read.tables import Row, column_key, read_table
from denota.read.uris import wikidata_id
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
    "same_as": "same_as sameas",
    "popularity": "popularity popularidade popularidad",
}
ENTRY_FIELDS = tuple(_HEADERS)
_FIELDS = {column_key(header): field for field, headers in _HEADERS.items() for header in headers.split()}
_BLANKS = {"", "-", "–", "—", "na", "n/a", "#n/a", "null", "none", "nan"}
_DEGREES = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?)\s*°?\s*([nsewo]?)")
_FRACTION = re.compile(r"\d*[.,]\d+")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([.,' ’])\d{2,3})(?:\2\d{2,3})*(?<=\d{3}))(?:(?!\2)[.,]0+)?")


def read_entries(path: Path) -> Iterator[Entry]:
    """Raises at the first bad row, so read to the end before changing anything."""
    seen: dict[str, int] = {}
    has_fractions = cache(partial(_popularity_has_fractions, path))
    for line, cells in _rows(path):
        try:
            entry = _entry(cells(), has_fractions)
            if seen.setdefault(entry["id"], line) != line:
                raise DenotaError(f"the id {entry['id']!r} is also on line {seen[entry['id']]}.")
        except DenotaError as error:
            raise DenotaError(f"{path}, line {line}: {error}") from None
        yield entry
    if not seen:
        raise DenotaError(f"{path} has no entities.")


def _rows(path: Path) -> Iterator[tuple[int, Callable[[], dict[str, Any]]]]:
    """Each row's line, and what reads its cells or says what is wrong with it."""
    parse: Callable[[Any], Any]
    rows: Iterator[tuple[int, Any]]
    if content_suffix(path) in JSON_SUFFIXES:
        rows, parse = numbered_lines(path), parse_line
    else:
        rows, parse = read_table(path, _is_header, "the columns id and name"), _typed_cells
    return ((line, partial(lambda row: _cells(parse(row)), row)) for line, row in rows)


def _popularity_has_fractions(path: Path, mark: str) -> bool:
    for _, cells in _rows(path):
        with suppress(DenotaError):  # which its own turn will report
            text = _text(cells().get("popularity"), "popularity")
            if mark in text and _FRACTION.fullmatch(text) and not _GROUPED.fullmatch(text[:40]):
                return True
    return False


def _is_header(keys: list[str]) -> bool:
    return {"id", "name"} <= {_FIELDS.get(key) for key in keys}


def _typed_cells(row: Row | str) -> Row:
    if isinstance(row, str):
        raise DenotaError(row)
    return {key: as_typed(cell) for key, cell in row.items()}


def _cells(row: Any) -> dict[str, Any]:
    if not isinstance(row, dict):
        raise DenotaError('each line must be one JSON object, such as {"id": "a1", "name": "Acme"}.')
    cells: dict[str, Any] = {}
    for header, value in row.items():
        if field := _FIELDS.get(column_key(header)):
            if field in cells:
                raise DenotaError(f"two columns give the {field}.")
            cells[field] = value
    return cells


def _entry(cells: dict[str, Any], has_fractions: Callable[[str], bool]) -> Entry:
    entry: Entry = {
        **{field: _text(cells.get(field), field) for field in ("id", "name", "description", "url")},
        **{field: _list(cells.get(field), field) for field in ("aliases", "links", "contexts", "same_as")},
        "type": _type(_text(cells.get("type"), "type")),
        "lat": _degrees(_text(cells.get("lat"), "lat"), "latitude", 90, "ns"),
        "lon": _degrees(_text(cells.get("lon"), "lon"), "longitude", 180, "ewo"),
        "population": _population(cells.get("population")),
        "popularity": _popularity(cells.get("popularity"), has_fractions),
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


def _popularity(value: Any, has_fractions: Callable[[str], bool]) -> float | None:
    """`1.250` is thousands in a column of counts, and a fraction in a column where a point marks other fractions."""
    text = _text(value, "popularity")
    if text.lower() in _BLANKS:
        return None
    grouped = _GROUPED.fullmatch(text[:40]) if isinstance(value, str) else None
    if grouped and not (_FRACTION.fullmatch(text) and has_fractions(grouped[2])):
        return float(re.sub(r"\D", "", grouped[1]))
    with suppress(ValueError):
        if 0 <= (number := float(text.replace(",", "."))) < 1e30:
            return number
    raise DenotaError(f"the popularity {text!r} is not a number from 0 up.")


def entity_source(path: Path) -> Source:
    """Reads the file through once here, so that a bad row stops a build before it starts."""
    entries = read_entries(path)
    texts = [described_text(entry) for entry in islice(entries, 200)]
    count = len(texts) + sum(1 for _ in entries)
    lang = detect(" ".join(texts), default="") or None
    return Source(
        path.name,
        lambda: batched(map(as_record, read_entries(path)), count),
        [path],
        likely_lang=lang,
        layer="list",
    )


def as_record(entry: Entry) -> Record:
    return Record(
        entry["id"],
        entry["name"],
        from_list=True,
        text=described_text(entry),
        aliases=[(alias, NameKind.ALIAS) for alias in entry.get("aliases", ())],
        links=[Link(target, "") for target in entry.get("links", ())],
        qid=next(filter(None, map(wikidata_id, entry.get("same_as", ()))), None),
        **{
            field: entry[field]
            for field in entry.keys() & set(ENTRY_FIELDS) - {"id", "name", "aliases", "links"}
        },
    )
