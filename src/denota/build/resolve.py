"""Decide what the entities are, and which of them each link means."""

from functools import cache, partial

import numpy as np
import pyarrow as pa

from denota.build.database import numbers
from denota.build.job import ReduceJob
from denota.build.sources.wikipedia.page_types import PageTypes
from denota.kb.schema import type_code
from denota.support.arrays import Array

SAMPLE_ARTICLES = 4000
# When nearly every link of a large wiki finds its page, the rest are red links, mostly typos.
_WHOLE_WIKI_PAGES = 100_000
_WHOLE_WIKI_RESOLVED = 0.8
_WHOLE_WIKI_LEAST_LINKS = 3


def find_outside(job: ReduceJob) -> None:
    """Makes `link_targets`, and `outside` for those of them that are no page."""
    db = job.db
    db.make(
        "link_targets",
        "SELECT target, count(*) FILTER (anchor IS DISTINCT FROM '') AS links FROM links GROUP BY target",
    )
    db.make(
        "redirected_targets",
        "SELECT title, hops.target FROM hops SEMI JOIN link_targets ON link_targets.target = title",
    )
    db.make(
        "final_targets",
        """
        SELECT coalesce(hop.target, counted.target) AS title, sum(links)::BIGINT AS links
        FROM link_targets counted LEFT JOIN redirected_targets hop ON hop.title = counted.target GROUP BY ALL
        """,
    )
    db.make("not_articles", "FROM final_targets ANTI JOIN described USING (title)")
    db.make("cycles", "SELECT title FROM hops SEMI JOIN not_articles USING (title)")
    db.make("missing", "FROM not_articles ANTI JOIN cycles USING (title)")
    missing, links = (
        db.value(f"SELECT sum(links) FROM {table}") or 0 for table in ("missing", "final_targets")
    )
    is_whole = (
        db.value("SELECT count(*) FROM described") >= _WHOLE_WIKI_PAGES
        and missing <= (1 - _WHOLE_WIKI_RESOLVED) * links
    )
    db.make(
        "outside",
        f"""
        SELECT title, title AS name, false AS from_list FROM missing
        WHERE links >= {_WHOLE_WIKI_LEAST_LINKS if is_whole else 1}
        -- What a list links to may be in another layer. A nameless entity stands in for it.
        UNION ALL SELECT title, '', true FROM missing WHERE links = 0 AND EXISTS (FROM pages WHERE from_list)
        """,
    )
    db.drop("redirected_targets", "final_targets", "not_articles", "cycles", "missing")


def number_entities(job: ReduceJob) -> None:
    """Makes `entities` and `disambiguations`. Articles come first, in their source's order, to be written shard by shard.

    What `--types` or `--subset` leaves out stays as an outside entity, so it still competes, and wins as NIL.
    """
    db = job.db
    db.make(
        "subset",
        """
        SELECT coalesce(hops.target, id) AS title, arg_min(subset_id, (hops.target IS NOT NULL, subset_id)) AS id,
            max(type) AS type
        FROM (FROM facts WHERE subset_id IS NOT NULL) LEFT JOIN hops ON hops.title = id GROUP BY ALL
        """,
    )
    has_subset = db.value("SELECT count(*) > 0 FROM subset")
    # Apart from the sort, which cannot spill a whole wiki's pages beside a join.
    rows = f"""
        SELECT page.* REPLACE (coalesce(subset.type, page.type) AS type), coalesce(subset.id, title) AS id,
            {"subset.id IS NULL" if has_subset else "serial IS NULL"} AS outside, 0 AS entity
        FROM (
            FROM described UNION ALL BY NAME
            SELECT *, false AS was_read, false AS is_page, false AS disambiguation, 0 AS type, 0 AS level, 0 AS length
            FROM outside
        ) page LEFT JOIN subset USING (title)
    """
    db.make("unnumbered", rows)
    schema, count, total = db.schema("FROM unnumbered"), 0, db.value("SELECT count(*) FROM unnumbered")
    allowed = [type_code(name) for name in job.options.types]
    pieces = db.pieces("FROM unnumbered ORDER BY serial NULLS LAST, if(serial IS NULL, title, '')")
    with (
        db.writing("entities", schema.remove(schema.get_field_index("summary"))) as write,
        db.writing("disambiguations", pa.schema(map(schema.field, ["serial", "title"]))) as set_aside,
    ):
        for piece, (types, lists_meanings) in job.alongside(partial(_guess, job.lang), pieces):
            set_aside(piece.filter(lists_meanings))
            piece, types = piece.filter(~lists_meanings), types[~lists_meanings]
            is_left_out = bool(allowed) & (not has_subset) & ~np.isin(types, allowed)
            decided = {
                "type": types,
                "outside": numbers(piece, "outside") | is_left_out,
                "entity": count + np.arange(len(piece)),
            }
            write(pa.table(dict(zip(piece.column_names, piece.columns, strict=True)) | decided))
            count += len(piece)
            job.advance(count, total)
    job.counts["rows"] = count
    db.drop("described", "outside", "subset", "unnumbered")


_page_types = cache(PageTypes)


def _guess(lang: str, piece: pa.Table) -> tuple[Array, Array]:
    """Each page's type, and whether it lists a name's meanings, by its title and summary where nothing else has said."""
    types, lists_meanings = numbers(piece, "type").copy(), numbers(piece, "disambiguation").copy()
    titles, summaries = piece["title"].to_pylist(), piece["summary"].to_pylist()
    is_page = numbers(piece, "is_page")
    for row in (is_page & ~numbers(piece, "was_read")).nonzero()[0].tolist():
        lists_meanings[row] |= _page_types(lang).is_disambiguation(titles[row], summaries[row])
    untyped = (is_page & (types == 0)).nonzero()[0].tolist()
    types[untyped] = [type_code(_page_types(lang).type_of(titles[row], summaries[row])) for row in untyped]
    types[(types == 0) & ~np.isnan(numbers(piece, "lat"))] = type_code("LOC")
    return types, lists_meanings


def resolve_links(job: ReduceJob) -> None:
    """Makes `titles`, `sample` and `resolved`."""
    db = job.db
    db.make(
        "titles",
        """
        SELECT title, entity, false AS redirected FROM entities
        UNION ALL SELECT hops.title, entity, true FROM hops JOIN entities ON entities.title = hops.target
        """,
    )
    db.make("linked_titles", "SELECT title, entity FROM titles SEMI JOIN link_targets ON target = title")
    db.make(
        "sample",
        f"""
        SELECT serial, entity FROM drawn JOIN (FROM entities WHERE was_read) USING (serial)
        ORDER BY draw, serial LIMIT {SAMPLE_ARTICLES}
        """,
    )
    db.make(
        "linking",
        """
        SELECT serial, entity AS source, serial IN (SELECT serial FROM sample) AS sampled FROM entities WHERE was_read
        UNION ALL SELECT serial, NULL, false FROM disambiguations
        """,
    )
    job.advance(1, 2)
    db.make(
        "resolved",
        """
        SELECT links.* EXCLUDE (target) REPLACE (coalesce(anchor, target) AS anchor), entity, source, sampled
        FROM links JOIN linking USING (serial) JOIN linked_titles ON title = target
        WHERE entity IS DISTINCT FROM source
        """,
    )
    db.drop("link_targets", "linked_titles", "linking")
