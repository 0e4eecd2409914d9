"""Codes that a workbook stores as numbers and shows with leading zeros, such as 02134. calamine reads no formats."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import PurePosixPath
from zipfile import ZipFile

from lxml import etree

from denota.errors import DenotaError
from denota.formats.read.containers.zipped import open_office_file, opened_member, xml_member
from denota.formats.read.sheet_sizes import column_number

Padded = dict[tuple[int, int], str]
"""What a sheet's cells show, by row and column, both from 1."""

# Of Excel's number formats: a colour or a locale, room for a character, quoted text, or one character.
_TOKEN = re.compile(r'\[(?:[A-Za-z]+\d*|\$-[\w-]+)\]|[_*].|"[^"]*"|\\?.')
_SHOWN_AS_IT_IS = "-+()/: "
_WHOLE_NUMBER = re.compile(r"([0-9]{1,15})(?:\.0*)?")
_REFERENCE = re.compile(r"([A-Z]{1,3})[0-9]+")
_OFFICE, _TABLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table"))


def padded_numbers(data: bytes, name: object) -> dict[str, Padded]:
    """By sheet."""
    archive = open_office_file(data, name)
    try:
        if "content.xml" in archive.namelist():
            return dict(_in_open_document(archive, name))
        return dict(_in_excel(archive, name))
    except (etree.XMLSyntaxError, ValueError) as error:
        raise DenotaError(f"{name} is damaged, or is not a spreadsheet ({error}).") from None


def _in_excel(archive: ZipFile, name: object) -> Iterator[tuple[str, Padded]]:
    if not {"xl/styles.xml", "xl/workbook.xml"} <= set(archive.namelist()):
        return
    styles = xml_member(archive, "xl/styles.xml", name)
    masks = {
        each.get("numFmtId"): _mask(each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    by_style = {
        str(number): mask
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (mask := masks.get(style.get("numFmtId")))
    }
    if not by_style:
        return
    relations = xml_member(archive, "xl/_rels/workbook.xml.rels", name)
    targets = {each.get("Id"): each.get("Target", "") for each in relations}
    for sheet in xml_member(archive, "xl/workbook.xml", name).iterfind("{*}sheets/{*}sheet"):
        relation = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        member = str(PurePosixPath("/xl", targets.get(relation, ""))).removeprefix("/")
        if member in archive.namelist():
            yield sheet.get("name", ""), dict(_excel_cells(archive, member, by_style, name))


def _excel_cells(
    archive: ZipFile, member: str, masks: dict[str, list[str]], name: object
) -> Iterator[tuple[tuple[int, int], str]]:
    """A row or a cell that does not say where it is follows the last."""
    number = 0
    for row in _elements(archive, member, ["{*}row"], name):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row.iterfind("{*}c"):
            reference = _REFERENCE.fullmatch(cell.get("r", ""))
            column = column_number(reference[1].encode()) if reference else column + 1
            mask = masks.get(cell.get("s", "0")) if cell.get("t", "n") == "n" else None
            if mask and (whole := _WHOLE_NUMBER.fullmatch(cell.findtext("{*}v", ""))):
                yield (number, column), _shown(whole[1], mask)


def _mask(code: str) -> list[str] | None:
    """The text around each 0 of a format such as `00000\\-000`. None for one of amounts, dates or fractions."""
    around = [""]
    for token in _TOKEN.findall(code):
        if token == ";":  # What follows is for negative numbers.
            break
        if token == "0":
            around.append("")
        elif token[0] in '"\\' or token in _SHOWN_AS_IT_IS:
            around[-1] += token[1:-1] if token[0] == '"' else token[-1]
        elif len(token) == 1 and (token != "#" or len(around) > 1):
            return None
    return around if len(around) > 2 else None


def _shown(digits: str, mask: list[str]) -> str:
    """The first 0 takes the digits that the others have no room for."""
    digits = digits.zfill(places := len(mask) - 1)
    pieces = ["", digits[: 1 - places], *digits[1 - places :]]
    return "".join(piece + after for piece, after in zip(pieces, mask, strict=True)).strip()


def _in_open_document(archive: ZipFile, name: object) -> Iterator[tuple[str, Padded]]:
    """It stores the text that each cell shows."""
    padded: Padded = {}
    next_row = 1
    for each in _elements(archive, "content.xml", [f"{_TABLE}table", f"{_TABLE}table-row"], name):
        if each.tag == f"{_TABLE}table":
            yield each.get(f"{_TABLE}name", ""), padded
            padded, next_row = {}, 1
            continue
        rows = range(next_row, next_row + int(each.get(f"{_TABLE}number-rows-repeated", 1)))
        next_row, next_column = rows.stop, 1
        for cell in each:
            columns = range(next_column, next_column + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
            next_column = columns.stop
            if cell.get(f"{_OFFICE}value-type") == "float":
                shown = cell.findtext("{*}p", "").strip()
                if _is_code(shown, cell.get(f"{_OFFICE}value", "")):
                    padded |= dict.fromkeys(product(rows, columns), shown)


def _is_code(shown: str, value: str) -> bool:
    """Whether it shows just the number's digits, after zeros or in parts that are no thousands."""
    if value == "0":
        return set(shown) == {"0"}
    digits = re.sub("[^0-9]", "", shown)
    is_marked = digits.startswith("0") or "-" in shown[1:]
    return is_marked and digits.lstrip("0") == value != ""


def _elements(archive: ZipFile, member: str, tags: list[str], name: object) -> Iterator[etree._Element]:
    with opened_member(archive, member, name) as file:
        for _, element in etree.iterparse(file, tag=tags, resolve_entities=False):
            yield element
            element.clear()
