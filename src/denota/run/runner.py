"""The one way that many documents go through a linker: in batches, in order, here or in other processes."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from denota.errors import UsageError
from denota.support.batching import in_batches
from denota.support.workers import map_in_order

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Runner:
    jobs: int = 1
    scheduler: str | None = None
    # Without it, a live source's answers do not wait for texts that have yet to come.
    read_ahead: bool = True
    # Batches for other processes to go on with, while the caller does slow work of its own.
    ahead: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.jobs, int) or self.jobs < 1:
            raise UsageError(f"jobs must be a number of processes, from 1 up, and not {self.jobs!r}.")

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Generator[R, None, None]:
        return map_in_order(work, tasks, self.jobs, self.scheduler, self.ahead)

    def run(
        self, work: Callable[[list[T]], list[R | Exception]], items: Iterable[T], size: Callable[[T], int]
    ) -> Generator[R, None, None]:
        """`work` gives a batch's results. An error among them is raised in its turn, after all that came before."""
        shared = self.jobs > 1 or bool(self.scheduler)
        batches = in_batches(items, size, shared=shared) if self.read_ahead else ([each] for each in items)
        with closing(self.map(work, batches)) as done:
            for results in done:
                for result in results:
                    if isinstance(result, Exception):
                        raise result
                    yield result
