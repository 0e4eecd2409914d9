"""Run work in other processes or on a cluster, in order, with a bounded amount in flight.

The processes are loky's. The standard library's would run the caller's script again, and cannot be sent what a
notebook defined.
"""

import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from denota.errors import DenotaError, UsageError, require_extra
from denota.support.cancel import checkpoint

T = TypeVar("T")
R = TypeVar("R")

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # It would take the pages of a mapped KB for a leak.
}
# In a worker.
_pickled_work = b""
_cores_of_pool: AbstractContextManager[Any] | None = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def spare_cores(jobs: int) -> AbstractContextManager[Any]:
    """Hold it while another program runs. No more than `jobs` then do, among all the processes of a pool."""
    return _cores_of_pool or threading.Semaphore(jobs)


@dataclass(frozen=True)
class Workers:
    executor: Executor | None = None  # None works in this process
    count: int = 1

    def map(self, work: Callable[[T], R], tasks: Iterable[T], ahead: int = 0) -> Generator[R, None, None]:
        """`ahead` is how many further tasks to work on while the caller is busy."""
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
                if len(pending) > 2 * self.count + ahead:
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
def workers(jobs: int, scheduler: str | None = None, pickled_work: bytes = b"") -> Iterator[Workers]:
    if scheduler:
        with _cluster(scheduler) as cluster:
            yield cluster
    elif jobs == 1 and not pickled_work:
        yield Workers()
    else:
        with _processes(jobs, pickled_work) as pool:
            yield pool


def map_in_order(
    work: Callable[[T], R], tasks: Iterable[T], jobs: int, scheduler: str | None = None, ahead: int = 0
) -> Generator[R, None, None]:
    """Like `map`, down to when an error is raised, but a few tasks ahead. Each process loads `work` once.

    With `ahead`, even one job has a process of its own.
    """
    failures: list[Exception] = []

    def until_failure() -> Iterator[T]:
        try:
            yield from tasks
        except Exception as error:
            failures.append(error)

    pickled = _pickled(work) if jobs > 1 or scheduler or ahead else b""
    if scheduler:
        # Its workers outlive a run, and the next must not get work that misses what changed in between.
        work = partial(_do_clusters_work, pickled, os.urandom(8))
    elif pickled:
        work = _do_sent_work
    with (
        workers(jobs, scheduler, pickled) as pool,
        closing(pool.map(work, until_failure(), ahead)) as done,
    ):
        yield from done
    if failures:
        raise failures[0]


def map_in_threads(work: Callable[[T], R], tasks: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """In order, for work that mostly waits for another program."""
    with ThreadPoolExecutor(jobs) as threads:
        yield from Workers(threads, jobs).map(work, tasks)


def _pickled(work: Callable[[T], R]) -> bytes:
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(work))
    except (pickle.PicklingError, TypeError) as error:
        raise UsageError(
            f"With jobs, your own recogniser or ranker is sent to other processes, and this cannot be: {error}."
        ) from error


@contextmanager
def _processes(jobs: int, pickled_work: bytes) -> Iterator[Workers]:
    from loky import ProcessPoolExecutor
    from loky.backend import get_context

    lifeline, held = Pipe(duplex=False)
    with lifeline, held:
        environment = {name: os.environ.get(name, value) for name, value in _ENVIRONMENT.items()}
        pool = ProcessPoolExecutor(
            jobs,
            initializer=_start,
            initargs=(pickled_work, lifeline, get_context().Semaphore(jobs)),
            env=environment,
        )
        interrupted = False
        try:
            yield Workers(pool, jobs)
        except KeyboardInterrupt:
            interrupted = True
            raise
        finally:
            pool.shutdown(kill_workers=interrupted)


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


def _start(pickled_work: bytes, lifeline: Connection, cores_of_pool: AbstractContextManager[Any]) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it when it is killed, as a notebook's kernel often is."""
    global _pickled_work, _cores_of_pool
    _pickled_work, _cores_of_pool = pickled_work, cores_of_pool
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@lru_cache(2)
def _loaded(pickled_work: bytes, run: bytes) -> Any:
    """By the first task, since an error as a worker starts would not reach the caller."""
    return pickle.loads(pickled_work)


def _do_sent_work(task: Any) -> Any:
    return _loaded(_pickled_work, b"")(task)


def _do_clusters_work(pickled_work: bytes, run: bytes, task: Any) -> Any:
    return _loaded(pickled_work, run)(task)
