"""A PNG, a JPEG or a TIFF of any number of pages, read by OCR."""

import hashlib
import io
import warnings
from functools import partial

from PIL import Image, ImageOps

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.paged.ocr import MOST_SCANS, Ocr
from denota.formats.read.paged.pages import page_of, paged_document

_MOST_PIXELS = 150_000_000
_SMALL = 1600  # pixels along a screenshot, whose letters are too small for Tesseract

# `_MOST_PIXELS` is the limit here.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_picture(data: bytes, name: str, ocr: Ocr) -> Document:
    with _opened(data, name) as picture:
        count = 1
        while picture.format == "TIFF" and count <= MOST_SCANS and _has_page(picture, count):
            count += 1
    sha256 = hashlib.sha256(data).hexdigest()
    read = ocr.read({at + 1: partial(_page, data, name, at) for at in range(count)}, name, sha256)
    pages = [page_of(number, each.words)._replace(is_ocr=True) for number, each in read.items() if each.words]
    return paged_document(
        name, sha256, pages, {number: each.fault for number, each in read.items() if each.fault}
    )


def _opened(data: bytes, name: str) -> Image.Image:
    try:
        return Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF"])
    except Image.DecompressionBombError:
        raise DenotaError(f"{name} has over {_MOST_PIXELS:,} pixels. Save it smaller.") from None
    except OSError:
        raise DenotaError(f"{name} is a picture that is damaged or cut short.") from None


def _has_page(picture: Image.Image, index: int) -> bool:
    try:
        picture.seek(index)
    except EOFError:
        return False
    return True


def _page(data: bytes, name: str, index: int) -> Image.Image:
    """Upright, in greys on white, and with square pixels, which a fax does not have."""
    with _opened(data, name) as stored:
        stored.seek(index)
        if stored.width * stored.height > _MOST_PIXELS:
            raise DenotaError(f"A page may have at most {_MOST_PIXELS:,} pixels. Save it smaller.")
        across, down = stored.info.get("dpi", (1, 1))
        try:
            page = _in_greys(ImageOps.exif_transpose(stored))
        except OSError:
            raise DenotaError("The picture is damaged or cut short.") from None
    scale, stretch = 2 if max(page.size) < _SMALL else 1, 2 if across > 1.5 * down > 0 else 1
    return page.resize((page.width * scale, page.height * scale * stretch), Image.Resampling.LANCZOS)


def _in_greys(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # of 16 bits, which `convert` would cut off at 255
        return picture.convert("I").point(lambda grey: grey / 256).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    page, seen = Image.new("L", picture.size, "white"), picture.convert("RGBA")
    page.paste(seen, mask=seen)
    return page
