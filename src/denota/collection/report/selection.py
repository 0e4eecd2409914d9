"""The part of a collection that a report is of."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from denota.collection.database import Database, column
from denota.collection.dates import date_of, widest_end, widest_start
from denota.collection.documents import linked_documents
from denota.collection.entities import stored_entity
from denota.collection.finding import key_meant
from denota.documents import LinkedDocument
from denota.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class Filters:
    types: Sequence[str] = ()
    entities: Sequence[str] = ()  # ids or names, as are the next
    together_with: Sequence[str] = ()
    since: str | None = None
    until: str | None = None
    min_confidence: float = 0.0


class Selection:
    """Fills two temporary tables, for one transaction.

    `dated` has the documents, and `counted` the sure enough mentions of each entity in each of those. A row is
    `of_type` and `wanted` if its entity passes the filter by type, and by entity.
    """

    def __init__(self, database: Database, filters: Filters) -> None:
        self.database, self.filters = database, filters
        self._wanted, self._needed = (
            [key_meant(database, name) for name in each] for each in (filters.entities, filters.together_with)
        )
        since, until = _date(filters.since), _date(filters.until)
        given = {
            "types": json.dumps(list(filters.types)),
            "wanted": json.dumps(self._wanted),
            "since": since and widest_start(since),
            "until": until and widest_end(until),
            "least": filters.min_confidence,
        }
        database.execute("CREATE TEMP TABLE dated (document INTEGER PRIMARY KEY, date TEXT)")
        database.execute(
            """INSERT INTO dated SELECT key, date FROM documents
            WHERE (:since IS NULL OR date >= :since) AND (:until IS NULL OR date || '~' <= :until || '~')""",
            given,
        )
        for key in self._needed:
            database.execute(
                """DELETE FROM dated WHERE NOT EXISTS (SELECT 1 FROM mentions m
                WHERE m.document = dated.document AND entity = ? AND confidence >= ? AND NOT demonym)""",
                (key, filters.min_confidence),
            )
        database.execute(
            """CREATE TEMP TABLE counted (document INTEGER, entity INTEGER, mentions, demonyms, of_type, wanted,
            PRIMARY KEY (document, entity)) WITHOUT ROWID"""
        )
        database.execute(
            """INSERT INTO counted SELECT document, entity, sum(NOT demonym), sum(demonym),
                :types = '[]' OR e.type IN (SELECT value FROM json_each(:types)),
                :wanted = '[]' OR entity IN (SELECT value FROM json_each(:wanted))
            FROM dated JOIN mentions USING (document) JOIN entities e ON e.key = entity
            WHERE confidence >= :least GROUP BY document, entity""",
            given,
        )

    def keys(self) -> list[int]:
        """Of the documents. Under a filter by type or entity, only those that name one."""
        if self.filters.types or self._wanted:
            query = "SELECT DISTINCT document FROM counted WHERE of_type AND wanted AND mentions ORDER BY 1"
            return column(self.database, query)
        return column(self.database, "SELECT document FROM dated")

    def documents(self, *, wanted_only: bool = False) -> Iterator[LinkedDocument]:
        """With their mentions of the right types and confidence."""
        types, least = self.filters.types, self.filters.min_confidence
        ids = {stored_entity(self.database, key).entity.id for key in self._wanted if wanted_only}
        for document in linked_documents(self.database, self.keys()):
            kept = (
                each
                for each in document.mentions
                if each.confidence >= least
                and (not types or each.type in types)
                and (not ids or (each.entity or each.cluster) in ids)
            )
            yield replace(document, mentions=tuple(kept))

    def in_words(self) -> list[str]:
        filters = self.filters
        wanted, needed = (
            [stored_entity(self.database, key).entity.name for key in keys]
            for keys in (self._wanted, self._needed)
        )
        said = {
            "of the type": ", ".join(filters.types),
            "only": ", ".join(wanted),
            "in documents that name": " and ".join(needed),
            "from": _date(filters.since),
            "to": _date(filters.until),
            "with a confidence of at least": filters.min_confidence,
        }
        return [f"{words} {given}" for words, given in said.items() if given]


def _date(given: str | None) -> str | None:
    date, lost = date_of({"date": given})
    if lost:
        raise UsageError(
            f"{given!r} is not a date that can be read in only one way. Write 2024-03-31, 2024-03 or 2024."
        )
    return date
