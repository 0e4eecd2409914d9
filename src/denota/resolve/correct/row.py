"""One row of corrections. The rows of one decision share a number, and differ only in where they hold."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from denota.kb.additions import GENERATED_PREFIX
from denota.resolve.cluster.ids import cluster_id
from denota.support.safe import to_json
from denota.text.normalize import fold

NIL, IGNORE, NAME = "NIL", "IGNORE", "NAME"
"""In place of an entity: someone else, no name, and a name whose entity is left to the linker."""
NONE = "NONE"
"""In place of a label or a description, it removes one."""
COLUMNS = (
    *("name", "entity", "document", "start", "end", "type", "label", "description", "not_same_as"),
    *("every", "new_id", "unknown_names"),
)
_CLUSTER = re.compile(r"NIL[0-9]{18}")


class UnknownName(NamedTuple):
    """A name that only this unknown had when it was corrected. It finds the unknown once a KB has a namesake."""

    cluster: str
    name: str  # empty if it had none of its own
    type: str
    any_type: bool  # False if the KBs had the name already, for something of another type


@dataclass(frozen=True, slots=True)
class Correction:
    name: str  # a mention's text, or an id. With a span, it may be empty
    entity: str | None = None  # an id, NIL, IGNORE or NAME. None leaves the answer as it is
    document: str | None = None
    start: int | None = None
    end: int | None = None
    type: str | None = None
    label: str | None = None  # of an unknown, as is the description
    description: str | None = None
    not_same_as: str | None = None
    # Which of the two `name` is. Such a row holds for every mention that has it, whatever was decided before.
    every: Literal["name", "entity"] | None = None
    new_id: str | None = None  # of the unknown that NIL makes
    unknown_names: tuple[UnknownName, ...] = field(default=(), compare=False)
    number: int = field(default=0, compare=False)  # Higher ones come later.

    @property
    def cells(self) -> list[Any]:
        """In the order of `COLUMNS`."""
        cells = {name: getattr(self, name) for name in COLUMNS}
        cells["unknown_names"] = to_json(self.unknown_names) if self.unknown_names else None
        return list(cells.values())

    @property
    def subject(self) -> tuple[str, str | None, int | None]:
        return fold(self.name), self.document, self.start

    @property
    def target(self) -> str | None:
        """An id or IGNORE. Someone else is a cluster of their own, which is the same in every run."""
        if self.entity == NIL:
            return self.new_id or cluster_id(ascii(self.subject))
        return None if self.entity == NAME else self.entity

    @property
    def ids(self) -> list[str]:
        """All that it says that may be an entity's id."""
        named = [self.name if self.every != "name" else None, self.target, self.not_same_as]
        return [each for each in named if each and each != IGNORE]


def parse_unknown_names(cell: str | None) -> tuple[UnknownName, ...]:
    return tuple(
        UnknownName(str(cluster), str(name), str(kind), bool(any_type))
        for cluster, name, kind, any_type in json.loads(cell or "[]")
    )


def is_cluster(entity_id: str) -> bool:
    return bool(_CLUSTER.fullmatch(entity_id))


def entry_id(cluster: str) -> str:
    """What a named unknown is called in an entity file, and so in a KB that it was added to."""
    return f"{GENERATED_PREFIX}{cluster}"


def cluster_of_entry(entity_id: str) -> str | None:
    """Undoes `entry_id`."""
    cluster = entity_id.removeprefix(GENERATED_PREFIX)
    return cluster if is_cluster(cluster) else None
