"""Normal forms of names and of running text."""

import re
import unicodedata
from bisect import bisect_left, bisect_right

from denota.text.marks import ACCENTS, ANY_MARK, MARK, plain

_DROPPED = re.compile(f"[{ACCENTS}'’‘`ʻʼ]")
_WORD = re.compile(r"[^\W_]+")
UNDECOMPOSED_LETTERS = {"ø": "o", "đ": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d"}
_PLAIN_LETTERS = str.maketrans(UNDECOMPOSED_LETTERS)
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SIGNS_AS_SPACES = bytes.maketrans(_ASCII_SIGNS, b" " * len(_ASCII_SIGNS))
_QUALIFIER = re.compile(r" \([^()]*\)$")
_SURROGATE = re.compile("[\ud800-\udfff]")


def fold(name: str) -> str:
    """Lower-case words without accents or punctuation."""
    if name.isascii():
        return " ".join(name.lower().encode().translate(_SIGNS_AS_SPACES, b"'`").decode().split())
    name = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    return " ".join(_WORD.findall(_DROPPED.sub("", name.lower())))


def name_key(name: str) -> str:
    """What names are looked up by. Without spaces, `U. S.` meets `US` and `#NewYork` meets `New York`."""
    key = name.lower().encode().translate(None, _ASCII_SIGNS).decode() if name.isascii() else fold(name)
    return key.replace(" ", "") or without_surrogates(name.strip())


def without_surrogates(text: str) -> str:
    """Lone ones cannot be encoded. One character stands in for each."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def without_qualifier(title: str) -> str:
    """`Mercury (planet)` is called Mercury."""
    return _QUALIFIER.sub("", title) if title.endswith(")") else title


class CleanText:
    """Text without what `marks` lists, and the way to and from the given offsets."""

    def __init__(self, given: str) -> None:
        # Both lists mark the edges of every changed piece; between them, offsets move in step.
        self._given_edges = [0]
        self._clean_edges = [0]
        given = without_surrogates(given)
        self.text = MARK.sub(self._replace, given) if ANY_MARK.search(given) else given

    def _replace(self, match: re.Match[str]) -> str:
        clean = plain(match)
        if clean == match[0] or len(clean) == len(match[0]) == 1:
            return clean
        start = self._clean_edges[-1] + match.start() - self._given_edges[-1]
        self._given_edges += match.span()
        self._clean_edges += (start, start + len(clean))
        return clean

    def to_clean(self, start: int, end: int) -> tuple[int, int]:
        return _translate(start, end, self._given_edges, self._clean_edges)

    def to_given(self, start: int, end: int) -> tuple[int, int]:
        return _translate(start, end, self._clean_edges, self._given_edges)


def _translate(start: int, end: int, source: list[int], target: list[int]) -> tuple[int, int]:
    """An offset inside a changed piece moves out to that piece's edge."""
    if len(source) == 1:
        return start, end
    before = bisect_right(source, start) - 1
    start = target[before] + (0 if before % 2 else start - source[before])
    before = max(bisect_left(source, end) - 1, 0)
    end = target[before + 1] if before % 2 else target[before] + end - source[before]
    return start, max(start, end)
