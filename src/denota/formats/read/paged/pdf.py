"""A PDF, page by page: from its text layer where that will do, and else by OCR."""

import hashlib
import re
import threading
import zlib
from contextlib import suppress
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from denota.documents import MAX_CHARACTERS, Document
from denota.errors import DenotaError
from denota.formats.read.extracted import too_long
from denota.formats.read.layout.page import PageText
from denota.formats.read.paged.legibility import LEGIBLE, legibility
from denota.formats.read.paged.ocr import Ocr, ReadScan
from denota.formats.read.paged.pages import page_of, paged_document
from denota.formats.read.paged.pdf_pages import PdfPage, TextLayer, picture_of, read_page
from denota.support.cancel import checkpoint

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.
_MOST_STREAM_BYTES = 100_000_000
_DEFLATED = re.compile(rb"(?<!end)stream\r?\n(?=[\x08-\x78])")
_SCANNER = re.compile(r"scan|\bocr|abbyy|finereader|tesseract|paper capture|omnipage", re.I)
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(?:(\d\d)(\d\d)(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?)?")
_CLEARLY_BETTER = 0.25
_GARBLED = "Their text is garbled, and so is what OCR makes of them."


def read_pdf(data: bytes, name: str, ocr: Ocr) -> Document:
    _refuse_bomb(data, name)
    try:
        with _ONE_AT_A_TIME:
            pdf = pdfium.PdfDocument(data)
        try:
            return _read(pdf, name, hashlib.sha256(data).hexdigest(), ocr)
        finally:
            with _ONE_AT_A_TIME:
                pdf.close()
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DenotaError(
                f"{name} is a PDF that is locked with a password. Save a copy without one."
            ) from None
        raise DenotaError(f"{name} is a PDF that is damaged or cut short.") from None


def _refuse_bomb(data: bytes, name: str) -> None:
    """PDFium inflates a page's content whole. Pictures it leaves alone."""
    starts = [found.end() for found in _DEFLATED.finditer(data)]
    for start, end in zip(starts, [*starts[1:], len(data)], strict=False):
        if end - start > _MOST_STREAM_BYTES // 1100 and b"/Image" not in data[max(start - 500, 0) : start]:
            with suppress(zlib.error):
                if (
                    len(zlib.decompressobj().decompress(data[start:end], _MOST_STREAM_BYTES))
                    == _MOST_STREAM_BYTES
                ):
                    raise DenotaError(
                        f"{name} would expand to over {_MOST_STREAM_BYTES // 10**6} MB. It is not read."
                    )


def _read(pdf: pdfium.PdfDocument, name: str, sha256: str, ocr: Ocr) -> Document:
    with _ONE_AT_A_TIME:
        if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
            pdf.init_forms()  # which draws the values that a program has only stored
        stored = _stored_pages(pdf, name)
        said = {key: _metadata(pdf, key) for key in ("Title", "CreationDate", "Creator", "Producer")}
    pages, faults = [each.page for each in stored], {}
    scans = {
        each.page.number: partial(_picture, pdf, each) for each in stored if each.layer != TextLayer.USABLE
    }
    for number, read in ocr.read(scans, name, sha256).items():
        each = stored[number - 1]
        merge = _ungarbled if each.layer == TextLayer.GARBLED else _under_stamp
        pages[number - 1], fault = merge(each.page, read)
        if fault:
            faults[number] = fault
    pictured = sum(each.is_picture for each in stored)
    is_scan = 2 * pictured > len(stored) or _SCANNER.search(f"{said['Creator']} {said['Producer']}")
    title = said["Title"].removeprefix("Microsoft Word - ")
    return paged_document(name, sha256, pages, faults, title, None if is_scan else _iso(said["CreationDate"]))


def _stored_pages(pdf: pdfium.PdfDocument, name: str) -> list[PdfPage]:
    stored, length = [], 0
    for number in range(1, len(pdf) + 1):
        checkpoint()
        stored.append(read_page(pdf, number))
        length += sum(
            len(run.text) for runs in (stored[-1].page.runs, *stored[-1].page.apart) for run in runs
        )
        if length > MAX_CHARACTERS:
            raise too_long(name)
    return stored


def _picture(pdf: pdfium.PdfDocument, stored: PdfPage) -> Image:
    with _ONE_AT_A_TIME:
        return picture_of(pdf, stored.page.number, with_text=stored.layer == TextLayer.GARBLED)


def _under_stamp(stamp: PageText, read: ReadScan) -> tuple[PageText, str | None]:
    if not read.words:
        return stamp, read.fault
    page = page_of(stamp.number, read.words)
    return page._replace(apart=[*page.apart, stamp.runs, *stamp.apart], is_ocr=True), None


def _ungarbled(garbled: PageText, read: ReadScan) -> tuple[PageText, str | None]:
    """If OCR does no better, the page may really be full of codes. Else it keeps those of its lines that are words."""
    page, before = page_of(garbled.number, read.words), legibility(garbled.runs)
    if page.runs and legibility(page.runs) >= max(LEGIBLE, before + _CLEARLY_BETTER):
        return page._replace(is_ocr=True), None
    if before > LEGIBLE / 2:
        return garbled, read.fault
    runs = [run for run in garbled.runs if legibility([run], fewest=1) >= LEGIBLE]
    return garbled._replace(runs=runs), read.fault or _GARBLED


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str:
    with suppress(UnicodeError):
        return str(pdf.get_metadata_value(key))
    return ""


def _iso(date: str) -> str | None:
    if not (found := _DATE.match(date)):
        return None
    year, month, day, hour, minute, second, utc, zone, zone_minutes = found.groups()
    offset = utc or (f"{zone}:{zone_minutes or '00'}" if zone else "")
    time = f"T{hour}:{minute}:{second or '00'}{offset}" if hour else ""
    return "-".join(filter(None, [year, month, day])) + time
