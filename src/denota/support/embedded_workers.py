"""Worker processes inside someone else's program.

The standard library's would run its script again, and cannot be sent what a notebook defined. loky's do neither.
"""

import os
import pickle
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from denota.errors import UsageError
from denota.support.workers import Workers

T = TypeVar("T")
R = TypeVar("R")

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # It would take the pages of a mapped KB for a leak.
}
_pickled_work = b""  # in a worker


def map_in_processes(work: Callable[[T], R], tasks: Iterable[T], jobs: int) -> Generator[R, None, None]:
    """Like `map`, down to when an error is raised, but a few tasks ahead. Each process is sent `work` once."""
    failures: list[Exception] = []

    def until_failure() -> Iterator[T]:
        try:
            yield from tasks
        except Exception as error:
            failures.append(error)

    with _processes(work, jobs) as pool, closing(pool.map(_do, until_failure())) as done:
        yield from done
    if failures:
        raise failures[0]


@contextmanager
def _processes(work: Callable[[T], R], jobs: int) -> Iterator[Workers]:
    import cloudpickle
    from loky import ProcessPoolExecutor

    try:
        pickled = cloudpickle.dumps(work)
    except (pickle.PicklingError, TypeError) as error:
        raise UsageError(
            f"With jobs, your own recogniser or ranker is sent to other processes, and this cannot be: {error}."
        ) from error
    lifeline, held = Pipe(duplex=False)
    with lifeline, held:
        environment = {name: os.environ.get(name, value) for name, value in _ENVIRONMENT.items()}
        pool = ProcessPoolExecutor(jobs, initializer=_start, initargs=(pickled, lifeline), env=environment)
        interrupted = False
        try:
            yield Workers(pool, jobs)
        except KeyboardInterrupt:
            interrupted = True
            raise
        finally:
            pool.shutdown(kill_workers=interrupted)


def _start(pickled: bytes, lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it when it is killed, as a notebook's kernel often is."""
    global _pickled_work
    _pickled_work = pickled
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@cache
def _work() -> Any:
    """Loaded by the first task, since an error as a worker starts would not reach the caller."""
    return pickle.loads(_pickled_work)


def _do(task: Any) -> Any:
    return _work()(task)
