"""The reduce stage: a build's shards in, a KB's tables out."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from denota.build import entities, graph, indexes, name_tables, texts
from denota.build.database import Database
from denota.build.options import BuildOptions
from denota.build.resolve import resolve
from denota.support.progress import Progress
from denota.text.language import language


def reduce_shards(
    shards: Path,
    scratch: Path,
    tables: Path,
    options: BuildOptions,
    progress: Progress,
    check: Callable[[Database], None],
) -> dict[str, int]:
    """Returns the counts for the manifest. `check` may refuse the entities, once they are known."""
    with closing(Database(shards, scratch, options)) as db:
        progress.update("Resolving links", 0.0)
        resolve(db, options.types)
        check(db)
        name_tables.collect_spellings(db)
        entities.rank_by_fame(db)
        total = db.value("SELECT count(*) FROM entities")
        progress.update("Indexing names", 0.15)
        keys = name_tables.write_names(db, tables, language(options.lang or "en"))
        progress.update("Weighing words", 0.5)
        weights, phrases = texts.write_statistics(db, tables)
        texts.write_vectors(db, tables, weights, total)
        progress.update("Ranking entities", 0.75)
        pageranks = graph.write_graph(db, tables, total)
        progress.update("Writing entities", 0.85)
        entities.write_entities(db, tables, pageranks, phrases, weights, options.lang or "en")
        entities.write_sample(db, tables)
        for index in sorted(options.indexes):
            progress.update(f"Building the index of {index}", 0.95)
            indexes.WRITERS[index](db, tables, weights, total)
        outside = db.value("SELECT count(*) FROM entities WHERE outside")
        return {
            "entities": total - outside,
            "outside": outside,
            "names": keys,
            "links": db.value("SELECT sum(links) FROM fame"),
            "redirects": db.value("SELECT count(*) FROM titles WHERE redirected"),
            "disambiguations": db.value("SELECT count(*) FROM known WHERE disambiguation"),
            "located": db.value(
                "SELECT count(lat) FROM entities JOIN known USING (serial) WHERE NOT outside"
            ),
            "texts": texts.count_texts(db),
            "sample": db.value("SELECT count(*) FROM sample"),
        }
