"""Go through a stream more than once, without holding it in memory."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


@contextmanager
def kept_on_disk(items: Iterable[Item]) -> Iterator[Callable[[], Iterator[Item]]]:
    """Reads them all at once. Each call of what it gives starts from the first again."""
    with tempfile.TemporaryFile() as file:
        count = 0
        for item in items:
            pickle.dump(item, file)
            count += 1

        def again() -> Iterator[Item]:
            file.seek(0)
            return (pickle.load(file) for _ in range(count))

        yield again
