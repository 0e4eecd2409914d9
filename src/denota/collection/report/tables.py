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
from denota.kb.countries import country_name

_OF_ENTITY = ("description", "url", "qid", "lat", "lon", "region", "country")
_NAMES_LISTED = 10
TYPES = (
    COLUMN_TYPES
    | dict.fromkeys(
        ["mentions", "documents", "demonyms", "entities", "page", "correction", "sentences", "role_mentions"],
        int,
    )
    | {"repeated": bool}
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


def period_of(by: str | None) -> str:
    """In SQL."""
    return f"substr(date, 1, {PERIODS[by]})" if by else "NULL"


def queried(selection: Selection, by: str | None, query: str, **arguments: Any) -> ReportTable:
    """The query's first column is the period, which is `{period}` in it."""
    cursor = selection.database.execute(query.format(period=period_of(by)), arguments)
    first = 0 if by else 1
    return ReportTable(
        ["date", *(each[0] for each in cursor.description[1:])][first:], (row[first:] for row in cursor)
    )


def entities(selection: Selection, by: str | None, least: int, *, placed: bool = False) -> ReportTable:
    query = f"""SELECT s.period, iif(unknown, NULL, id) entity, iif(unknown, id, NULL) cluster, name, type,
        s.mentions, s.documents, s.demonyms, first, last, {", ".join(_OF_ENTITY)},
        kind, country_code, confidence, role, role_mentions
    FROM (
        SELECT {{period}} period, entity key, sum(mentions) mentions, sum(mentions > 0) documents,
            sum(demonyms) demonyms, min(iif(mentions, date, NULL)) first, max(iif(mentions, date, NULL)) last,
            max(confidence) confidence
        FROM counted JOIN dated USING (document) WHERE fits AND wanted GROUP BY 1, 2
    ) s JOIN entities USING (key) LEFT JOIN (
        SELECT period, entity, role, max(times) role_mentions FROM (
            SELECT {{period}} period, entity, role, count(*) times FROM chosen JOIN dated USING (document)
            WHERE role NOT NULL GROUP BY 1, 2, 3 ORDER BY 1, 2, length(role) DESC, role
        ) GROUP BY 1, 2
    ) roles ON roles.entity = key AND roles.period IS s.period
    WHERE s.documents >= :least AND (NOT :placed OR (lat NOT NULL AND lon NOT NULL))
    ORDER BY s.period NULLS LAST, s.documents DESC, s.mentions DESC, s.demonyms DESC, name, id"""
    return queried(selection, by, query, least=least, placed=placed)


def places(selection: Selection, by: str | None, least: int) -> ReportTable:
    return entities(selection, by, least, placed=True)


def countries(selection: Selection, by: str | None, least: int) -> ReportTable:
    selection.database.create_function("country_name", 1, country_name)
    query = """SELECT {period} period, country_code, country_name(country_code) name,
        sum(c.mentions) mentions, count(DISTINCT document) documents
    FROM counted c JOIN dated USING (document) JOIN entities ON key = entity
    WHERE fits AND wanted AND c.mentions AND country_code NOT NULL GROUP BY 1, 2 HAVING count(DISTINCT document) >= :least
    ORDER BY period NULLS LAST, 5 DESC, 4 DESC, 2"""
    return queried(selection, by, query, least=least)


def counts_by_id(selection: Selection) -> dict[str, dict[str, int]]:
    query = """SELECT id, sum(c.mentions), count(*) FROM counted c JOIN entities ON key = entity
    WHERE c.mentions GROUP BY entity"""
    return {
        own: {"mentions": named, "documents": held} for own, named, held in selection.database.execute(query)
    }


def counts_by_date(selection: Selection, by: str) -> ReportTable:
    query = """SELECT {period} period, sum(mentions) mentions, count(*) documents FROM (
        SELECT date, (SELECT coalesce(sum(mentions), 0) FROM counted c
            WHERE c.document = dated.document AND fits AND wanted) mentions FROM dated
    ) WHERE mentions OR :all GROUP BY 1 ORDER BY period NULLS LAST"""
    return queried(selection, by, query, all=not selection.is_narrowed)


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
                    bool(each.repeated),
                ]

    return ReportTable(
        ["document", "date", *COLUMN_TYPES, *PLACES, "correction", "context", "repeated"], rows()
    )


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
            and (selection.filters.with_repeats or not each.repeated)
        )
        names = [name for (_, name), _ in named.most_common(_NAMES_LISTED)]
        return [own_id, date, title, document.lang, named.total(), len(named), names]

    return ReportTable(
        ["id", "date", "title", "lang", "mentions", "entities", "names"], map(row, selection.documents())
    )
