"""The `page_props` and `geo_tags` tables of a dump run."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from denota.errors import DenotaError
from denota.sources.chunks import read_chunks, read_start
from denota.sources.records import Batch, Fact, Source

Row = dict[str, str | None]

_TABLE = re.compile(r"CREATE TABLE `(\w+)` \((.*?)\n\)", re.S)
_COLUMN = re.compile(r"^[ \t]*+`(\w+)`", re.M)
_STRING = r"'(?:[^'\\\n]++|\\.|'')*+'"
_VALUE = re.compile(rf"{_STRING}|[^,'()\s]++")
_TUPLE = re.compile(rf"\(((?:{_STRING}|[^'()\n]++)*+)\),?")
_LINE_START = re.compile(r"^(?:INSERT INTO `\w++` VALUES ?)?(?=\()", re.M)
_ESCAPE = re.compile(r"\\(.)|''")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", "Z": "\x1a"}


def read_rows(sql: bytes, columns: list[str]) -> Iterator[Row]:
    """Tuples come one to a line, or many to an INSERT line."""
    text = sql.decode("utf-8", "replace")
    for start in _LINE_START.finditer(text):
        position = start.end()
        while found := _TUPLE.match(text, position):
            position = found.end()
            values = _VALUE.findall(found[1])
            if len(values) == len(columns):
                yield dict(zip(columns, map(_value, values), strict=True))


def _value(written: str) -> str | None:
    if not written.startswith("'"):
        return None if written == "NULL" else written
    if "\\" not in written and written.count("'") == 2:
        return written[1:-1]
    return _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[1], escape[1] or "'"), written[1:-1])


def _property(row: Row) -> Fact | None:
    name, value, page = row["pp_propname"], row["pp_value"], int(row["pp_page"] or "")
    if name == "wikibase_item":
        return Fact(page, qid=value)
    if name == "page_image_free":
        return Fact(page, image=value)
    return Fact(page, disambiguation=True) if name == "disambiguation" else None


def _position(row: Row) -> Fact | None:
    if row["gt_globe"] != "earth" or row["gt_primary"] != "1":
        return None
    lat, lon = float(row["gt_lat"] or ""), float(row["gt_lon"] or "")
    return (
        Fact(int(row["gt_page_id"] or ""), lat=lat, lon=lon) if abs(lat) <= 90 and abs(lon) <= 180 else None
    )


TABLES: dict[str, Callable[[Row], Fact | None]] = {"page_props": _property, "geo_tags": _position}


def sql_source(path: Path) -> Source:
    table = _TABLE.search(read_start(path).decode("utf-8", "replace"))
    if not table or table[1] not in TABLES:
        raise DenotaError(f"{path} is not a dump of {' or '.join(TABLES)}, the SQL tables that Denota reads.")
    name, columns = table[1], _COLUMN.findall(table[2])

    def batches() -> Iterator[Batch]:
        for chunk, progress in read_chunks(path):
            yield Batch(partial(read_facts, chunk, name, columns), progress)

    return Source(path.name, batches, [path])


def read_facts(sql: bytes, table: str, columns: list[str]) -> Iterator[Fact]:
    for row in read_rows(sql, columns):
        try:
            fact = TABLES[table](row)
        except (KeyError, ValueError):  # NULL or garbage where a number belongs
            continue
        if fact:
            yield fact
