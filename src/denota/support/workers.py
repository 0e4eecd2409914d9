"""Run work on any executor, in order, with a bounded amount in flight."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from denota.errors import DenotaError, require_extra
from denota.support.cancel import checkpoint

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    executor: Executor | None = None  # None works in this process
    count: int = 1

    def map(self, work: Callable[[T], R], tasks: Iterable[T]) -> Generator[R, None, None]:
        if self.executor is None:
            for task in tasks:
                checkpoint()
                yield work(task)
            return
        pending: deque[Future[R]] = deque()
        try:
            for task in tasks:
                checkpoint()
                with children_deaf_to_ctrl_c():  # A pool starts its processes as it needs them.
                    pending.append(self.executor.submit(work, task))
                if len(pending) > 2 * self.count:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenProcessPool as error:
            raise DenotaError(
                "A worker process died, perhaps for lack of memory. Try fewer --jobs."
            ) from error
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def workers(jobs: int, scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler:
        with _cluster(scheduler) as cluster:
            yield cluster
        return
    if jobs == 1:
        yield Workers()
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield Workers(pool, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(scheduler: str) -> Iterator[Workers]:
    """Dask gives a dead worker's tasks to another."""
    require_extra("dask", "distributed")
    import distributed

    dask: Any = distributed
    try:
        client = dask.Client(scheduler, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DenotaError(f"No Dask scheduler answers at {scheduler}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (TimeoutError, dask.KilledWorker) as error:
            raise DenotaError(
                f"The cluster at {scheduler} has no workers, or they keep dying: {error}"
            ) from error


@contextmanager
def children_deaf_to_ctrl_c() -> Iterator[None]:
    """A process that starts in this block never hears it, where it would print a traceback while it loads.

    This process hears it when the block ends, or sooner through another thread.
    """
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Its own start would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it when it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
