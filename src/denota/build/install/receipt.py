"""What `denota get` remembers about a KB that it installed."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from denota.kb.folder import RECEIPT
from denota.support.files import replacing


@dataclass(frozen=True)
class Receipt:
    size: str | None = None  # of a Wikipedia that was built here
    # Digests of what an archive brought, by id and by file name. Whatever differs from them is the user's own.
    additions: dict[str, str] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Receipt":
        try:
            return cls(**json.loads((folder / RECEIPT).read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()  # Then all is the user's own, and nothing is lost.

    def write(self, folder: Path) -> None:
        if self != Receipt.read(folder):
            with replacing(folder / RECEIPT) as temporary:
                temporary.write_text(json.dumps(asdict(self)), encoding="utf-8")
