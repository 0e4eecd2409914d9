"""One correction."""

import re
from dataclasses import dataclass, field

from denota.cluster.ids import cluster_id
from denota.kb.additions import GENERATED_PREFIX
from denota.text.normalize import fold

NIL, IGNORE = "NIL", "IGNORE"
COLUMNS = ("name", "entity", "document", "start", "end", "type", "label", "description")
_CLUSTER = re.compile(r"NIL[0-9]{18}")


@dataclass(frozen=True, slots=True)
class Correction:
    name: str  # a mention's text, or an id. With a span, it may be empty
    entity: str | None = None  # an id, NIL or IGNORE. None leaves the answer as it is
    document: str | None = None
    start: int | None = None
    end: int | None = None
    type: str | None = None
    label: str | None = None  # of an unknown, as is the description
    description: str | None = None
    number: int = field(default=0, compare=False)  # Higher ones win.

    @property
    def cells(self) -> list[str | int | None]:
        return [getattr(self, name) for name in COLUMNS]

    @property
    def subject(self) -> tuple[str, str | None, int | None]:
        return fold(self.name), self.document, self.start

    @property
    def target(self) -> str | None:
        """Someone else is a cluster of their own, which is the same in every run."""
        return cluster_id(ascii(self.subject)) if self.entity == NIL else self.entity


def is_cluster(entity_id: str) -> bool:
    return bool(_CLUSTER.fullmatch(entity_id))


def entry_id(cluster: str) -> str:
    """What a named unknown is called in an entity file, and so in a KB that it was added to."""
    return f"{GENERATED_PREFIX}{cluster}"
