"""The part of a collection that a report is of."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from denota.collection.database import Database, column
from denota.collection.documents import linked_documents
from denota.collection.entities import stored_entity
from denota.collection.entity_filter import EntityFilter
from denota.collection.finding import key_meant
from denota.collection.timeline import between, read_date
from denota.documents import LinkedDocument


@dataclass(frozen=True, kw_only=True)
class Filters(EntityFilter):
    entities: Sequence[str] = ()  # ids or names, as are the next
    together_with: Sequence[str] = ()
    since: str | None = None
    until: str | None = None
    min_confidence: float = 0.0
    with_repeats: bool = False


class Selection:
    """Fills temporary tables, for one transaction.

    `dated` has the documents, the view `chosen` their mentions that count, and `counted` the sums of those for each
    entity in each document. There a row `fits` if its entity passes the `EntityFilter`, and is `wanted` if it is one
    of `entities`, or none was asked for.
    """

    def __init__(self, database: Database, filters: Filters) -> None:
        self.database, self.filters = database, filters
        self.wanted, self._needed = (
            [key_meant(database, name) for name in each] for each in (filters.entities, filters.together_with)
        )
        self._asked_for = self.wanted
        is_within, dates = between(filters.since, filters.until)
        database.execute("CREATE TEMP TABLE dated (document INTEGER PRIMARY KEY, date TEXT)")
        database.execute(f"INSERT INTO dated SELECT key, date FROM documents WHERE {is_within}", dates)
        database.execute(
            f"""CREATE TEMP VIEW chosen AS SELECT mentions.* FROM dated JOIN mentions USING (document)
            WHERE confidence >= {filters.min_confidence:.6f} AND (NOT repeated OR {filters.with_repeats})"""
        )
        for key in self._needed:
            self._keep_documents_naming([key])
        database.execute(
            """CREATE TEMP TABLE counted (document INTEGER, entity INTEGER, mentions, demonyms, confidence, fits, wanted,
            PRIMARY KEY (document, entity)) WITHOUT ROWID"""
        )
        fits, arguments = filters.sql(database)
        database.execute(
            f"""INSERT INTO counted SELECT document, entity, sum(NOT demonym), sum(demonym),
                max(iif(demonym, NULL, confidence)), coalesce({fits}, FALSE),
                :wanted = '[]' OR entity IN (SELECT value FROM json_each(:wanted))
            FROM chosen JOIN entities e ON e.key = entity GROUP BY document, entity""",
            arguments | {"wanted": json.dumps(self.wanted)},
        )

    def _keep_documents_naming(self, keys: list[int]) -> None:
        self.database.execute(
            """DELETE FROM dated WHERE document NOT IN (
            SELECT document FROM chosen WHERE entity IN (SELECT value FROM json_each(?)) AND NOT demonym)""",
            (json.dumps(keys),),
        )

    def widen_to_companions(self) -> None:
        """From the entities that were asked for, to all that is in their documents."""
        if self.wanted:
            self._keep_documents_naming(self.wanted)
            self.database.execute("DELETE FROM counted WHERE document NOT IN (SELECT document FROM dated)")
            self.database.execute("UPDATE counted SET fits = fits OR wanted, wanted = TRUE")
            self.wanted = []

    @property
    def is_narrowed(self) -> bool:
        return self.filters.narrows or bool(self.wanted)

    def keys(self) -> list[int]:
        """Of the documents. Under a filter of entities, only those that name one."""
        if self.is_narrowed:
            query = "SELECT DISTINCT document FROM counted WHERE fits AND wanted AND mentions ORDER BY 1"
            return column(self.database, query)
        return column(self.database, "SELECT document FROM dated")

    def documents(self, *, wanted_only: bool = False) -> Iterator[LinkedDocument]:
        """With their mentions of the right entities and confidence. Repeats are among them, and marked."""
        types, least = self.filters.types, self.filters.min_confidence
        ids = self._ids(replace(self.filters, types=()), self.wanted if wanted_only else [])
        for document in linked_documents(self.database, self.keys()):
            kept = (
                each
                for each in document.mentions
                if each.confidence >= least
                and (not types or each.type in types)
                and (ids is None or (each.entity or each.cluster) in ids)
            )
            yield replace(document, mentions=tuple(kept))

    def _ids(self, fitting: EntityFilter, keys: list[int]) -> set[str] | None:
        """None if all would do."""
        if not (fitting.narrows or keys):
            return None
        fits, arguments = fitting.sql(self.database)
        found = self.database.execute(f"SELECT id, key FROM entities e WHERE {fits}", arguments)
        return {entity_id for entity_id, key in found if not keys or key in keys}

    def in_words(self) -> list[str]:
        filters = self.filters
        wanted, needed = (
            [stored_entity(self.database, key).entity.name for key in keys]
            for keys in (self._asked_for, self._needed)
        )
        said = {
            "of the type": ", ".join(filters.types),
            "of the kind": ", ".join(filters.kinds),
            "in": ", ".join(filters.countries).upper(),
            "with": ", ".join(filters.cells),
            "around": ", ".join(wanted),
            "in documents that name": " and ".join(needed),
            "from": read_date(filters.since),
            "to": read_date(filters.until),
            "with a confidence of at least": filters.min_confidence,
        }
        phrases = [f"{words} {given}" for words, given in said.items() if given]
        return [*phrases, "with repeats"] if filters.with_repeats else phrases
