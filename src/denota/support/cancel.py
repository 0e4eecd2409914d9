"""Let whoever waits for a long job give it up part-way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


def checkpoint() -> None:
    """Call it often in a loop whose length grows with the input."""
    _check.get()()


@contextmanager
def cancellable(check: Callable[[], None]) -> Iterator[None]:
    """Within the block, each checkpoint calls `check`, which raises if the job is no longer wanted."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)
