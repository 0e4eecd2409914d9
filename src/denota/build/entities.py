"""Write what is known of each entity, and the sample of articles kept for training."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from denota.build.database import numbers
from denota.build.graph import read_pageranks
from denota.build.ids import write_ids
from denota.build.job import ReduceJob
from denota.build.standing import read_standing
from denota.build.texts import Statistics
from denota.kb.columns import ObjectWriter, StringWriter, pack_objects
from denota.kb.described import term_counts
from denota.kb.facts import FactWriter
from denota.kb.implied import folded_title
from denota.kb.layer import CARDS_PER_BLOCK
from denota.kb.schema import FACTS, IdKind, NameKind, is_entry, type_code, type_name
from denota.kb.sketch import VECTOR_TERMS
from denota.kb.vectors import PackedTerms, TermWriter, pack_terms
from denota.support.arrays import Array
from denota.text.normalize import without_qualifier
from denota.text.terms import text_hash

_ALIASES_KEPT = 12
_ENTITIES_AT_ONCE = 500 * CARDS_PER_BLOCK
_CARD_FIELDS = (
    "name",
    "description",
    "aliases",
    "url",
    "qid",
    "image",
    "page",
    "same_as",
    "not_same_as",
    "contexts",
    "life",
    "kind",
    "columns",
)


def find_parents(job: ReduceJob) -> None:
    """Makes `parents`. A place's title may name its parent after a comma."""
    db, place = job.db, f"type IN (0, {type_code('LOC')})"
    db.make(
        "children",
        rf"""
        SELECT entity, parent_qid, coalesce(parent, regexp_extract(title, '^[^,]+, ([^,]+?)(,.*| \(.*\))?$', 1)) AS title
        FROM entities WHERE parent IS NOT NULL OR parent_qid IS NOT NULL OR (is_page AND {place} AND title LIKE '%, %')
        """,
    )
    db.make("named_parents", "SELECT title, entity FROM titles SEMI JOIN children USING (title)")
    db.make(
        "place_parents",
        f"SELECT named_parents.* FROM (FROM entities WHERE {place}) JOIN named_parents USING (entity)",
    )
    db.make("qid_parents", "SELECT qid, entity FROM entities SEMI JOIN children ON children.parent_qid = qid")
    db.make(
        "parents",
        """
        SELECT child.entity, min(coalesce(by_qid.entity, by_title.entity)) AS parent FROM children child
            LEFT JOIN qid_parents by_qid ON by_qid.qid = child.parent_qid LEFT JOIN place_parents by_title USING (title)
        GROUP BY ALL ORDER BY child.entity
        """,
    )
    db.make("names_by_entity", "SELECT entity, key AS name, links, kinds FROM other_names ORDER BY entity")
    db.drop("children", "named_parents", "place_parents", "qid_parents", "other_names")


class _Packed(NamedTuple):
    facts: Array
    titles: list[str]
    title_vectors: PackedTerms
    cards: list[bytes]


def write_entities(job: ReduceJob) -> None:
    statistics, first = Statistics.of(job), 0
    titles, cards = StringWriter(job.tables / "titles"), ObjectWriter(job.tables / "cards")
    facts, title_vectors = (
        FactWriter(job.tables / "facts"),
        TermWriter(job.tables / "title", statistics.weights),
    )
    for packed in job.workers.map(partial(_pack, statistics, job.db.scratch, job.lang), _described(job)):
        facts.add(packed.facts)
        titles.add(packed.titles)
        title_vectors.add(first, packed.title_vectors)
        cards.add(packed.cards)
        job.advance(first := first + len(packed.facts), job.rows)
    titles.close()
    cards.close()
    title_vectors.close(job.rows)
    job.db.drop("parents", "names_by_entity")


def _described(job: ReduceJob) -> Iterator[pa.Table]:
    """A range at a time. All three tables are in the entities' order, so DuckDB reads only that part of them."""
    for first in range(0, job.rows, _ENTITIES_AT_ONCE):
        within = f"entity >= {first} AND entity < {first + _ENTITIES_AT_ONCE}"
        yield job.db.table(f"""
            SELECT entities.* EXCLUDE (title) REPLACE (
                coalesce(nullif(parents.parent, entity), -1) AS parent, if(name = '', [id], same_as) AS same_as
            ), aliases, least(coalesce(names, 0), 65535) AS names
            FROM (FROM entities WHERE {within}) entities
                LEFT JOIN (FROM parents WHERE {within}) parents USING (entity)
                LEFT JOIN (
                    SELECT entity, count(*) AS names,
                        min_by(name, (-links, NOT regexp_full_match(name, '[ -ſ]*'), length(name), name), {_ALIASES_KEPT})
                            FILTER (kinds & {NameKind.TITLE} = 0) AS aliases
                    FROM names_by_entity WHERE {within} GROUP BY entity
                ) USING (entity)
            ORDER BY entity
        """)


def _pack(statistics: Statistics, scratch: Path, lang: str, piece: pa.Table) -> _Packed:
    entities, names = numbers(piece, "entity"), piece["name"].to_pylist()
    facts = np.zeros(len(piece), FACTS)
    for column in set(FACTS.names or ()) & set(piece.column_names):
        facts[column] = numbers(piece, column)
    facts["pagerank"], facts["links"] = (
        read_pageranks(scratch)[entities],
        read_standing(scratch)["links"][entities],
    )
    facts["mentions"] = statistics.phrases[np.array(list(map(text_hash, names)), np.uint32)]
    facts["in_own_list"] = is_entry(facts) & ~facts["outside"]
    return _Packed(
        facts,
        list(map(folded_title, names, map(type_name, facts["type"].tolist()))),
        pack_terms(term_counts(lang, names), statistics.weights, VECTOR_TERMS),
        pack_objects(_cards(piece), CARDS_PER_BLOCK),
    )


def _cards(piece: pa.Table) -> list[dict[str, Any]]:
    """As `Layer.card` reads them."""
    columns = piece.select([field for field in _CARD_FIELDS if field != "page"]).to_pydict()
    rows = list(zip(piece["id"].to_pylist(), columns["name"], piece["is_page"].to_pylist(), strict=True))
    columns["page"] = [is_page and (name == key or name) for key, name, is_page in rows]
    shown = (
        (key, without_qualifier(name) if is_page else heading or name)
        for (key, name, is_page), heading in zip(rows, piece["heading"].to_pylist(), strict=True)
    )
    columns["name"] = [name if name != key else None for key, name in shown]
    columns["columns"] = [each and json.loads(each) for each in columns["columns"]]
    cards: list[dict[str, Any]] = [{} for _ in rows]
    for field in _CARD_FIELDS:
        for card, value in zip(cards, columns[field], strict=True):
            if value:
                card[field] = value
    return cards


def write_entity_ids(job: ReduceJob) -> None:
    ids = f"""
        SELECT id AS key, entity, if(name = '', {IdKind.LINKED}, {IdKind.OWN}) AS kind, level FROM entities
        UNION ALL SELECT qid, entity, {IdKind.WIKIDATA}, level FROM entities WHERE qid IS NOT NULL
    """
    write_ids(job.db, job.tables, ids, job.rows, job.workers)


def write_sample(job: ReduceJob) -> None:
    db, writer = job.db, ObjectWriter(job.tables / "sample")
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
        writer.add(pack_objects([article], 1))
    writer.close()
