"""Open a KB as soon as it is installed, so that its first link need not wait."""

import io
import sys
from contextlib import nullcontext, redirect_stderr

from denota.catalog.naming import KbNames
from denota.catalog.opening import Stack
from denota.support.progress import Progress


class _Captions(io.TextIOBase):
    """Opening would draw bars of its own over the caller's. Here it writes lines, which become that bar's task."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.rich_proxied_file = getattr(
            sys.stderr, "rich_proxied_file", sys.stderr
        )  # where the bar is drawn

    def write(self, text: str) -> int:
        if task := text.strip("…\n"):
            self._progress.update(task, 0.0)
        return len(text)


def open_once(names: KbNames, progress: Progress) -> None:
    progress.update("Opening the KB", 0.0)
    with redirect_stderr(_Captions(progress)) if sys.stderr.isatty() else nullcontext():
        Stack(names)
