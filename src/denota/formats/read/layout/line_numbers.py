"""The numbers in the margin of a pleading, a transcript or a manuscript. They would fall inside names."""

from itertools import pairwise

from denota.formats.read.layout.page import Line, WordBox, is_prose

_STEPS = (1, 5, 10)
_HIGHEST = 1500  # Years count up too.
_OFFSET = 0.5  # from the text, in sizes of the font


def without_line_numbers(lines: list[Line]) -> list[Line]:
    for end in 0, -1:
        numbers = _counting(sorted((line[end] for line in lines if _is_number(line[end])), key=_height))
        if numbers and _are_in_a_margin(numbers, lines):
            lines = [kept for line in lines if (kept := [word for word in line if word not in numbers])]
    return lines


def _height(word: WordBox) -> float:
    return word.baseline


def _is_number(word: WordBox) -> bool:
    return word.text.isdecimal() and len(word.text) <= 4 and int(word.text) < _HIGHEST


def _counting(numbers: list[WordBox]) -> set[WordBox]:
    """Those that count up by one of the usual steps, one under another."""

    def step(upper: WordBox, lower: WordBox) -> int:
        return int(lower.text) - int(upper.text) if abs(upper.left - lower.left) < upper.size else 0

    return {word for pair in pairwise(numbers) if step(*pair) in _STEPS for word in pair}


def _are_in_a_margin(numbers: set[WordBox], lines: list[Line]) -> bool:
    """Beside running text, as a table's first column is not."""
    size = max(word.size for word in numbers)
    top, bottom = min(map(_height, numbers)) - size, max(map(_height, numbers)) + size
    text = [word for line in lines for word in line if top < word.baseline < bottom and word not in numbers]
    left, right = min(word.left for word in numbers), max(word.right for word in numbers)
    is_outside = all(word.left > right + _OFFSET * size for word in text) or all(
        word.right < left - _OFFSET * size for word in text
    )
    return is_outside and is_prose(text)
