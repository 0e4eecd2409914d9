"""What stands on a page. Its text runs to the right and its baselines count downwards, in any one unit."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# In sizes of the font.
SAME_LINE = 0.6  # between baselines, with room for a raised letter
SINGLE_SPACING, DOUBLE_SPACING = 1.6, 2.6  # at their loosest

BULLET = re.compile("[•◦▪■‣●○\uf000-\uf0ff]")  # Word's are in a font of symbols.

_ORDINARY_WORD = re.compile(r"(?<!\S)[a-zà-ÿ]{4}")
_ORDINARY_SHARE = 0.12


class WordBox(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float


Line = list[WordBox]


class TextRun(NamedTuple):
    """Words of one line, with no more than a space between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_width: float  # of its first word, and of a space before that


class Border(NamedTuple):
    """Where a drawn line or box ends on the right."""

    right: float
    top: float
    bottom: float


class PageText(NamedTuple):
    number: int
    runs: list[TextRun]  # in the order in which they are drawn
    apart: Sequence[list[TextRun]] = ()  # from the running text, as a stamp or words up the margin are
    borders: Sequence[Border] = ()
    is_ocr: bool = False


def is_level(one: WordBox | TextRun, other: WordBox | TextRun) -> bool:
    return abs(one.baseline - other.baseline) < SAME_LINE * max(one.size, other.size)


def is_under(upper: WordBox | TextRun, lower: WordBox | TextRun, spacing: float) -> bool:
    size = max(upper.size, lower.size)
    overlaps = lower.left < upper.right and upper.left < lower.right
    return overlaps and SAME_LINE * size <= lower.baseline - upper.baseline <= spacing * size


def is_prose(parts: Sequence[WordBox] | Sequence[TextRun]) -> bool:
    """As against names and figures, whose only small letters are those of particles."""
    text = " ".join([each.text for each in parts])
    return len(_ORDINARY_WORD.findall(text)) > max(_ORDINARY_SHARE * text.count(" "), 1)
