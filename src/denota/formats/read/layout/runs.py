"""Gather a page's words into lines, and cut those where a cell or a column ends."""

from bisect import bisect_left
from itertools import pairwise

from denota.formats.read.layout.line_numbers import without_line_numbers
from denota.formats.read.layout.page import (
    BULLET,
    SAME_LINE,
    SINGLE_SPACING,
    Line,
    TextRun,
    WordBox,
    is_level,
    is_under,
)

# In sizes of the font.
_CELL_GAP = 1.2
# Such a gap, and so many times a plain space, ends a cell if others line up with it.
_WIDE_GAP, _WIDER = 0.5, 1.8
_ALIGNED, _FLUSH, _SPACE = 0.08, 0.3, 0.3
_NEARBY = 3  # lines
_LONGEST_LABEL, _MOST_LABELS = 5, 30  # words, and labels on one line


def runs_of(words: list[WordBox]) -> list[TextRun]:
    lines = _with_values_after_labels(without_line_numbers(_lines(words)))
    gaps = [
        [(word.left - last.right) / max(word.size, last.size) for last, word in pairwise(line)]
        for line in lines
    ]
    spaces = sorted(gap for own in gaps for gap in own) or [0]
    wide = min(max(_WIDE_GAP, _WIDER * spaces[len(spaces) // 4]), _CELL_GAP)
    # The words that start a line or follow a wide gap, by their places in it.
    starts = [[0, *(at for at, gap in enumerate(own, 1) if gap > wide)] for own in gaps]
    runs = []
    for at, line in enumerate(lines):
        around = [
            each for each in range(max(at - _NEARBY, 0), min(at + _NEARBY + 1, len(lines))) if each != at
        ]
        cuts = [
            start
            for start in starts[at][1:]
            if gaps[at][start - 1] > _CELL_GAP
            or any(_are_aligned(line[start], lines[other][own]) for other in around for own in starts[other])
        ]
        cuts = [each for each in cuts if each > 1 or not BULLET.fullmatch(line[0].text)]
        if cuts and _are_even(gaps[at]) and any(_are_justified(line, lines[other]) for other in around):
            cuts = []
        runs += [_run(line[start:end]) for start, end in pairwise([0, *cuts, len(line)])]
    return runs


def _lines(words: list[WordBox]) -> list[Line]:
    lines: list[Line] = []
    for word in words:
        if lines and is_level(last := lines[-1][-1], word) and word.left > last.right - word.size / 2:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _run(words: Line) -> TextRun:
    first, longest = words[0], max(words, key=lambda word: len(word.text))
    text = " ".join([word.text for word in words])
    first_width = first.right - first.left + _SPACE * first.size
    return TextRun(text, first.left, words[-1].right, longest.baseline, longest.size, first_width)


def _are_aligned(one: WordBox, other: WordBox) -> bool:
    return abs(one.left - other.left) < _ALIGNED * one.size


def _are_even(gaps: list[float]) -> bool:
    return max(gaps) - min(gaps) < max(_FLUSH, max(gaps) / 5)


def _are_justified(line: Line, other: Line) -> bool:
    """Whether its gaps only stretch it to the other's width. A table's would line up with the other's."""
    size, middles = line[0].size, [(last.right + word.left) / 2 for last, word in pairwise(line)]
    return (
        abs(line[0].baseline - other[0].baseline) < _NEARBY * SINGLE_SPACING * size
        and abs(line[-1].right - other[-1].right) < _FLUSH * size
        and any(word.left < middle < word.right for middle in middles for word in other)
        and not all(any(_are_aligned(word, each) for each in other) for word in line[1:])
    )


def _with_values_after_labels(lines: list[Line]) -> list[Line]:
    """A form's values are drawn after all its labels."""
    labels = sorted(
        (line[-1].baseline, at)
        for at, line in enumerate(lines)
        if line[-1].text.endswith(":") and len(line) <= _LONGEST_LABEL
    )
    if not labels:
        return lines
    follows = list(range(len(lines)))  # the line after which each is read
    for at, (first, *_) in enumerate(lines):
        start, end = (
            bisect_left(labels, (first.baseline + side * SAME_LINE * first.size,)) for side in (-1, 1)
        )
        ends = {
            own: lines[own][-1].right for _, own in labels[start : min(end, start + _MOST_LABELS)] if own < at
        }
        on_its_left = [own for own, right in ends.items() if right < first.left]
        if on_its_left and not lines[at][-1].text.endswith(":"):
            follows[at] = follows[max(on_its_left, key=ends.__getitem__)]
        elif at and follows[at - 1] != at - 1 and is_under(lines[at - 1][0], first, SINGLE_SPACING):
            follows[at] = follows[at - 1]
    return [lines[at] for at in sorted(range(len(lines)), key=follows.__getitem__)]
