"""Gather all that the sources say of each page, with text or without, and where each title leads."""

from denota.build.job import ReduceJob
from denota.errors import DenotaError
from denota.text.languages import language

# Pages without text come after all the others, whatever the order of the sources.
_AFTER_TEXTS = 1 << 62


def list_pages(job: ReduceJob) -> None:
    """Makes `all_pages`, and `hops` from each redirect's title to where it ends."""
    db = job.db
    db.make("first_of_id", "SELECT min(serial) AS serial FROM pages GROUP BY id")
    db.make("unseen", "FROM listed ANTI JOIN pages USING (page_id) ANTI JOIN pages USING (id)")
    db.make(
        "unread",
        f"""
        SELECT serial + {_AFTER_TEXTS} AS serial, page_id, id,
            if(coalesce(is_redirect, target IS NOT NULL), coalesce(nullif(target, ''), id), NULL) AS redirect
        FROM unseen LEFT JOIN redirect_targets USING (page_id)
        """,
    )
    db.make(
        "redirects",
        """
        SELECT id AS title, redirect AS target FROM pages SEMI JOIN first_of_id USING (serial) WHERE redirect IS NOT NULL
        UNION ALL SELECT id, redirect FROM unread WHERE redirect IS NOT NULL
        """,
    )
    db.make(
        "all_pages",
        """
        SELECT *, true AS was_read FROM pages SEMI JOIN first_of_id USING (serial) WHERE redirect IS NULL
        UNION ALL BY NAME SELECT *, false AS was_read FROM unread WHERE redirect IS NULL
        """,
    )
    if not db.value("SELECT count(*) FROM all_pages WHERE was_read AND NOT disambiguation"):
        raise DenotaError(
            "The sources hold no articles or entities. For Wikipedia, take a pages-articles dump."
        )
    _follow_redirects(job)
    db.drop("first_of_id", "unseen", "unread", "redirects")


def _follow_redirects(job: ReduceJob) -> None:
    """Each round doubles the hops followed. What still ends at a redirect is a cycle, and leads nowhere."""
    db = job.db
    db.run(
        "CREATE TABLE chained AS FROM redirects SEMI JOIN redirects earlier ON earlier.target = redirects.title"
    )
    followed = """
        SELECT start.title, coalesce(next.target, start.target) AS target
        FROM {} start LEFT JOIN chained next ON next.title = start.target
    """
    for _ in range(6):
        db.run(f"CREATE OR REPLACE TABLE chained AS {followed.format('chained')}")
    db.make("hops", followed.format("redirects"))
    db.run("DROP TABLE chained")


def describe_pages(job: ReduceJob) -> None:
    """Makes `described`. A side file that goes by title knows best, then the wiki's tables, then the wikitext."""
    db = job.db
    db.make(
        "page_properties",
        """
        SELECT page_id, max(disambiguation) AS disambiguation, max(qid) AS qid, max(image) AS image, max(summary) AS summary
        FROM properties GROUP BY page_id
        """,
    )
    db.make(
        "id_facts",
        """
        SELECT id, max(type) AS type, max(qid) AS qid, max(image) AS image, max(lat) AS lat, arg_max(lon, (lat, lon)) AS lon,
            max(population) AS population, max(area) AS area, max(parent_qid) AS parent_qid
        FROM facts GROUP BY id
        """,
    )
    db.make(
        "with_properties",
        """
        SELECT page.* REPLACE (
            coalesce(said.qid, page.qid) AS qid, coalesce(said.image, page.image) AS image,
            coalesce(page.disambiguation, false) OR coalesce(said.disambiguation, maybe_disambiguation, false)
                AS disambiguation
        ), summary
        FROM all_pages page LEFT JOIN page_properties said USING (page_id)
        """,
    )
    # Editors point `Mercury (disambiguation)` at the page that lists its meanings, whatever that is called.
    suffix = language(job.lang).wiki.disambiguation_suffix
    db.run("CREATE TABLE listings AS SELECT target FROM hops WHERE ends_with(title, $suffix)", suffix=suffix)
    db.make(
        "described",
        """
        SELECT serial, page.id AS title, coalesce(name, page.id) AS name, was_read, page_id IS NOT NULL AS is_page,
            page.disambiguation OR (NOT was_read AND page.id IN (FROM listings)) AS disambiguation,
            coalesce(from_list, false) AS from_list, coalesce(level, 0) AS level, coalesce(length, 0) AS length,
            coalesce(description, summary) AS description, summary, same_as, not_same_as, contexts, url, popularity,
            parent, parent_qid, heading, life, kind, columns,
            coalesce(by_id.type, page.type, 0) AS type,
            coalesce(by_id.qid, page.qid) AS qid, coalesce(by_id.image, page.image) AS image,
            coalesce(by_id.lat, tagged.lat, page.lat) AS lat, coalesce(by_id.lon, tagged.lon, page.lon) AS lon,
            coalesce(by_id.population, page.population) AS population, coalesce(by_id.area, page.area) AS area
        FROM with_properties page
            LEFT JOIN (SELECT page_id, max(lat) AS lat, arg_max(lon, (lat, lon)) AS lon FROM positions GROUP BY page_id)
                tagged USING (page_id)
            LEFT JOIN id_facts by_id ON by_id.id = page.id
        """,
    )
    db.run("DROP TABLE listings")
    db.drop("all_pages", "page_properties", "id_facts", "with_properties")
