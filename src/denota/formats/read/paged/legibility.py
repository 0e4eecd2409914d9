"""Tell words from the nonsense that a PDF gives when its font does not say which letter each glyph is."""

import re
import unicodedata
from collections.abc import Iterable

from denota.formats.read.layout.page import TextRun

LEGIBLE = 0.6
"""Prose has over 0.9, a technical manual 0.7 or more, and garbled text under 0.3."""

_AROUND = "\"'“”‘’«»()[]{}.,;:!?¿¡*†•·–—-…"
_FIGURE = re.compile(r"[$€£#§+-]?\d[\d.,:/-]*[%ºª°]?|(.)\1*")  # or a lone sign
_LEADERS = re.compile(r"[._·…-]{3,}")  # as in a table of contents
_PARTS = re.compile(r"[-–—/.@'’&_]|(?<=[a-z])(?=[A-Z][a-z])")
_SPOKEN = re.compile(r"(?i)(?!.*[^aeiouy]{5})(?:[a-z]{1,3}|(?=.*[aeiouy])[a-z]+)")
_MARKS = re.compile("[\u0300-\u036f]")
_ASCII_LETTER = re.compile("[a-z]")
# They are over half of the letters in the languages of Europe, and a third of letters that were swapped.
_COMMONEST, _COMMONEST_SHARE = "aeilnorst", 0.42
_WORDS_LOOKED_AT = 60


def legibility(runs: Iterable[TextRun], fewest: int = 20) -> float:
    """The share of their characters that are in words which could be spoken. Figures count for neither side.

    With under `fewest` characters to judge by, it is 1.
    """
    tokens = _LEADERS.sub(" ", " ".join([run.text for run in runs])).split()
    letters = _ASCII_LETTER.findall(" ".join(tokens[:_WORDS_LOOKED_AT]).lower())
    if len(letters) > 2 * fewest + 20 and sum(map(letters.count, _COMMONEST)) < _COMMONEST_SHARE * len(
        letters
    ):
        return 0
    legible = total = 0
    for token in tokens[:: len(tokens) // _WORDS_LOOKED_AT + 1]:
        if (word := token.strip(_AROUND)) and not _FIGURE.fullmatch(word):
            total += len(word)
            legible += sum(len(part) + 1 for part in _PARTS.split(word) if _is_word(part))
    return min(legible / total, 1) if total >= fewest else 1


def _is_word(part: str) -> bool:
    letters = _MARKS.sub("", unicodedata.normalize("NFKD", part))
    if letters.isascii():
        return bool(_SPOKEN.fullmatch(letters)) and (part.islower() or part.istitle() or part.isupper())
    return all(unicodedata.category(each)[0] in "LMP" for each in letters)  # Other scripts are not judged.
