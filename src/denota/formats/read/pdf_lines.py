"""A PDF has only letters and their places. These tell its cells and paragraphs from mere wraps."""

import ctypes
import math
import re
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from denota.documents import MAX_CHARACTERS
from denota.errors import DenotaError
from denota.formats.read.extracted import Extracted, Gap, raised
from denota.text.marks import MARK, plain

_BROKEN = "\x02\ufffe"  # PDFium's signs for a hyphen and the line end after it
# A number at a word's end is a piece of its own, since it may be a footnote's.
_PIECE = re.compile(rf"(?P<before>\s*+)(?P<text>\d++|[^\s\d{_BROKEN}]++[{_BROKEN}]?|[{_BROKEN}])")
# In sizes of the font.
_CELL_GAP, _DOUBLE_SPACING, _HEADING = 1.4, 2.6, 1.15
# As against a name on a line of its own: an ordinary word, a last word in small letters, or six words.
_PROSE = re.compile(r"(?<!\S)(?:[a-zà-ÿ]{4}|[a-zà-ÿ]+$)|^(?:\S++ ){5}")
_SENTENCE_END = (".", ":", "!", "?")


class LetterBox(NamedTuple):
    """Of some letters. All is 0 for text that does not run from left to right."""

    left: float = 0
    right: float = 0
    baseline: float = 0
    size: float = 0


class Line(NamedTuple):
    text: str
    page: int
    place: LetterBox  # of its longest word


def page_lines(page: pdfium.PdfPage, number: int) -> list[Line]:
    layer = page.get_textpage()
    if (count := layer.count_chars()) > MAX_CHARACTERS:
        raise DenotaError(f"page {number} is past the limit of {MAX_CHARACTERS:,} characters.")
    # One at a time, since the indexes of a whole range's text are not those of the letters' places.
    text = "".join(chr(min(raw.FPDFText_GetUnicode(layer.raw, at), 0x10FFFF)) for at in range(count))
    lines: list[list[tuple[str, LetterBox]]] = []
    last, is_broken = LetterBox(), True
    for piece in _PIECE.finditer(text.rstrip()):
        word, place = piece["text"], _place(layer, *piece.span("text"))
        size, rise = max(last.size, place.size), place.baseline - last.baseline
        # PDFium also ends a line after a raised letter.
        is_beside = abs(rise) < 0.6 * size and place.left > last.right - size
        if is_broken or ("\n" in piece["before"] and not is_beside):
            lines.append([])
        elif place.left - last.right > _CELL_GAP * size > 0:
            word = f"\t{word}"
        elif piece["before"].strip("\r\n") or (piece["before"] and place.left - last.right > 0.15 * size):
            word = f" {word}"
        elif rise > 0.2 * size > 0:
            word = raised(word)
        lines[-1].append((word, place))
        last, is_broken = place, word[-1] in _BROKEN
    return [_line(pieces, number) for pieces in lines]


def _line(pieces: list[tuple[str, LetterBox]], page: int) -> Line:
    text = re.sub(f"[{_BROKEN}]", "-", "".join(word for word, _ in pieces)).replace("\0", "")
    # A character beyond U+FFFF comes as two.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Line(text, page, max(pieces, key=lambda piece: len(piece[0]))[1])


def _place(layer: pdfium.PdfTextPage, start: int, end: int) -> LetterBox:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(layer.raw, start, matrix)
    if matrix.a <= abs(matrix.b):
        return LetterBox()
    raw.FPDFText_GetCharOrigin(layer.raw, start, x, y)
    size = raw.FPDFText_GetFontSize(layer.raw, start) * math.hypot(matrix.c, matrix.d)
    return LetterBox(x.value, layer.get_charbox(end - 1, loose=True)[2], y.value, abs(size))


def add_line(line: Line, following: Line | None, out: Extracted) -> None:
    out.mark(page=line.page)
    if following is None:
        return out.add(line.text)
    gap = _gap(line, following)
    broken = MARK.match(f"{line.text}\n{following.text}", max(len(line.text) - 1, 0))
    if gap != Gap.BLOCK and broken and broken.lastgroup == "broken_word":
        return out.add(line.text[:-1] + ("" if following.text[0] == "-" else plain(broken)))
    out.add(line.text)
    return out.part(gap)


def _gap(line: Line, following: Line) -> Gap:
    small, large = sorted([line.place.size, following.place.size])
    # After the foot of a page or of a column, the distance tells nothing.
    drop = line.place.baseline - following.place.baseline if line.page == following.page else 0
    if not following.text[:1].islower() and (drop > _DOUBLE_SPACING * large or large > _HEADING * small):
        return Gap.BLOCK
    if "\t" in line.text and "\t" in following.text:
        return Gap.LINE
    is_wrap = following.text[:1].islower() or (
        _PROSE.search(line.text) and not line.text.endswith(_SENTENCE_END)
    )
    return Gap.SPACE if is_wrap else Gap.LINE
