"""Each report as a table. The commonest come first, and with a period, the earliest."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

from denota.collection.database import value
from denota.collection.mentions import rows_of
from denota.collection.report.selection import Selection
from denota.collection.timeline import PERIODS
from denota.documents import LinkedDocument, id_text
from denota.formats.write.mentions import COLUMN_TYPES, PLACES, mention_cells
from denota.formats.write.tally import context_of

_OF_ENTITY = ("description", "url", "qid", "lat", "lon", "region", "country")
_NAMES_LISTED = 10
TYPES = COLUMN_TYPES | dict.fromkeys(
    ["mentions", "documents", "demonyms", "entities", "page", "correction"], int
)


class ReportTable(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]

    def records(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.header, row, strict=True)) for row in self.rows)

    def first(self, count: int | None, *, each_date: bool) -> "ReportTable":
        if not each_date:
            return ReportTable(self.header, islice(self.rows, count))
        periods = groupby(self.rows, itemgetter(0))
        return ReportTable(self.header, (row for _, rows in periods for row in islice(rows, count)))


def _queried(selection: Selection, by: str | None, query: str, **arguments: Any) -> ReportTable:
    """The query's first column is the period, which is `{period}` in it."""
    period = f"substr(date, 1, {PERIODS[by]})" if by else "NULL"
    cursor = selection.database.execute(query.format(period=period), arguments)
    first = 0 if by else 1
    return ReportTable(
        ["date", *(each[0] for each in cursor.description[1:])][first:], (row[first:] for row in cursor)
    )


def entities(selection: Selection, by: str | None, least: int, *, placed: bool = False) -> ReportTable:
    query = f"""SELECT period, iif(unknown, NULL, id) entity, iif(unknown, id, NULL) cluster, name, type,
        s.mentions, s.documents, s.demonyms, first, last, {", ".join(_OF_ENTITY)}
    FROM (
        SELECT {{period}} period, entity key, sum(mentions) mentions, sum(mentions > 0) documents,
            sum(demonyms) demonyms, min(iif(mentions, date, NULL)) first, max(iif(mentions, date, NULL)) last
        FROM counted JOIN dated USING (document) WHERE of_type AND wanted GROUP BY 1, 2
    ) s JOIN entities USING (key)
    WHERE s.documents >= :least AND (NOT :placed OR (lat NOT NULL AND lon NOT NULL))
    ORDER BY period NULLS LAST, s.documents DESC, s.mentions DESC, s.demonyms DESC, name, id"""
    return _queried(selection, by, query, least=least, placed=placed)


def places(selection: Selection, by: str | None, least: int) -> ReportTable:
    return entities(selection, by, least, placed=True)


def pairs(selection: Selection, by: str | None, least: int, among: int | None = None) -> ReportTable:
    """Of the `among` commonest entities. One that was asked for is on the left, and may be of any type."""
    entities = _place_entities(selection, least)
    return _pairs_among(selection, by, least, among or entities)


def top_pairs(selection: Selection, least: int, count: int) -> ReportTable:
    """The first of `pairs`. A book has millions, so they are sought among ever more of the commonest entities."""
    database, entities, among = selection.database, _place_entities(selection, least), 2 * count
    while True:
        table = _pairs_among(selection, None, least, among)
        found = ReportTable(table.header, list(islice(table.rows, count)))
        rows = list(found.records())
        if among >= entities:
            return found
        if len(rows) == count:
            query = "SELECT sum(place) FROM paired JOIN entities ON key = entity WHERE id IN (?, ?)"
            places = value(database, query, rows[-1]["id_1"], rows[-1]["id_2"])
            # The best that a pair with any other entity could do.
            documents = value(database, "SELECT max(documents) FROM paired WHERE place > ?", among)
            if (rows[-1]["documents"], -places) > (documents, -(among + 2)):
                return found
        among *= 4


def _place_entities(selection: Selection, least: int) -> int:
    """Fills the table `paired`, and returns its size."""
    database = selection.database
    database.execute(
        "CREATE TEMP TABLE paired (entity INTEGER PRIMARY KEY, documents INTEGER, place INTEGER)"
    )
    return database.execute(
        """INSERT INTO paired SELECT entity, count(*), row_number() OVER (ORDER BY wanted DESC, count(*) DESC, entity)
        FROM counted WHERE mentions AND (of_type OR (wanted AND :by_entity))
        GROUP BY entity HAVING count(*) >= :least""",
        {"least": least, "by_entity": bool(selection.filters.entities)},
    ).rowcount


def _pairs_among(selection: Selection, by: str | None, least: int, among: int) -> ReportTable:
    query = """SELECT period, a.id id_1, a.name name_1, a.type type_1, b.id id_2, b.name name_2, b.type type_2, s.documents
    FROM (
        SELECT {period} period, x.entity one, y.entity other, count(*) documents, p.place + q.place places
        FROM counted x CROSS JOIN paired p ON p.entity = x.entity CROSS JOIN dated d ON d.document = x.document
        CROSS JOIN counted y ON y.document = x.document CROSS JOIN paired q ON q.entity = y.entity
        WHERE x.wanted AND x.mentions AND y.mentions AND p.place < :among AND q.place BETWEEN p.place + 1 AND :among
        GROUP BY 1, 2, 3 HAVING count(*) >= :least
    ) s JOIN entities a ON a.key = one JOIN entities b ON b.key = other
    ORDER BY period NULLS LAST, s.documents DESC, places, one"""
    return _queried(selection, by, query, least=least, among=among)


def counts_by_id(selection: Selection) -> dict[str, dict[str, int]]:
    query = """SELECT id, sum(c.mentions), count(*) FROM counted c JOIN entities ON key = entity
    WHERE c.mentions GROUP BY entity"""
    return {
        own: {"mentions": named, "documents": held} for own, named, held in selection.database.execute(query)
    }


def counts_by_date(selection: Selection, by: str) -> ReportTable:
    query = """SELECT {period} period, sum(mentions) mentions, count(*) documents FROM (
        SELECT date, (SELECT coalesce(sum(mentions), 0) FROM counted c
            WHERE c.document = dated.document AND of_type AND wanted) mentions FROM dated
    ) WHERE mentions OR :all GROUP BY 1 ORDER BY period NULLS LAST"""
    return _queried(selection, by, query, all=not (selection.filters.types or selection.filters.entities))


def mentions(selection: Selection) -> ReportTable:
    """`denota correct` reads its rows."""

    def rows() -> Iterator[list[Any]]:
        for document in selection.documents(wanted_only=True):
            own_id = id_text(document.id)
            date = value(selection.database, "SELECT date FROM documents WHERE id = ?", own_id)
            for each in document.mentions:
                places = (getattr(each, field) for field in PLACES)
                yield [
                    own_id,
                    date,
                    *mention_cells(each),
                    *places,
                    each.correction,
                    context_of(document.text, each),
                ]

    return ReportTable(["document", "date", *COLUMN_TYPES, *PLACES, "correction", "context"], rows())


def documents(selection: Selection) -> ReportTable:
    def row(document: LinkedDocument) -> list[Any]:
        own_id = id_text(document.id)
        query = "SELECT key, date, title FROM documents WHERE id = ?"
        key, date, title = selection.database.execute(query, (own_id,)).fetchone()
        demonyms = {(each.start, each.end) for each in rows_of(selection.database, key) if each.demonym}
        named = Counter(
            (each.entity or each.cluster, each.name)
            for each in document.mentions
            if (each.start, each.end) not in demonyms
        )
        names = [name for (_, name), _ in named.most_common(_NAMES_LISTED)]
        return [own_id, date, title, document.lang, named.total(), len(named), names]

    return ReportTable(
        ["id", "date", "title", "lang", "mentions", "entities", "names"], map(row, selection.documents())
    )
