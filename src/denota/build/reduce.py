"""The reduce stage: a layer's shards in, its tables out."""

from pathlib import Path

from denota.build import entities, graph, indexes, name_tables, texts
from denota.build.database import Database
from denota.build.options import BuildOptions
from denota.languages import language
from denota.support.progress import Progress


def reduce_layer(
    db: Database, tables: Path, options: BuildOptions, progress: Progress
) -> tuple[dict[str, int], int]:
    """After `resolve`. Returns the counts for the manifest, and the number of trigram buckets."""
    lang = options.lang or "en"
    tables.mkdir(parents=True)
    name_tables.collect_spellings(db)
    entities.rank_by_prominence(db)
    total = db.value("SELECT count(*) FROM entities")
    progress.update("Indexing names", 0.15)
    keys, buckets = name_tables.write_names(db, tables, language(lang), total)
    progress.update("Weighing words", 0.5)
    weights, phrases = texts.write_statistics(db, tables)
    texts.write_vectors(db, tables, weights, total)
    progress.update("Ranking entities", 0.75)
    pageranks = graph.write_graph(db, tables, total)
    progress.update("Writing entities", 0.85)
    entities.write_entities(db, tables, pageranks, phrases, weights, lang)
    entities.write_sample(db, tables)
    for index in sorted(options.indexes):
        progress.update(f"Building the index of {index}", 0.95)
        indexes.WRITERS[index](db, tables, weights, total)
    counts = {
        "entities": db.value("SELECT count(*) FROM entities WHERE NOT outside"),
        "outside": db.value("SELECT count(*) FROM entities WHERE outside AND name <> ''"),
        "names": keys,
        "links": db.value("SELECT sum(links) FROM prominence"),
        "redirects": db.value("SELECT count(*) FROM titles WHERE redirected"),
        "disambiguations": db.value("SELECT count(*) FROM known WHERE disambiguation"),
        "located": db.value("SELECT count(lat) FROM entities JOIN known USING (serial) WHERE NOT outside"),
        "texts": texts.count_texts(db),
        "phrases": db.value("SELECT count(*) FROM phrase_counts"),
        "sample": db.value("SELECT count(*) FROM sample"),
    }
    return counts, buckets
