"""calamine gives room to every cell up to a sheet's last, so a file of a few kilobytes could take gigabytes."""

import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from lxml import etree

from denota.errors import DenotaError
from denota.formats.read.containers.zipped import open_office_file, opened_member

_MOST_CELLS = 30_000_000
_REFERENCE = re.compile(
    rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]{0,200}+>"""
)  # of a cell that is not empty
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_sizes(data: bytes, name: object) -> None:
    """Reading each part to its end also shows that it is no larger than the archive says."""
    archive = open_office_file(data, name)
    cells = 0
    for member in archive.namelist():
        if member.endswith((".xml", ".rels")):
            with opened_member(archive, member, name) as file:
                cells += sum(_open_areas(file, name)) if member == "content.xml" else _excel_area(file)
    if cells > _MOST_CELLS:
        raise DenotaError(
            f"{name} spans {cells:,} cells, and the limit is {_MOST_CELLS:,}. "
            "Delete any stray cell far from the table, or save it as CSV."
        )


def _excel_area(file: IO[bytes]) -> int:
    width = height = 0
    tail = b""
    for block in iter(partial(file.read, 1 << 20), b""):
        if found := _REFERENCE.findall(tail + block):
            width = max(width, *map(column_number, {letters for letters, _ in found}))
            height = max(height, *map(int, {row for _, row in found}))
        tail = block[-300:]
    return width * height


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _open_areas(file: IO[bytes], name: object) -> Iterator[int]:
    rows = width = height = 0
    try:
        for _, each in etree.iterparse(
            file, tag=[f"{_TABLE}table", f"{_TABLE}table-row"], resolve_entities=False
        ):
            if each.tag == f"{_TABLE}table":
                yield width * height
                rows = width = height = 0
                continue
            rows, columns = rows + int(each.get(f"{_TABLE}number-rows-repeated", 1)), 0
            for cell in each:
                columns += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                if len(cell) or any(key.endswith("}value-type") for key in cell.attrib):
                    width, height = max(width, columns), rows
            each.clear()
    except etree.XMLSyntaxError as error:
        raise DenotaError(f"{name} is not well-formed XML: {error.msg}.") from None
