"""What `denota serve` was asked for. It reaches worker processes through the environment."""

import json
import os
from dataclasses import asdict, dataclass, field

COLLECTION = "/collection"
"""The explorer's routes start with this."""
_VARIABLE = "DENOTA_SERVE"
_UPLOAD_ROUTES = ("/api/files", "/page/files", "/collection/files")
_FILE_BYTES_PER_CHARACTER = 25  # Most of a file is fonts and pictures.


@dataclass(frozen=True, kw_only=True)
class Config:
    kbs: list[str] = field(default_factory=list)
    recognizer: str | None = None
    max_body: int = 1_000_000
    max_queue: int = 64
    origins: list[str] = field(default_factory=list)
    hosts: list[str] = field(default_factory=lambda: ["127.0.0.1", "localhost", "::1"])
    is_public: bool = False  # so that it answers to any host name
    collection: str | None = None
    writable: bool = False

    def most_bytes(self, route: str) -> int:
        return self.max_body * (_FILE_BYTES_PER_CHARACTER if route.endswith(_UPLOAD_ROUTES) else 1)

    def export(self) -> None:
        os.environ[_VARIABLE] = json.dumps(asdict(self))

    @classmethod
    def imported(cls) -> "Config":
        return cls(**json.loads(os.environ[_VARIABLE]))
