"""The entries of the user's lists that the texts name, or nearly do."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from denota.collection.database import Database
from denota.collection.finding import Merges
from denota.collection.mentions import DOUBTFUL
from denota.formats.write.names import as_name


class Status(StrEnum):
    SURE = "sure"
    DOUBTFUL = "doubtful"
    NEAR_MISS = "near miss"

    @classmethod
    def of(cls, confidence: float | None) -> "Status":
        return cls.NEAR_MISS if confidence is None else cls.DOUBTFUL if confidence < DOUBTFUL else cls.SURE


class Counted(NamedTuple):
    """The tables that say which mentions count. A report has its own."""

    appearances: str = "appearances"
    mentions: str = "(SELECT * FROM mentions WHERE NOT repeated)"
    period: str = "NULL"  # in SQL, from a document's `date`


class Where(NamedTuple):
    """A mention's place."""

    document: int
    start: int
    end: int


@dataclass(slots=True)
class NearMiss:
    spelling: str
    entity: int  # that it has instead
    probability: float
    mentions: int
    first: Where


@dataclass(slots=True)
class ListHit:
    entry: int
    period: str | None
    mentions: int = 0
    documents: int = 0
    first: str | None = None
    last: str | None = None
    confidence: float | None = None
    surest: Where | None = None
    near_misses: list[NearMiss] = field(default_factory=list)  # the likeliest first

    @property
    def status(self) -> Status:
        return Status.of(self.confidence)

    @property
    def evidence(self) -> Where:
        return self.surest or self.near_misses[0].first

    @property
    def near_spellings(self) -> list[tuple[str, int]]:
        counts = Counter[str]()
        for each in self.near_misses:
            counts[each.spelling] += each.mentions
        return list(counts.items())

    @property
    def rank(self) -> tuple[Any, ...]:
        likeliest = self.confidence or self.near_misses[0].probability
        when = self.period is None, self.period
        return *when, list(Status).index(self.status), -self.documents, -self.mentions, -likeliest, self.entry


def hits_of(database: Database, entries: Collection[int], counted: Counted) -> list[ListHit]:
    """In their order of rank. An entry that has neither a mention nor a near miss is left out."""
    given = {"entries": json.dumps(list(entries))}
    # With one max, SQLite takes `document` from the row that has it. So the dates have a query of their own.
    own = f"""FROM json_each(:entries) CROSS JOIN {counted.appearances} a ON a.entity = value
    CROSS JOIN documents ON documents.key = document WHERE a.mentions GROUP BY 1, 2"""
    query = f"SELECT entity, {counted.period}, sum(a.mentions), count(*), min(date), max(date), max(confidence) {own}"
    hits = {row[:2]: ListHit(*row) for row in database.execute(query, given)}
    # Confidences have three decimals, so the small terms only break ties: for more mentions, then for a longer name.
    query = f"SELECT entity, {counted.period}, document, max(confidence + min(a.mentions, 99) / 1e6) {own}"
    surest = {
        (entry, document): hits[entry, period]
        for entry, period, document, _ in database.execute(query, given)
    }
    query = f"""SELECT entity, document, start, "end", max(confidence + length(text) / 1e7) FROM {counted.mentions}
    WHERE document IN (SELECT value FROM json_each(:documents)) AND +entity IN (SELECT value FROM json_each(:entries))
    AND NOT demonym GROUP BY 1, 2"""
    documents = json.dumps([document for _, document in surest])
    for entry, document, start, end, _ in database.execute(query, given | {"documents": documents}):
        if hit := surest.get((entry, document)):
            hit.surest = Where(document, start, end)
    for entry, period, near_miss in _near_misses(database, entries, counted):
        hits.setdefault((entry, period), ListHit(entry, period)).near_misses.append(near_miss)
    for hit in hits.values():
        hit.near_misses.sort(key=lambda each: (-each.probability, -each.mentions, each.spelling))
    return sorted(hits.values(), key=lambda hit: hit.rank)


def not_kept_apart(database: Database) -> str:
    """A condition on `near_misses`."""
    pairs = [f"({min(each)}, {max(each)})" for each in Merges(database).kept_apart]
    return f"(min(entry, entity), max(entry, entity)) NOT IN (VALUES {', '.join(pairs)})" if pairs else "TRUE"


def _near_misses(
    database: Database, entries: Collection[int], counted: Counted
) -> Iterator[tuple[int, str | None, NearMiss]]:
    resembled: dict[tuple[int, str], dict[int, float]] = {}
    query = f"""SELECT entity, name, entry, probability FROM near_misses
    WHERE entry IN (SELECT value FROM json_each(?)) AND {not_kept_apart(database)}"""
    for entity, name, entry, probability in database.execute(query, (json.dumps(list(entries)),)):
        resembled.setdefault((entity, name), {})[entry] = probability
    others: Sequence[int] = sorted({entity for entity, _ in resembled})
    query = f"""SELECT {counted.period}, entity, text, count(*), min(document), start, "end"
    FROM {counted.mentions} CROSS JOIN documents ON key = document
    WHERE document IN (SELECT document FROM appearances WHERE entity IN (SELECT value FROM json_each(?1)))
    AND +entity IN (SELECT value FROM json_each(?1)) AND confidence < 1 AND NOT demonym GROUP BY 1, 2, 3"""
    for period, entity, text, count, *where in database.execute(query, (json.dumps(others),)):
        for entry, probability in resembled.get((entity, as_name(text)), {}).items():
            yield entry, period, NearMiss(as_name(text), entity, probability, count, Where(*where))
