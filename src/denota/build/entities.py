"""Write what is known of each entity, and the sample of articles kept for training."""

from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from denota.build.database import Database, numbers
from denota.build.name_tables import write_ids
from denota.kb.columns import ObjectWriter, StringWriter
from denota.kb.described import term_counts
from denota.kb.facts import FactWriter
from denota.kb.implied import folded_title
from denota.kb.layer import CARDS_PER_BLOCK
from denota.kb.schema import FACTS, IdKind, NameKind, is_entry, type_code, type_name
from denota.kb.sketch import VECTOR_TERMS, Sketch, TermWeights
from denota.kb.vectors import TermWriter
from denota.support.arrays import Array
from denota.text.normalize import without_qualifier
from denota.text.terms import text_hash

_ALIASES_KEPT = 12
_ENTITIES_AT_ONCE = 50_000
_OTHER_NAME = int(NameKind.ALIAS | NameKind.BOLD | NameKind.ABBREVIATION)
_CARD_FIELDS = ("name", "description", "aliases", "url", "qid", "image", "page", "same_as", "contexts")


def rank_by_prominence(db: Database) -> None:
    """Makes the table `prominence`, which orders the entities that share a name."""
    db.run(f"""
        CREATE TABLE prominence AS
        SELECT entity, coalesce(links, 0) AS links, least(coalesce(names, 0), 65535) AS names,
            entities.from_list AND coalesce(level, 0) = 0 AS is_entry,
            coalesce(links, 0) + coalesce(popularity + 100, 0) + ln(1 + coalesce(length, 0))
                + ln(1 + greatest(coalesce(population, 0), 0)) AS prominence
        FROM entities LEFT JOIN known USING (serial) LEFT JOIN (
            SELECT entity, sum(links)::BIGINT AS links, count(*) FILTER (kinds & {_OTHER_NAME} > 0) AS names
            FROM spellings GROUP BY entity
        ) USING (entity)
    """)


def write_entities(
    db: Database, folder: Path, pageranks: Array, phrases: Sketch, weights: TermWeights, lang: str
) -> None:
    titles, cards = StringWriter(folder / "titles"), ObjectWriter(folder / "cards", CARDS_PER_BLOCK)
    table, title_vectors = FactWriter(folder / "facts"), TermWriter(folder / "title", weights)
    _find_parents(db)
    _choose_other_names(db, len(pageranks))
    db.run("""
        CREATE TABLE articles AS
        SELECT serial, description, same_as, contexts, known.url, known.qid, known.image, page, known.lat, known.lon,
            known.population, known.area, known.popularity, known.level, known.length
        FROM (SELECT serial, description, same_as, contexts FROM pages WHERE redirect IS NULL) JOIN known USING (serial);

        CREATE TABLE named AS
        FROM entities JOIN prominence USING (entity) LEFT JOIN other_names USING (entity) LEFT JOIN parents USING (serial);

        CREATE TABLE described AS FROM named LEFT JOIN articles USING (serial)
    """)
    for piece in db.pieces(
        """
        SELECT * REPLACE (
            coalesce(level, 0) AS level, coalesce(length, 0) AS length, coalesce(nullif(parent, entity), -1) AS parent,
            CASE WHEN name = '' THEN [id] ELSE same_as END AS same_as
        ) FROM described ORDER BY entity
        """,
        rows=20_000,
    ):
        rows = piece.select(["id", "type", *_CARD_FIELDS]).to_pylist()
        names = [row["name"] for row in rows]
        facts = np.zeros(len(rows), FACTS)
        for column in set(FACTS.names or ()) & set(piece.column_names):
            facts[column] = numbers(piece, column)
        facts["pagerank"] = pageranks[numbers(piece, "entity")]
        facts["mentions"] = phrases[np.array([text_hash(name) for name in names], np.uint32)]
        facts["in_own_list"] = is_entry(facts) & ~facts["outside"]
        table.add(facts)
        titles.add(folded_title(row["name"], type_name(row["type"])) for row in rows)
        title_vectors.add(piece["entity"][0].as_py(), term_counts(lang, names), VECTOR_TERMS)
        cards.add(_card(row) for row in rows)
    titles.close()
    cards.close()
    title_vectors.close(len(pageranks))
    ids = f"""
        SELECT id AS key, entity, if(name = '', {IdKind.LINKED}, {IdKind.OWN}) AS kind, level FROM described
        UNION ALL SELECT qid, entity, {IdKind.WIKIDATA}, level FROM described WHERE qid IS NOT NULL
    """
    write_ids(db, folder, ids, len(pageranks))


def _find_parents(db: Database) -> None:
    db.run(f"""
        CREATE TABLE parents AS
        SELECT child.serial, min(coalesce(by_qid.entity, by_title.entity)) AS parent
        FROM known child
            LEFT JOIN (SELECT qid, entity FROM known JOIN entities USING (serial)) by_qid
                ON by_qid.qid = child.parent_qid
            LEFT JOIN (
                SELECT title, entity FROM titles JOIN entities USING (entity) WHERE type IN (0, {type_code("LOC")})
            ) by_title ON by_title.title = child.parent
        WHERE child.parent IS NOT NULL OR child.parent_qid IS NOT NULL GROUP BY ALL
    """)


def _choose_other_names(db: Database, entities: int) -> None:
    """For a range of entities at a time, because DuckDB cannot spill lists to disk while it gathers them."""
    db.run("CREATE TABLE other_names (entity INTEGER, aliases VARCHAR[])")
    for first in range(0, entities, _ENTITIES_AT_ONCE):
        db.run(f"""
            INSERT INTO other_names
            SELECT entity,
                min_by(name, (-links, NOT regexp_full_match(name, '[ -ſ]*'), length(name), name), {_ALIASES_KEPT})
            FROM spellings
            WHERE entity >= {first} AND entity < {first + _ENTITIES_AT_ONCE}
                AND kinds & {_OTHER_NAME} > 0 AND kinds & {NameKind.TITLE} = 0
            GROUP BY entity
        """)


def _card(row: dict[str, Any]) -> dict[str, Any]:
    """As `Layer.card` reads it."""
    shown = without_qualifier(row["name"]) if row["page"] else row["name"]
    page = row["page"] and (row["name"] == row["id"] or row["name"])
    row = {**row, "name": shown if shown != row["id"] else None, "page": page}
    return {field: row[field] for field in _CARD_FIELDS if row[field]}


def write_sample(db: Database, folder: Path) -> None:
    writer = ObjectWriter(folder / "sample", 1)
    texts = "SELECT entity, text FROM drawn JOIN sample USING (serial) ORDER BY entity"
    links = """
        SELECT sample.entity AS source, anchor, start, "end", resolved.entity
        FROM (FROM resolved WHERE sampled) resolved RIGHT JOIN sample USING (serial) ORDER BY ALL
    """
    articles = (row for piece in db.pieces(texts, 100) for row in piece.to_pylist())
    rows = (row for piece in db.pieces(links) for row in piece.to_pylist())
    for article, (_, group) in zip(articles, groupby(rows, lambda row: row["source"]), strict=True):
        own = [row for row in group if row["entity"] is not None]
        article["links"] = sorted(
            (row["start"], row["end"], row["entity"]) for row in own if row["start"] >= 0
        )
        article["asides"] = [(row["anchor"], row["entity"]) for row in own if row["start"] < 0]
        writer.add([article])
    writer.close()
