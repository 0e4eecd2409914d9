"""How long jobs say what they are doing. Everything goes to stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from denota.support.safe import without_controls

if TYPE_CHECKING:
    import rich.progress

_SECONDS_BETWEEN_LINES = 30


class Progress:
    """Says nothing."""

    def update(self, task: str, share: float) -> None:
        pass

    def note(self, message: str) -> None:
        pass

    def within(self, first: float, last: float) -> "Progress":
        """For a part of the job, which counts its own share from 0 to 1."""
        return _Part(self, first, last)


class _Part(Progress):
    def __init__(self, whole: Progress, first: float, last: float) -> None:
        self._whole, self._first, self._last = whole, first, last

    def update(self, task: str, share: float) -> None:
        self._whole.update(task, self._first + share * (self._last - self._first))

    def note(self, message: str) -> None:
        self._whole.note(message)


class _Lines(Progress):
    """For logs."""

    def __init__(self) -> None:
        self._task = ""
        self._said = 0.0

    def update(self, task: str, share: float) -> None:
        if task != self._task or time.monotonic() - self._said > _SECONDS_BETWEEN_LINES:
            self.note(f"{task}: {share:.0%}" if task == self._task else f"{task}…")
            self._task, self._said = task, time.monotonic()

    def note(self, message: str) -> None:
        print(without_controls(message), file=sys.stderr, flush=True)


class _Bar(Progress):
    def __init__(self, bar: "rich.progress.Progress") -> None:
        self._bar = bar
        self._id = bar.add_task("", total=1.0)

    def update(self, task: str, share: float) -> None:
        self._bar.update(self._id, description=without_controls(task), completed=min(share, 0.999))

    def note(self, message: str) -> None:
        self._bar.console.print(without_controls(message), markup=False, highlight=False, soft_wrap=True)


@contextmanager
def shown() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress
    from rich.console import Console

    text = progress.TextColumn("{task.description}", markup=False)
    columns = text, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        yield _Bar(bar)
