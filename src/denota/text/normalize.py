"""Normal forms of names and of running text."""

import re
import unicodedata
from bisect import bisect_left, bisect_right

_MARKS = "\u0300-\u036f"
_DROPPED = re.compile(f"[{_MARKS}'’‘`ʻʼ]")
_WORD = re.compile(r"[^\W_]+")
# Letters that Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "đ": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d"})
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_QUALIFIER = re.compile(r" \([^()]*\)$")
_PICTOGRAPHS = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d\U000e0020-\U000e007f"
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_IRREGULAR = re.compile(f"\r\n?|[{_INVISIBLE}]++|[{_PICTOGRAPHS}]++|[^\r\n][{_MARKS}]{{1,8}}")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ANY_IRREGULAR = re.compile(f"[\r{_INVISIBLE}{_PICTOGRAPHS}{_MARKS}]")


def fold(name: str) -> str:
    """Lower-case words without accents or punctuation."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    return " ".join(_WORD.findall(_DROPPED.sub("", name.lower())))


def name_key(name: str) -> str:
    """What names are looked up by. Without spaces, `U. S.` meets `US` and `#NewYork` meets `New York`."""
    key = name.lower().encode().translate(None, _ASCII_SIGNS).decode() if name.isascii() else fold(name)
    return key.replace(" ", "") or _SURROGATE.sub("\ufffd", name.strip())


def without_qualifier(title: str) -> str:
    """`Mercury (planet)` is called Mercury."""
    return _QUALIFIER.sub("", title) if title.endswith(")") else title


class CleanText:
    """Text with composed accents, LF line ends and no emoji, and the way to and from the given offsets."""

    def __init__(self, given: str) -> None:
        # Both lists mark the edges of every changed piece; between them, offsets move in step.
        self._given_edges = [0]
        self._clean_edges = [0]
        given = _SURROGATE.sub("\ufffd", given).replace("\u00a0", " ")
        self.text = _IRREGULAR.sub(self._replace, given) if _ANY_IRREGULAR.search(given) else given

    def _replace(self, match: re.Match[str]) -> str:
        piece = match.group()
        if piece[0] == "\r":
            clean = "\n"
        elif piece[0] in _INVISIBLE:
            clean = ""
        elif unicodedata.combining(piece[-1]):
            clean = unicodedata.normalize("NFC", piece)
        else:
            clean = " "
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
    before = bisect_right(source, start) - 1
    start = target[before] + (0 if before % 2 else start - source[before])
    before = max(bisect_left(source, end) - 1, 0)
    end = target[before + 1] if before % 2 else target[before] + end - source[before]
    return start, max(start, end)
