"""What a correction did, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from denota.collection.database import Database
from denota.collection.entities import keys_called, stored_entity
from denota.collection.unknown_names import written_names
from denota.kb.schema import TYPE_WORDS
from denota.resolve.correct.row import IGNORE, NAME, NIL, NONE, Correction, is_cluster

_DOCUMENTS_NAMED = 5


@dataclass(frozen=True)
class Worded:
    number: int
    made: str  # in UTC
    subject: str
    predicate: str
    scope: str  # which ends in the documents, if it has any
    documents: dict[str, int | None]  # by id, each with the start of its first span
    entity: str | None  # the id of the one that it is about now

    def __str__(self) -> str:
        ids = list(self.documents)
        more = f" and {len(ids) - _DOCUMENTS_NAMED} more" * (len(ids) > _DOCUMENTS_NAMED)
        return (
            f"{self.subject} {self.predicate}, {self.scope} {', '.join(ids[:_DOCUMENTS_NAMED])}{more}".strip()
        )


def worded(database: Database, rows: Sequence[Correction]) -> Worded:
    """Of one correction's rows."""
    row = rows[0]
    query = "SELECT made, earlier_answer FROM corrections WHERE number = ?"
    made, earlier = database.execute(query, (row.number,)).fetchone()
    # A table's name may be a mention's text and an entity's id at once.
    is_text = row.every == "name" or row.start is not None or not keys_called(database, row.name)
    subject = f"“{row.name}”" if is_text else _name(database, row.name, as_written=bool(row.label))
    if is_text and earlier and not row.entity and _name(database, earlier) != row.name:
        subject += f" ({_name(database, earlier)})"
    about = row.target if row.target != IGNORE else None
    documents = {each.document: each.start for each in reversed(rows) if each.document is not None}
    spans = "at one place" if len(rows) == 1 else f"at {len(rows)} places"
    where = f"{spans} in" if row.start is not None else "in"
    return Worded(
        row.number,
        made,
        subject,
        ", and ".join(_predicates(database, row, earlier)) or "is a name",
        f"{where} the document{'s' * (len(documents) > 1)}" if row.document else "in all documents",
        dict(reversed(documents.items())) if row.document else {},
        about or (earlier if is_text else row.name),
    )


def _predicates(database: Database, row: Correction, earlier: str | None) -> Iterator[str]:
    if row.entity == IGNORE:
        yield "is not a name"
    elif row.entity == NAME:
        yield "is a name"
    elif row.entity == NIL:
        yield f"is not {_name(database, earlier)}, but a new unknown" if earlier else "is a new unknown"
    elif row.entity and is_cluster(row.name):
        yield f"is merged into {_name(database, row.entity)}"
    elif (
        row.entity and earlier and keys_called(database, row.entity)[:1] == keys_called(database, earlier)[:1]
    ):
        yield f"is confirmed as {'the unknown ' * is_cluster(row.entity)}{_name(database, row.entity)}"
    elif row.entity:
        yield f"is {_name(database, row.entity)}" + (f", not {_name(database, earlier)}" if earlier else "")
    if row.not_same_as:
        yield f"is not the same as {_name(database, row.not_same_as)}"
    if row.type:
        yield f"has the type {TYPE_WORDS[row.type]}"
    if row.label:
        yield "has no label" if row.label == NONE else f"is called “{row.label}”"
    if row.description:
        yield "has no description" if row.description == NONE else f"is described as “{row.description}”"


def _name(database: Database, entity_id: str, *, as_written: bool = False) -> str:
    if not (keys := keys_called(database, entity_id)):
        return entity_id
    stored = stored_entity(database, keys[0])
    if not stored.unknown:
        return stored.entity.label
    written = written_names(database, stored.key) if as_written else []
    return max(written, key=len, default=stored.entity.name or entity_id)
