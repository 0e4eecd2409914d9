"""What a build can be asked for, and how its memory is shared out."""

import re
from dataclasses import dataclass

from denota.errors import UsageError

DEFAULT_MEMORY = 4 * 10**9
_LEAST_MEMORY = 10**9
_WORKER_MEMORY = 400 * 10**6
# The interpreter, its libraries, and the pieces of a table on their way to disk.
_COORDINATOR_MEMORY = 550 * 10**6


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    lang: str | None = None
    lang_is_guess: bool = False
    jobs: int = 1
    threads: int = 1  # DuckDB's, where it may use more cores than the jobs do
    scheduler: str | None = None
    indexes: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()  # Pages of other types become outside entities.
    memory: int = DEFAULT_MEMORY
    replace: bool = False  # A rebuild may lose what the KB had.

    @property
    def map_jobs(self) -> int:
        return max(1, min(self.jobs, (self.memory - _COORDINATOR_MEMORY) // _WORKER_MEMORY))

    @property
    def reduce_jobs(self) -> int:
        """They leave most of the memory to DuckDB."""
        return max(1, min(self.jobs, self.memory // (3 * _WORKER_MEMORY)))

    @property
    def database_memory(self) -> int:
        """DuckDB's limit does not cover all that it allocates."""
        workers = self.reduce_jobs * _WORKER_MEMORY if self.reduce_jobs > 1 else 0
        return (self.memory - _COORDINATOR_MEMORY - workers) * 6 // 10

    @property
    def database_threads(self) -> int:
        return max(1, min(max(self.jobs, self.threads), self.database_memory // (250 * 10**6)))


def parse_memory(text: str) -> int:
    found = re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*([GM]?)(I?)B?", text.strip().upper())
    size = (
        int(float(found[1].replace(",", ".")) * (1024 if found[3] else 1000) ** (2 if found[2] == "M" else 3))
        if found
        else 0
    )
    if size < _LEAST_MEMORY:
        raise UsageError(f"--memory takes a size of 1GB or more, such as 4GB or 1500MB, and not {text!r}.")
    return size
