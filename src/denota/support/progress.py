"""How long jobs say what they are doing. Everything goes to stderr."""

import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import accumulate, pairwise
from multiprocessing import current_process
from typing import TYPE_CHECKING, TypeVar

from denota.support.safe import without_controls

if TYPE_CHECKING:
    import rich.progress

T = TypeVar("T")

_SECONDS_BETWEEN_LINES = 30
_SECONDS_TO_TELL, _GAIN_TO_TELL = 3, 0.005
_LEAP = 0.03

notes = logging.getLogger("denota")
"""What is worth knowing and is no job's progress. The command line shows it, and a program only if it asks."""


class Progress:
    """Says nothing."""

    def update(self, task: str, share: float) -> None:
        pass

    def note(self, message: str) -> None:
        pass

    def within(self, first: float, last: float) -> "Progress":
        """For a part of the job, which counts its own share from 0 to 1."""
        return _Part(self, first, last)

    def split(self, weights: Sequence[float]) -> list["Progress"]:
        ends = [0, *accumulate(weights)]
        return [self.within(first / ends[-1], last / ends[-1]) for first, last in pairwise(ends)]


def counted(items: Sequence[T], task: str, progress: Progress) -> Iterator[T]:
    for number, item in enumerate(items):
        progress.update(task, number / len(items))
        yield item


class _Part(Progress):
    def __init__(self, whole: Progress, first: float, last: float) -> None:
        self._whole, self._first, self._last = whole, first, last

    def update(self, task: str, share: float) -> None:
        self._whole.update(task, self._first + share * (self._last - self._first))

    def note(self, message: str) -> None:
        self._whole.note(message)


class Pace:
    """Tells the time left from the pace so far."""

    def __init__(self) -> None:
        self._start = self._last = time.monotonic(), 0.0

    def time_left(self, share: float, now: float) -> str:
        (then, was), self._last = self._last, (now, share)
        # A new job has begun, or a resumed one has passed over what was done.
        if share < was - _LEAP or (share > was + _LEAP and now - then < 1):
            self._start = self._last
        seconds, gain = now - self._start[0], share - self._start[1]
        if seconds < _SECONDS_TO_TELL or gain < _GAIN_TO_TELL:
            return ""
        minutes = round(seconds / gain * (1 - share) / 60)
        if minutes >= 90:
            return f"about {minutes / 60:.1f} hours left"
        return f"about {minutes} min left" if minutes else "under a minute left"


class _Lines(Progress):
    """For logs."""

    def __init__(self) -> None:
        self._task = ""
        self._said = 0.0
        self._pace = Pace()

    def update(self, task: str, share: float) -> None:
        left = self._pace.time_left(share, time.monotonic())
        if task != self._task or time.monotonic() - self._said > _SECONDS_BETWEEN_LINES:
            self.note(f"{task}: {share:.0%}, {left}" if left else f"{task}…")
            self._task, self._said = task, time.monotonic()

    def note(self, message: str) -> None:
        print(without_controls(message), file=sys.stderr, flush=True)


class _Bar(Progress):
    def __init__(self, bar: "rich.progress.Progress") -> None:
        self._bar = bar
        self._id = bar.add_task("", total=1.0, left="")
        self._pace = Pace()

    def update(self, task: str, share: float) -> None:
        left = self._pace.time_left(share, time.monotonic())
        self._bar.update(self._id, description=without_controls(task), completed=min(share, 0.999), left=left)

    def note(self, message: str) -> None:
        self._bar.console.print(without_controls(message), markup=False, highlight=False, soft_wrap=True)


_lent: ContextVar[Progress | None] = ContextVar("lent", default=None)


@contextmanager
def lending(progress: Progress) -> Iterator[None]:
    """Within the block, a job that would show a bar of its own uses this one."""
    token = _lent.set(progress)
    try:
        yield
    finally:
        _lent.reset(token)


@contextmanager
def shown(*, is_slow: bool = True) -> Iterator[Progress]:
    """A job that the user would not notice says nothing."""
    if (lent := _lent.get()) or not is_slow:
        yield lent if lent and is_slow else Progress()
        return
    # Several workers cannot share a bar.
    if not sys.stderr.isatty() or current_process().name != "MainProcess":
        yield _Lines()
        return
    from rich import progress
    from rich.console import Console

    text = progress.TextColumn("{task.description}", markup=False)
    columns = text, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(
        *columns,
        progress.TextColumn("{task.fields[left]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        yield _Bar(bar)
