"""Decide what the entities are, and which of them each link means."""

from denota.build.database import Database
from denota.errors import DenotaError
from denota.kb.schema import type_code

SAMPLE_ARTICLES = 4000
# When nearly every link of a large dump finds its article, the rest are red links, mostly typos.
_FULL_DUMP_ARTICLES = 100_000
_FULL_DUMP_RESOLVED = 0.8
_FULL_DUMP_LEAST_LINKS = 3

_SIDE_FACTS = """
    max(disambiguation) AS disambiguation, max(type) AS type, max(qid) AS qid, max(image) AS image,
    max(lat) AS lat, arg_max(lon, (lat, lon)) AS lon, max(population) AS population, max(area) AS area,
    max(parent_qid) AS parent_qid
"""


def resolve(db: Database, types: frozenset[str]) -> None:
    """Makes the tables `entities`, `titles`, `resolved` and `sample`."""
    _merge_side_facts(db)
    _follow_redirects(db)
    _number_entities(db)
    _restrict_answers(db, types)
    db.run(f"""
        CREATE TABLE sample AS
        SELECT serial, entity FROM drawn JOIN entities USING (serial) ORDER BY draw, serial LIMIT {SAMPLE_ARTICLES};

        CREATE TABLE linking AS
        SELECT serial, entity AS source, false AS disambiguates, serial IN (SELECT serial FROM sample) AS sampled
        FROM entities WHERE serial IS NOT NULL
        UNION ALL SELECT serial, NULL, true, false FROM known WHERE disambiguation;

        CREATE TABLE resolved AS
        SELECT links.* EXCLUDE (target, context), entity, source, disambiguates, sampled
        FROM links JOIN linking USING (serial) JOIN titles ON title = target
        WHERE entity IS DISTINCT FROM source
    """)


def _merge_side_facts(db: Database) -> None:
    merged = ", ".join(
        f"coalesce(by_id.{name}, by_page.{name}, pages.{name}) AS {name}"
        for name in ("qid", "image", "lat", "lon", "population", "area")
    )
    db.run(f"""
        CREATE TABLE known AS
        SELECT pages.serial, pages.id, pages.name, pages.redirect, pages.url, pages.parent, pages.level,
            pages.from_list, pages.popularity, pages.length, pages.page_id IS NOT NULL AS page, by_id.parent_qid, {merged},
            pages.disambiguation OR coalesce(by_page.disambiguation, by_id.disambiguation, false) AS disambiguation,
            coalesce(by_id.type, pages.type,
                CASE WHEN coalesce(by_id.lat, by_page.lat, pages.lat) IS NOT NULL THEN {type_code("LOC")} END, 0
            ) AS type
        FROM pages
            LEFT JOIN (SELECT page_id, {_SIDE_FACTS} FROM facts GROUP BY page_id) by_page USING (page_id)
            LEFT JOIN (SELECT id, {_SIDE_FACTS} FROM facts GROUP BY id) by_id ON by_id.id = pages.id
        WHERE pages.serial IN (SELECT min(serial) FROM pages GROUP BY id)
    """)


def _follow_redirects(db: Database) -> None:
    """Each round doubles the hops followed. What still ends at a redirect is a cycle, and leads nowhere."""
    db.run(
        "CREATE TABLE hops AS SELECT id AS title, redirect AS target FROM known WHERE redirect IS NOT NULL"
    )
    for _ in range(6):
        db.run("""
            CREATE OR REPLACE TABLE hops AS
            SELECT hops.title, coalesce(next.target, hops.target) AS target
            FROM hops LEFT JOIN hops next ON next.title = hops.target
        """)


def _number_entities(db: Database) -> None:
    """Articles come first, in their source's order, so that their texts can be written shard by shard."""
    db.run("""
        CREATE TABLE entities AS
        SELECT (row_number() OVER (ORDER BY serial) - 1)::INTEGER AS entity, serial, id, name, type, from_list,
            false AS outside
        FROM known WHERE redirect IS NULL AND NOT disambiguation;

        CREATE TABLE targets AS
        SELECT coalesce(hops.target, counted.target) AS id, sum(links) AS links
        FROM (SELECT target, count(*) AS links FROM links WHERE anchor <> '' GROUP BY target) counted
            LEFT JOIN hops ON hops.title = counted.target
        GROUP BY ALL
    """)
    articles = db.value("SELECT count(*) FROM entities")
    if not articles:
        raise DenotaError(
            "The sources hold no articles or entities. For Wikipedia, take a pages-articles dump."
        )
    resolved = (
        db.value("SELECT sum(links) FILTER (id IN (SELECT id FROM known)) / sum(links) FROM targets") or 0
    )
    full_dump = articles >= _FULL_DUMP_ARTICLES and resolved >= _FULL_DUMP_RESOLVED
    db.run(f"""
        INSERT INTO entities
        SELECT {articles} + row_number() OVER (ORDER BY id) - 1, NULL, id, id, 0, false, true
        FROM targets ANTI JOIN known USING (id) WHERE links >= {_FULL_DUMP_LEAST_LINKS if full_dump else 1};

        -- What a list links to may be in another layer. A nameless entity stands in for it.
        INSERT INTO entities
        SELECT (SELECT count(*) FROM entities) + row_number() OVER (ORDER BY id) - 1, NULL, id, '', 0, true, true
        FROM (SELECT DISTINCT target AS id FROM links SEMI JOIN (FROM known WHERE from_list) USING (serial))
            ANTI JOIN known USING (id);

        CREATE TABLE titles AS
        SELECT id AS title, entity, false AS redirected FROM entities
        UNION ALL SELECT title, entity, true FROM hops JOIN entities ON entities.id = hops.target
    """)


def _restrict_answers(db: Database, types: frozenset[str]) -> None:
    """What is left out stays as an outside entity, so it still competes, and wins as NIL."""
    if types:
        codes = ", ".join(str(type_code(name)) for name in sorted(types))
        db.run(f"UPDATE entities SET outside = true WHERE type NOT IN ({codes})")
    if db.value("SELECT count(subset_id) FROM facts"):
        db.run("""
            CREATE TABLE subset AS
            SELECT entity, arg_min(subset_id, (redirected, subset_id)) AS id, max(facts.type) AS type
            FROM facts JOIN titles ON title = facts.id WHERE subset_id IS NOT NULL GROUP BY entity;

            UPDATE entities SET outside = true;
            UPDATE entities SET outside = false, id = subset.id, type = coalesce(subset.type, entities.type)
            FROM subset WHERE subset.entity = entities.entity
        """)
