"""The SQL tables of a dump run: `page`, `redirect`, `page_props` and `geo_tags`."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from denota.build.sources.chunks import read_chunks, read_start
from denota.build.sources.records import Rows, Skipped, Source, SourceBatch
from denota.errors import DenotaError

_TABLE = re.compile(r"CREATE TABLE `(\w+)` \((.*?)\n\)", re.S)
_COLUMN = re.compile(r"^[ \t]*+`(\w+)`", re.M)
# Tuples come one to a line, or many to an INSERT line.
_STATEMENT = re.compile(r"^(?:INSERT\s+INTO\s+`\w++`\s+VALUES\s?)?\((.*)", re.M)
_BETWEEN_TUPLES = "),("
_WHOLE_NUMBER, _REAL_NUMBER = r"^\d{1,18}$", r"^-?\d{1,3}(\.\d+)?(e-\d\d?)?$"
_PROPERTIES = {"qid": "wikibase_item", "image": "page_image_free", "summary": "wikibase-shortdesc"}


def read_rows(sql: bytes, columns: list[str], wanted: list[str]) -> tuple[pa.Table, list[str]]:
    """As text, and those that are malformed. Less their brackets, tuples are CSV."""
    text = sql.decode("utf-8", "replace").replace("\r", "").replace("),\n(", _BETWEEN_TUPLES)
    statements = [each.rstrip().rstrip(",;") for each in _STATEMENT.findall(text)]
    malformed = []
    # A CR ends a row, except inside a string, where it is changed back.
    rows = "\n".join(each.removesuffix(")") for each in statements).replace(_BETWEEN_TUPLES, "\r")
    lines = rows.encode() + b"\n"

    def skip(row: csv.InvalidRow) -> str:
        malformed.append(row.text[:60])
        return "skip"

    table = csv.read_csv(
        pa.BufferReader(lines),
        csv.ReadOptions(column_names=columns, use_threads=False, block_size=len(lines) + 1),
        csv.ParseOptions(quote_char="'", escape_char="\\", newlines_in_values=True, invalid_row_handler=skip),
        csv.ConvertOptions(
            column_types=dict.fromkeys(wanted, pa.string()),
            include_columns=wanted,
            null_values=["NULL"],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    return pa.table(
        {name: pc.replace_substring(table[name], "\r", _BETWEEN_TUPLES) for name in wanted}
    ), malformed


def _title(column: pa.Array) -> pa.Array:
    return pc.replace_substring(column, "_", " ")


def _pages(rows: pa.Table) -> Rows:
    rows = rows.filter((pc.field("page_namespace") == "0") & (pc.field("page_title") != ""))
    is_redirect = pc.equal(rows["page_is_redirect"], "1")
    return Rows(
        "listed", pa.table({"page_id": rows[0], "id": _title(rows["page_title"]), "is_redirect": is_redirect})
    )


def _redirects(rows: pa.Table) -> Rows:
    """One that leaves this wiki's articles has an empty target."""
    stays = pc.and_(pc.equal(rows["rd_namespace"], "0"), pc.equal(rows["rd_interwiki"].fill_null(""), ""))
    return Rows(
        "redirect_targets",
        pa.table({"page_id": rows[0], "target": pc.if_else(stays, _title(rows["rd_title"]), "")}),
    )


def _properties(rows: pa.Table) -> Rows:
    rows = rows.filter(pc.field("pp_propname").isin([*_PROPERTIES.values(), "disambiguation"]))
    names, values = rows["pp_propname"], rows["pp_value"]
    columns = {
        column: pc.if_else(pc.equal(names, name), values, None) for column, name in _PROPERTIES.items()
    }
    return Rows(
        "properties",
        pa.table({"page_id": rows[0], "disambiguation": pc.equal(names, "disambiguation"), **columns}),
    )


def _positions(rows: pa.Table) -> Rows:
    are_numbers = [pc.match_substring_regex(pc.field(name), _REAL_NUMBER) for name in ("gt_lat", "gt_lon")]
    rows = rows.filter(
        (pc.field("gt_globe") == "earth") & (pc.field("gt_primary") == "1") & are_numbers[0] & are_numbers[1]
    )
    positions = pa.table(
        {"page_id": rows[0], "lat": rows["gt_lat"].cast("f8"), "lon": rows["gt_lon"].cast("f8")}
    )
    return Rows(
        "positions", positions.filter((pc.abs(pc.field("lat")) <= 90) & (pc.abs(pc.field("lon")) <= 180))
    )


class _Reader(NamedTuple):
    columns: str  # the page's id first
    read: Callable[[pa.Table], Rows]


TABLES = {
    "page": _Reader("page_id page_namespace page_title page_is_redirect", _pages),
    "redirect": _Reader("rd_from rd_namespace rd_title rd_interwiki", _redirects),
    "page_props": _Reader("pp_page pp_propname pp_value", _properties),
    "geo_tags": _Reader("gt_page_id gt_globe gt_primary gt_lat gt_lon", _positions),
}


def declared_table(path: Path) -> tuple[str, list[str]]:
    """Its name and its columns, whose order varies with MediaWiki's version."""
    table = _TABLE.search(read_start(path).decode("utf-8", "replace"))
    if not table or table[1] not in TABLES:
        raise DenotaError(f"{path} is none of the SQL tables that Denota reads: {', '.join(TABLES)}.")
    name, columns = table[1], _COLUMN.findall(table[2])
    if missing := [column for column in TABLES[name].columns.split() if column not in columns]:
        raise DenotaError(f"{path} is a {name} table without the column {missing[0]}.")
    return name, columns


def sql_source(path: Path) -> Source:
    name, columns = declared_table(path)

    def batches() -> Iterator[SourceBatch]:
        for chunk, progress in read_chunks(path):
            yield SourceBatch(partial(read_table, chunk, name, columns), progress)

    return Source(path.name, batches, [path])


def read_table(sql: bytes, table: str, columns: list[str]) -> Iterator[Rows | Skipped]:
    rows, malformed = read_rows(sql, columns, TABLES[table].columns.split())
    rows = rows.filter(pc.match_substring_regex(rows[0], _WHOLE_NUMBER))
    yield TABLES[table].read(rows)
    yield from (Skipped(row, f"not a whole row of {table}") for row in malformed)
