"""The words of a PDF's text layer, and their places."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from denota.documents import MAX_CHARACTERS
from denota.errors import DenotaError
from denota.formats.read.extracted import raised
from denota.formats.read.layout.page import WordBox, is_level

_BROKEN = "\x02\ufffe"  # PDFium's signs for a hyphen and the line end after it
# A number at a word's end is a piece of its own, since it may be a footnote's.
_PIECE = re.compile(rf"(?P<before>\s*+)(?P<text>\d++|[^\s\d{_BROKEN}]++[{_BROKEN}]?|[{_BROKEN}])")
_ODD = re.compile(f"[\0\ud800-\udfff{_BROKEN}]")
# TeX, among others, draws a letter and its accent as two glyphs.
_ACCENTS = {each: unicodedata.normalize("NFKD", each)[-1] for each in "´˜¯˘˙¨˚˝¸˛"} | {
    "`": "\u0300",
    "^": "\u0302",
    "ˆ": "\u0302",
    "~": "\u0303",
    "ˇ": "\u030c",
}
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_ACCENT_REACH = 4  # characters, with the spaces and line ends that PDFium puts around one
_GONE = "\0"  # in place of a character, so that the others keep their indexes
_DEGREES_ALIKE = 15
# In sizes of the font.
_SPACE, _RAISED = 0.15, 0.2


def words_by_direction(page: pdfium.PdfPage) -> dict[int, list[WordBox]]:
    """By their angle in degrees. Each has its place on a page that is turned so that it can be read."""
    words = _words(_Layer(page))
    main = max(words, key=lambda angle: len(words[angle]), default=0)
    if main % 90 or main == page.get_rotation():
        return words
    # PDFium sorts what it takes for one line from the left of the page as it is shown.
    page.set_rotation(main)
    return _words(_Layer(page))


def _words(layer: "_Layer") -> dict[int, list[WordBox]]:
    words: dict[int, list[WordBox]] = defaultdict(list)
    ends_line = True
    for piece in _PIECE.finditer(layer.text()):
        angle, word = layer.word(piece["text"], *piece.span("text"))
        own = words[angle]
        # PDFium also ends a line after a raised letter.
        if own and not ends_line and not piece["before"].strip("\r\n") and _touch(own[-1], word):
            own[-1] = _as_one(own[-1], word)
        elif word.text and word.size:
            own.append(word)
        ends_line = piece["text"][-1] in _BROKEN
    return {angle: own for angle, own in words.items() if own}


def _touch(last: WordBox, word: WordBox) -> bool:
    return is_level(last, word) and -last.size < word.left - last.right < _SPACE * max(last.size, word.size)


def _as_one(last: WordBox, word: WordBox) -> WordBox:
    text = raised(word.text) if last.baseline - word.baseline > _RAISED * last.size else word.text
    larger = word if word.size > last.size else last
    return WordBox(last.text + text, last.left, word.right, larger.baseline, larger.size)


class _Layer:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._held = page.get_textpage()
        self._raw, self._matrix, self._box = self._held.raw, raw.FS_MATRIX(), raw.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def text(self) -> str:
        """With a character for each of PDFium's indexes, which the text of a whole range does not have."""
        if (count := self._held.count_chars()) > MAX_CHARACTERS:
            raise DenotaError(f"a page is past the limit of {MAX_CHARACTERS:,} characters.")
        letters = [chr(min(raw.FPDFText_GetUnicode(self._raw, at), 0x10FFFF)) for at in range(count)]
        for accent in _ACCENT.finditer("".join(letters)):
            self._put_on_its_letter(letters, accent.start())
        return "".join(letters).rstrip()

    def _put_on_its_letter(self, letters: list[str], accent: int) -> None:
        left, bottom, right, top = self._held.get_charbox(accent)
        x, y = (left + right) / 2, (bottom + top) / 2
        for at in _around(accent, len(letters)):
            left, bottom, right, top = self._held.get_charbox(at, loose=True)
            if letters[at].isalpha() and letters[at] not in _ACCENTS and left < x < right:
                accented = unicodedata.normalize(
                    "NFC", letters[at].replace("ı", "i") + _ACCENTS[letters[accent]]
                )
                if len(accented) == 1 and 1.5 * bottom - top / 2 < y < 1.5 * top - bottom / 2:
                    letters[at], letters[accent] = accented, _GONE
                    for between in range(min(at, accent) + 1, max(at, accent)):
                        letters[between] = letters[between].strip() or _GONE
                    return

    def word(self, text: str, start: int, end: int) -> tuple[int, WordBox]:
        layer, matrix, box = self._raw, self._matrix, self._box
        if _ODD.search(text):
            start, end = (
                start + len(text) - len(text.lstrip(_GONE) or text),
                start + len(text.rstrip(_GONE) or text),
            )
            text = re.sub(f"[{_BROKEN}]", "-", text.replace(_GONE, ""))
            # A character beyond U+FFFF comes as two.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        raw.FPDFText_GetMatrix(layer, start, matrix)
        raw.FPDFText_GetCharOrigin(layer, start, self._x, self._y)
        raw.FPDFText_GetLooseCharBox(layer, end - 1, box)
        x, y, size = self._x.value, self._y.value, raw.FPDFText_GetFontSize(layer, start)
        # A negative size turns the letters over.
        degrees = math.degrees(math.atan2(matrix.b * size, matrix.a * size))
        size = abs(size) * math.hypot(matrix.c, matrix.d)
        if not (angle := round(degrees / _DEGREES_ALIKE) * _DEGREES_ALIKE % 360):
            return angle, WordBox(text, x, box.right, -y, size)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        return angle, WordBox(text, x * cos + y * sin, right, x * sin - y * cos, size)


def _around(at: int, count: int) -> Iterator[int]:
    """The nearest first, and what follows before what goes before."""
    near = (at + side * step for step in range(1, _ACCENT_REACH + 1) for side in (1, -1))
    return (each for each in near if 0 <= each < count)
