"""What `denota serve` was asked for. It reaches worker processes through the environment."""

import json
import os
from dataclasses import asdict, dataclass, field

_VARIABLE = "DENOTA_SERVE"


@dataclass(frozen=True, kw_only=True)
class Config:
    kbs: list[str] = field(default_factory=list)
    recognizer: str | None = None
    max_body: int = 1_000_000
    max_queue: int = 64
    origins: list[str] = field(default_factory=list)
    hosts: list[str] = field(default_factory=lambda: ["127.0.0.1", "localhost", "::1"])  # or "*"

    def export(self) -> None:
        os.environ[_VARIABLE] = json.dumps(asdict(self))

    @classmethod
    def imported(cls) -> "Config":
        return cls(**json.loads(os.environ[_VARIABLE]))
