"""A PDF's text layer, page by page."""

import re
import threading
import zlib
from contextlib import closing, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.extracted import Extracted
from denota.formats.read.pdf_lines import Line, add_line, page_lines

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.
_STAMP_CHARACTERS = 50  # as a scanner adds to a page
_MOST_STREAM_BYTES = 100_000_000
_DEFLATED = re.compile(rb"(?<!end)stream\r?\n(?=[\x08-\x78])")
_SCANNER = re.compile(r"scan|\bocr|abbyy|finereader|tesseract|paper capture|omnipage", re.I)
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(?:(\d\d)(\d\d)(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?)?")
_OCR_ADVICE = "Run it through OCR first, with OCRmyPDF for one."


def read_pdf(data: bytes, name: str) -> Document:
    _refuse_bomb(data, name)
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as pdf:
            return _read(pdf, name)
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


def _read(pdf: pdfium.PdfDocument, name: str) -> Document:
    out, unread, pictured = Extracted(name), [], 0
    last: Line | None = None
    for number in range(1, len(pdf) + 1):
        with closing(_flattened(pdf, number - 1)) as page:
            lines, is_picture = page_lines(page, number), _is_picture(page)
            is_unread = not lines and raw.FPDFPage_CountObjects(page) > 0
        pictured += is_picture
        if is_unread or (is_picture and sum(len(line.text) for line in lines) < _STAMP_CHARACTERS):
            unread.append(number)
        for line in lines:
            if last:
                add_line(last, line, out)
            last = line
    if last is None:
        raise DenotaError(f"{name} is a PDF with no text layer: it is scanned, or blank. {_OCR_ADVICE}")
    add_line(last, None, out)
    said = {key: _metadata(pdf, key) for key in ("Title", "CreationDate", "Creator", "Producer")}
    is_scan = 2 * pictured > len(pdf) or _SCANNER.search(f"{said['Creator']} {said['Producer']}")
    pages = ", ".join(map(str, unread[:20])) + (f" and {len(unread) - 20} more" if unread[20:] else "")
    return out.document(
        said["Title"].removeprefix("Microsoft Word - "),
        None if is_scan else _iso(said["CreationDate"]),
        unread=pages and f"Pages with no text layer were not read: {pages}. {_OCR_ADVICE}",
    )


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str:
    with suppress(UnicodeError):
        return str(pdf.get_metadata_value(key))
    return ""


def _flattened(pdf: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    """With what was typed into its form fields, or onto it, as part of its text."""
    page = pdf[index]
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) != raw.FLATTEN_SUCCESS:
        return page
    page.close()
    return pdf[index]


def _is_picture(page: pdfium.PdfPage) -> bool:
    """Whether pictures cover much of it. A scan may be stored in strips."""
    boxes = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=3))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > 0.4 * page.get_width() * page.get_height())


def _iso(date: str) -> str | None:
    if not (found := _DATE.match(date)):
        return None
    year, month, day, hour, minute, second, utc, zone, zone_minutes = found.groups()
    offset = utc or (f"{zone}:{zone_minutes or '00'}" if zone else "")
    time = f"T{hour}:{minute}:{second or '00'}{offset}" if hour else ""
    return "-".join(filter(None, [year, month, day])) + time
