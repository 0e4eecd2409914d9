"""One page of a PDF: its text layer, whether that will do, and its picture for when it will not."""

import math
from collections.abc import Iterator
from contextlib import closing
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL.Image import Image

from denota.formats.read.layout.page import Border, PageText
from denota.formats.read.paged.legibility import LEGIBLE, legibility
from denota.formats.read.paged.pages import page_of
from denota.formats.read.paged.pdf_words import words_by_direction

_PICTURED = 0.25  # of a page's area
_STAMP_WORDS = 60  # as a court, a fax or a scanner adds to a page
_OUTLINED_LETTERS = 200  # shapes on a page, which may be letters that were turned into curves
_MOST_BORDERS = 2000
_DOTS_PER_POINT, _MOST_PIXELS = 300 / 72, 30_000_000
_FORMS_DEEP = 4


class TextLayer(Enum):
    USABLE = auto()
    STAMP = auto()  # or none at all
    GARBLED = auto()


class PdfPage(NamedTuple):
    page: PageText
    layer: TextLayer
    is_picture: bool


def read_page(pdf: pdfium.PdfDocument, number: int) -> PdfPage:
    with closing(_flattened(pdf, number)) as stored:
        words, (shapes, pictured) = words_by_direction(stored), _drawn(stored)
        page, is_picture = page_of(number, words, shapes[:_MOST_BORDERS]), pictured > _PICTURED
        # Another program's OCR lies unseen over the scan.
        is_ocr = is_picture and any(map(_is_unseen, islice(_texts(stored), _STAMP_WORDS)))
    count = sum(map(len, words.values()))
    if legibility(page.runs) < LEGIBLE:
        layer = TextLayer.GARBLED
    elif count:
        is_stamp = count < _STAMP_WORDS and not is_ocr and (is_picture or len(shapes) > _OUTLINED_LETTERS)
        layer = TextLayer.STAMP if is_stamp else TextLayer.USABLE
    else:
        layer = TextLayer.STAMP if pictured or shapes else TextLayer.USABLE
    return PdfPage(page._replace(is_ocr=is_ocr), layer, is_picture)


def picture_of(pdf: pdfium.PdfDocument, number: int, *, with_text: bool) -> Image:
    with closing(pdf[number - 1]) as page:
        for each in () if with_text else _texts(page):
            raw.FPDFTextObj_SetTextRenderMode(each.raw, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        scale = min(_DOTS_PER_POINT, math.sqrt(_MOST_PIXELS / max(page.get_width() * page.get_height(), 1)))
        with closing(page.render(scale=scale, grayscale=True)) as bitmap:
            picture: Image = bitmap.to_pil().copy()
    return picture


def _flattened(pdf: pdfium.PdfDocument, number: int) -> pdfium.PdfPage:
    """With what was typed into its form fields, or onto it, as part of its text."""
    page = pdf[number - 1]
    if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) != raw.FLATTEN_SUCCESS:
        return page
    page.close()
    return pdf[number - 1]


def _texts(page: pdfium.PdfPage) -> Iterator[pdfium.PdfObject]:
    yield from page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=_FORMS_DEEP)


def _is_unseen(text: pdfium.PdfObject) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(text.raw) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _drawn(page: pdfium.PdfPage) -> tuple[list[Border], float]:
    """Its lines and boxes, and the share of it that pictures cover. A scan may be stored in strips."""
    shapes, covered = [], 0.0
    for each in page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE], max_depth=_FORMS_DEEP):
        box, within = each.get_bounds(), each.container
        while within:
            box, within = within.get_matrix().on_rect(*box), within.container
        left, bottom, right, top = box
        if each.type == raw.FPDF_PAGEOBJ_PATH:
            shapes.append(Border(right, -top, -bottom))
        else:
            covered += (right - left) * (top - bottom)
    return shapes, covered / max(page.get_width() * page.get_height(), 1)
