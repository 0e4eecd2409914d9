"""What the steps of a layer's reduce stage share."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from denota.build.database import Database
from denota.build.options import BuildOptions
from denota.support.progress import Progress
from denota.support.workers import Workers

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class ReduceJob:
    """A step reads only files and counts that earlier ones left, and changes none of them."""

    db: Database
    tables: Path
    options: BuildOptions
    workers: Workers
    counts: dict[str, int]
    task: str = ""
    progress: Progress = Progress()  # noqa: RUF009, as it has no state

    @property
    def lang(self) -> str:
        return self.options.lang or "en"

    @property
    def rows(self) -> int:
        """Of the layer, outside entities included."""
        return self.counts["rows"]

    def advance(self, done: float, total: float) -> None:
        self.progress.update(self.task, min(done / max(total, 1), 1))

    def alongside(self, work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]:
        """Each task, with what a worker made of it."""
        waiting: deque[T] = deque()  # `itertools.tee` would hold on to dozens of them

        def sent() -> Iterator[T]:
            for task in tasks:
                waiting.append(task)
                yield task

        return ((waiting.popleft(), result) for result in self.workers.map(work, sent()))
