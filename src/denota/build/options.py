"""What a build can be asked for."""

from dataclasses import dataclass

DEFAULT_MEMORY = 4 << 30


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    lang: str | None = None
    jobs: int = 1
    indexes: frozenset[str] = frozenset()
    memory: int = DEFAULT_MEMORY
