"""Indexes that only the presets read, built on request."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from denota.build.contexts import context_counts
from denota.build.database import Database, flattened, numbers
from denota.build.texts import article_counts, article_rows, count_texts
from denota.kb import topics
from denota.kb.mapping import append_array
from denota.kb.minhash import HASHES, band_keys
from denota.kb.sketch import SKETCHED_BAGS, WEIGHTINGS, Sketch, TermWeights, entity_terms
from denota.support.arrays import Array
from denota.support.bags import Bags

_TOPIC_ARTICLES = 4000
_TOPIC_WORDS = 120  # of each article, for training
_TOPIC_TERMS = 60  # of each article, for its mixture
_TOPIC_SWEEPS = 200


def write_sketches(db: Database, folder: Path, weights: TermWeights, entities: int) -> None:
    for bag in SKETCHED_BAGS:
        norms, keys = np.zeros((entities, len(WEIGHTINGS)), np.float32), 0
        for first, counts in _whole_bags(db, bag):
            keys += len(counts.keys)
            for column, weighting in enumerate(WEIGHTINGS):
                weighted = counts.weighted(counts.weights * getattr(weights, weighting)(counts.keys))
                norms[first : first + counts.count, column] = weighted.norms()
        append_array(folder / f"{bag}.norms", norms, "<f4")
        totals = (
            (entity_terms(first + each.rows, each.keys), each.weights) for first, each in _whole_bags(db, bag)
        )
        Sketch.of(totals, keys, folder / f"{bag}.sketch")


def _whole_bags(db: Database, bag: str) -> Iterator[tuple[int, Bags]]:
    return (
        context_counts(db) if bag == "context" else ((first, body) for first, body, _ in article_counts(db))
    )


def write_minhash(db: Database, folder: Path, weights: TermWeights, entities: int) -> None:
    path, schema = db.scratch / "bands.parquet", pa.schema({"filed": pa.int64()})
    with pq.ParquetWriter(path, schema) as writer:
        for shard, first, rows in article_rows(db):
            table = pq.ParquetFile(db.shard(shard, "signatures")).read().take(rows)
            signatures = flattened(table, "signature")[1].reshape(-1, HASHES)
            append_array(folder / "minhash.signatures", signatures, "<u4")
            filed = band_keys(signatures) << 32 | np.arange(first, first + len(rows))[:, None]
            writer.write(pa.table([filed[signatures.any(axis=1)].ravel()], schema=schema))
    db.view("bands", [path])
    (folder / "minhash.bands").touch()
    for piece in db.pieces("SELECT filed FROM bands ORDER BY filed", 1 << 20):
        append_array(folder / "minhash.bands", numbers(piece, "filed"), "<i8")


def write_topics(db: Database, folder: Path, weights: TermWeights, entities: int) -> None:
    import tomotopy

    texts = count_texts(db)
    model = tomotopy.LDAModel(k=topics.TOPICS, alpha=topics.ALPHA, min_df=5 if texts > 1000 else 0, seed=0)
    model.optim_interval = 0
    for words in _topic_sample(db, max(texts // _TOPIC_ARTICLES, 1)):
        model.add_doc([str(term) for term in words.tolist()])
    vocabulary, words = np.zeros(0, np.uint32), np.zeros((0, topics.TOPICS), np.float32)
    if len(model.docs):
        model.train(_TOPIC_SWEEPS, workers=1)  # One worker, or the same seed gives other topics.
        vocabulary = np.array([int(term) for term in model.used_vocabs], np.uint32)
        words = np.array([model.get_topic_word_dist(topic) for topic in range(topics.TOPICS)], np.float32).T
        vocabulary, words = np.sort(vocabulary), words[vocabulary.argsort()]
    append_array(folder / "topics.terms", vocabulary, "<u4")
    append_array(folder / "topics.words", words, "<f4")
    for _, counts, _ in article_counts(db):
        common = counts.where(np.isin(counts.keys, vocabulary)).top(_TOPIC_TERMS)
        for first in range(0, counts.count, 100):
            part = common.where(slice(*common.rows.searchsorted([first, first + 100])))
            part = Bags(min(100, counts.count - first), part.rows - first, part.keys, part.weights)
            append_array(folder / "topics.mixtures", topics.infer(part, vocabulary, words), "<f2")


def _topic_sample(db: Database, step: int) -> Iterator[Array]:
    chance = np.random.default_rng(0)
    for first, counts, _ in article_counts(db):
        bounds = counts.rows.searchsorted(np.arange(counts.count + 1))
        for row in range(-first % step, counts.count, step):
            entries = slice(bounds[row], bounds[row + 1])
            if len(words := counts.keys[entries].repeat(counts.weights[entries])):
                yield chance.permutation(words)[:_TOPIC_WORDS]


WRITERS = {"minhash": write_minhash, "sketches": write_sketches, "topics": write_topics}
