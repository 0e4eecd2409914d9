"""Part each page's running text from its header, footer and footnotes, which may stand in the middle of a name."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from denota.formats.read.layout.page import SINGLE_SPACING, TextRun, is_level

_MOST_LINES, _MOST_RUNS = 5, 3  # of a header or a footer
_SMALLER = 0.92  # a footnote's letters, against the text's
_PAGE_NUMBER = re.compile(
    r"[-–— \[(]*(?:[Pp](?:age|[aá]g(?:ina)?)?\.? ?)?(?:\d{1,3}|[ivx]{1,6})(?: ?(?:/|of|de) ?\d+)?[-–— \])]*"
)


class Parted(NamedTuple):
    head: list[TextRun]
    body: list[TextRun]
    foot: list[TextRun]


def parted(pages: dict[int, list[TextRun]]) -> Iterator[Parted]:
    """By their numbers. A header or a footer that repeats is given once, and a page's bare number not at all."""
    edges = {
        number: (_edge(runs, from_top=True), _edge(runs, from_top=False)) for number, runs in pages.items()
    }
    pages_with = Counter(
        sign
        for number, (top, bottom) in edges.items()
        for sign in {each for run in (*top, *bottom) for each in (_wording(run), *_countings(run, number))}
    )
    given: set[str] = set()

    def is_running(line: list[TextRun], number: int) -> bool:
        """All of a line goes with its page's number, since a chapter's title beside it may stand only once."""
        if len(line) == 1 and _is_page_number(line[0]):
            return True
        is_counted = any(pages_with[each] > 1 for run in line for each in _countings(run, number))
        return (is_counted and len(line) <= _MOST_RUNS) or all(pages_with[_wording(run)] > 1 for run in line)

    def unless_given(runs: list[TextRun]) -> list[TextRun]:
        new = [run for run in runs if run.text not in given and not _is_page_number(run)]
        given.update(run.text for run in new)
        return new

    for number, runs in pages.items():
        head, foot = (
            [run for run in edge if is_running([each for each in edge if is_level(run, each)], number)]
            for edge in edges[number]
        )
        body = [run for run in runs if run not in head and run not in foot]
        notes = _footnotes(body)
        yield Parted(
            unless_given(head),
            [run for run in body if run not in notes],
            [run for run in body if run in notes] + unless_given(foot),
        )


def _wording(run: TextRun) -> str:
    return re.sub(r"\d+", "#", run.text)


def _countings(run: TextRun, page: int) -> list[int]:
    """How far a number at either end of it is from its page's."""
    words = run.text.strip("-–— []()").split()
    return [int(each) - page for each in words[:1] + words[-1:] if re.fullmatch(r"\d{1,4}", each)]


def _is_page_number(run: TextRun) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(run.text))


def _edge(runs: list[TextRun], *, from_top: bool) -> list[TextRun]:
    """The outermost few lines, if they lie further from the next than the page's lines do from one another."""
    heights = sorted({round(run.baseline) for run in runs}, reverse=not from_top)
    gaps = [abs(inner - outer) for outer, inner in pairwise(heights)]
    if not gaps:
        return []
    size = min(run.size for run in runs)
    apart = max(1.2 * median_low(gaps), SINGLE_SPACING * size)
    count = max((at + 1 for at, gap in enumerate(gaps[:_MOST_LINES]) if gap > apart), default=0)
    return [run for run in runs if round(run.baseline) in heights[:count]]


def _footnotes(runs: list[TextRun]) -> set[TextRun]:
    """What lies under the last line of ordinary size."""
    letters: Counter[float] = Counter()
    for run in runs:
        letters[round(run.size, 1)] += len(run.text)
    usual = max(letters, key=letters.__getitem__, default=0)
    end = max((run.baseline for run in runs if run.size >= _SMALLER * usual), default=0)
    return {run for run in runs if run.baseline > end + usual}
