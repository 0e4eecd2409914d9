"""Two entities that are named together: in how many documents and sentences, and the sentence that shows it best."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from denota.collection.database import value
from denota.collection.quoting import Quoter
from denota.collection.report.selection import Selection
from denota.collection.report.tables import ReportTable, period_of, queried

_TABLES = (
    "paired (entity INTEGER PRIMARY KEY, documents, wanted, place INTEGER)",
    "crowds (document INTEGER, sentence INTEGER, names, PRIMARY KEY (document, sentence)) WITHOUT ROWID",
    """named (document INTEGER, sentence INTEGER, place INTEGER, entity, confidence, start, "end",
    PRIMARY KEY (document, sentence, place)) WITHOUT ROWID""",
    """shared (one INTEGER, other INTEGER, period TEXT, sentences, document, start, "end", merit,
    PRIMARY KEY (one, other, period)) WITHOUT ROWID""",
)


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
    for table in _TABLES:
        database.execute(f"CREATE TEMP TABLE {table}")
    database.execute("INSERT INTO crowds SELECT document, sentence, count(*) FROM chosen GROUP BY 1, 2")
    return database.execute(
        """INSERT INTO paired SELECT entity, count(*), wanted,
            row_number() OVER (ORDER BY wanted DESC, count(*) DESC, entity)
        FROM counted WHERE mentions AND (fits OR (wanted AND :by_entity))
        GROUP BY entity HAVING count(*) >= :least""",
        {"least": least, "by_entity": bool(selection.filters.entities)},
    ).rowcount


def _pairs_among(selection: Selection, by: str | None, least: int, among: int) -> ReportTable:
    _find_shared_sentences(selection, by, among)
    query = """SELECT s.period, a.id id_1, a.name name_1, a.type type_1, b.id id_2, b.name name_2, b.type type_2,
        s.documents, coalesce(sentences, 0) sentences, d.id document, shared.document, start, "end"
    FROM (
        SELECT {period} period, x.entity one, y.entity other, count(*) documents, p.place + q.place places
        FROM counted x CROSS JOIN paired p ON p.entity = x.entity CROSS JOIN dated d ON d.document = x.document
        CROSS JOIN counted y ON y.document = x.document CROSS JOIN paired q ON q.entity = y.entity
        WHERE x.wanted AND x.mentions AND y.mentions AND p.place < :among AND q.place BETWEEN p.place + 1 AND :among
        GROUP BY 1, 2, 3 HAVING count(*) >= :least
    ) s JOIN entities a ON a.key = s.one JOIN entities b ON b.key = s.other
    LEFT JOIN shared ON (shared.one, shared.other, shared.period) = (s.one, s.other, coalesce(s.period, ''))
    LEFT JOIN documents d ON d.key = shared.document
    ORDER BY s.period NULLS LAST, s.documents DESC, places, s.one"""
    table, quoter = queried(selection, by, query, least=least, among=among), Quoter(selection.database)

    def rows() -> Iterator[list[Any]]:
        for *cells, document_id, document, start, end in table.rows:
            yield [*cells, document and str(quoter.quote(document, start, end)), document_id]

    counts = table.header[: table.header.index("document")]
    return ReportTable([*counts, "evidence", "document"], rows())


def _find_shared_sentences(selection: Selection, by: str | None, among: int) -> None:
    """Fills the table `shared`. The best sentence is sure of both, has them close together, and is no list of names."""
    database = selection.database
    database.execute("DELETE FROM named")
    database.execute("DELETE FROM shared")
    database.execute(
        """INSERT INTO named SELECT document, sentence, place, entity, max(confidence), start, "end"
        FROM chosen CROSS JOIN paired USING (entity) WHERE place <= ? AND NOT demonym GROUP BY 1, 2, 3""",
        (among,),
    )
    database.execute(
        f"""INSERT INTO shared SELECT x.entity, y.entity, coalesce({period_of(by)}, ''), count(*),
            x.document, min(x.start, y.start), max(x."end", y."end"),
            max(min(x.confidence, y.confidence) - abs(x.start - y.start) / 1000.0 - names / 20.0)
        FROM named x CROSS JOIN dated USING (document) CROSS JOIN crowds USING (document, sentence)
        CROSS JOIN named y ON (y.document, y.sentence) = (x.document, x.sentence) AND y.place > x.place
        WHERE x.place <= (SELECT max(place) FROM paired WHERE wanted) GROUP BY 1, 2, 3"""
    )
