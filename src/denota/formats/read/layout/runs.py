"""Gather a page's words into lines, and cut those where a cell or a column ends."""

from bisect import bisect_left
from itertools import pairwise

from denota.formats.read.layout.line_numbers import without_line_numbers
from denota.formats.read.layout.page import SAME_LINE, SINGLE_SPACING, Line, Run, Word, is_level, is_under

# In sizes of the font.
_CELL_GAP, _ALIGNED, _SPACE = 1.2, 0.2, 0.3
_LONGEST_LABEL = 5  # words


def runs_of(words: list[Word]) -> list[Run]:
    lines = _with_values_after_labels(without_line_numbers(_lines(words)))
    runs = []
    for at, line in enumerate(lines):
        cuts = [
            number
            for number, (last, word) in enumerate(pairwise(line), 1)
            if word.left - last.right > _CELL_GAP * max(word.size, last.size)
        ]
        if cuts and any(_are_justified(line, other) for other in lines[max(at - 1, 0) : at + 2]):
            cuts = []
        runs += [_run(line[start:end]) for start, end in pairwise([0, *cuts, len(line)])]
    return runs


def _lines(words: list[Word]) -> list[Line]:
    lines: list[Line] = []
    for word in words:
        if lines and is_level(last := lines[-1][-1], word) and word.left > last.right - word.size / 2:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def _run(words: Line) -> Run:
    first, longest = words[0], max(words, key=lambda word: len(word.text))
    text, first_width = (
        " ".join([word.text for word in words]),
        first.right - first.left + _SPACE * first.size,
    )
    return Run(text, first.left, words[-1].right, longest.baseline, longest.size, first_width)


def _are_justified(line: Line, other: Line) -> bool:
    """Whether its wide gaps only stretch it to its neighbour's width. A table's would line up with the neighbour's."""
    near, gaps = _ALIGNED * line[0].size, [word.left - last.right for last, word in pairwise(line)]
    upper, lower = sorted([_run(line), _run(other)], key=lambda run: run.baseline)
    middles = [(last.right + word.left) / 2 for last, word in pairwise(line)]
    return (
        is_under(upper, lower, SINGLE_SPACING)
        and abs(upper.right - lower.right) < near
        and max(gaps) - min(gaps) < near
        and any(word.left < middle < word.right for middle in middles for word in other)
        and not {round(word.left) for word in line[1:]} <= {round(word.left) for word in other}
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
        ends = {own: lines[own][-1].right for _, own in labels[start:end] if own < at}
        if on_its_left := [own for own, right in ends.items() if right < first.left]:
            follows[at] = follows[max(on_its_left, key=ends.__getitem__)]
        elif at and follows[at - 1] != at - 1 and is_under(lines[at - 1][0], first, SINGLE_SPACING):
            follows[at] = follows[at - 1]
    return [lines[at] for at in sorted(range(len(lines)), key=follows.__getitem__)]
