"""Mentions as a collection's rows, and back."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from denota.collection.database import Database
from denota.collection.entities import StoredEntity
from denota.collection.roles import role_reader
from denota.collection.sentences import StoredSentence
from denota.documents import Mention
from denota.pipeline.mentions import link_fields
from denota.resolve.correct.obey import Obeyed
from denota.text.normalize import without_surrogates

DOUBTFUL = 0.8
"""A mention with a lower confidence is worth a person's look."""
_SHARED = 'start, "end", text, entity, type, demonym, confidence, page, time, was_unknown'


class Row(NamedTuple):
    """schema.sql says what the columns hold."""

    start: int
    end: int
    text: str
    entity: int
    type: str
    demonym: bool
    confidence: float
    page: int | None
    time: str | None
    was_unknown: int | None = None
    correction: int | None = None
    typed: int | None = None
    natural_type: str | None = None
    moved: bool = False
    said: str = ""
    sentence: int = 0
    role: str | None = None
    repeated: bool = False

    @classmethod
    def of(cls, mention: Mention, stored: StoredEntity, was_unknown: int | None) -> "Row":
        return cls(
            mention.start,
            mention.end,
            without_surrogates(mention.text),
            stored.key,
            mention.type,
            mention.type == "MISC" and stored.entity.type == "LOC",
            mention.confidence,
            mention.page,
            mention.time and without_surrogates(mention.time),
            was_unknown,
        )

    @classmethod
    def corrected(cls, obeyed: Obeyed, stored: StoredEntity, was_unknown: int | None) -> "Row":
        mention = obeyed.mention
        row, is_natural = cls.of(mention, stored, was_unknown), mention.type == obeyed.natural_type
        return row._replace(
            demonym=row.demonym and is_natural,
            correction=mention.correction,
            typed=obeyed.typed.number if obeyed.typed else None,
            natural_type=None if is_natural else obeyed.natural_type,
            moved=obeyed.is_moved,
            said=" ".join(f"{field}:{each.number}" for field, each in (obeyed.said or {}).items()),
        )

    @property
    def of_linker(self) -> tuple[Any, ...]:
        """The columns that `uncorrected` has too."""
        return self[: self._fields.index("correction")]

    def mention(self, stored: StoredEntity) -> Mention:
        answer = (
            {"entity": None, "cluster": stored.entity.id} if stored.unknown else link_fields(stored.entity)
        )
        return Mention(
            self.start,
            self.end,
            self.text,
            self.type,
            confidence=self.confidence,
            page=self.page,
            time=self.time,
            correction=self.correction,
            repeated=bool(self.repeated) or None,
            **answer,
        )


def in_sentences(rows: Sequence[Row], sentences: Sequence[StoredSentence], text: str, lang: str) -> list[Row]:
    """Each with what its sentence says of it."""
    starts, placed = [each.start for each in sentences], []
    for row in rows:
        at = bisect_right(starts, row.start) - 1
        first, last, is_repeated = sentences[at] if at >= 0 else (row.start, row.end, False)
        role = role_reader(lang).role(text, row.start, row.end, first, last) if row.type == "PER" else None
        placed.append(row._replace(sentence=first, role=role, repeated=is_repeated))
    return placed


def doubt_of(confidence: float) -> int:
    """The chance that a doubtful answer is wrong, in thousandths, so that sums of it are exact."""
    return round(1000 * (1 - confidence)) if confidence < DOUBTFUL else 0


def rows_of(database: Database, document: int) -> list[Row]:
    query = f"""SELECT {_SHARED}, correction, typed, natural_type, moved, said, sentence, role, repeated
    FROM mentions WHERE document = ? ORDER BY number"""
    return list(map(Row._make, database.execute(query, (document,))))


def uncorrected_rows(database: Database, document: int) -> list[Row]:
    """As the linker gave them."""
    query = f"SELECT {_SHARED} FROM uncorrected WHERE document = ? ORDER BY number"
    kept = [Row(*each) for each in database.execute(query, (document,))]
    # If none was kept, then either nothing was corrected, or the linker found no name.
    return kept or [Row(*row.of_linker) for row in rows_of(database, document) if not row.correction]


def shown_mentions(
    database: Database, document: int, entity_at: Callable[[int], StoredEntity]
) -> list[Mention]:
    """With each entity's one name and type."""
    mentions = []
    for row in rows_of(database, document):
        stored = entity_at(row.entity)
        kind = row.type if row.demonym or row.typed else stored.type or row.type
        mentions.append(replace(row.mention(stored), name=stored.entity.name, type=kind))
    return mentions
