"""Indexes that only the presets read, built on request."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from denota.build.contexts import context_counts, context_files
from denota.build.database import Database, flattened, numbers, read_shard
from denota.build.job import ReduceJob
from denota.build.texts import Statistics, article_runs
from denota.kb import topics
from denota.kb.mapping import append_array
from denota.kb.minhash import HASHES, band_keys
from denota.kb.sketch import SKETCHED_BAGS, WEIGHTINGS, Sketch, entity_terms
from denota.support.arrays import Array
from denota.support.bags import Bags
from denota.support.packing import pack

_TOPIC_ARTICLES = 4000
_TOPIC_WORDS = 120  # of each article, for training
_TOPIC_TERMS = 60  # of each article, for its mixture
_TOPIC_SWEEPS = 200


def write_indexes(job: ReduceJob) -> None:
    for index in sorted(job.options.indexes):
        {"minhash": _write_minhash, "sketches": _write_sketches, "topics": _write_topics}[index](job)


def _write_sketches(job: ReduceJob) -> None:
    db, folder, weights = job.db, job.tables, Statistics.of(job).weights
    for bag in SKETCHED_BAGS:
        norms, keys = np.zeros((job.rows, len(WEIGHTINGS)), np.float32), 0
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
    return map(context_counts, context_files(db)) if bag == "context" else _bodies(db)


def _bodies(db: Database) -> Iterator[tuple[int, Bags]]:
    return ((articles.first, articles.counts()[0]) for articles in article_runs(db))


def _write_minhash(job: ReduceJob) -> None:
    db, folder, schema = job.db, job.tables, pa.schema({"filed": pa.int64()})
    with db.writing("bands", schema) as write:
        for shard, _, first, rows in article_runs(db):
            table = read_shard(db.shard(shard, "signatures")).take(rows)
            signatures = flattened(table, "signature")[1].reshape(-1, HASHES)
            append_array(folder / "minhash.signatures", signatures, "<u4")
            filed = pack(band_keys(signatures), np.arange(first, first + len(rows))[:, None])
            write(pa.table([filed[signatures.any(axis=1)].ravel()], schema=schema))
    (folder / "minhash.bands").touch()
    for piece in db.pieces("SELECT filed FROM bands ORDER BY filed", 1 << 20):
        append_array(folder / "minhash.bands", numbers(piece, "filed"), "<i8")


def _write_topics(job: ReduceJob) -> None:
    import tomotopy

    db, folder, texts = job.db, job.tables, job.counts["texts"]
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
    for _, counts in _bodies(db):
        common = counts.where(np.isin(counts.keys, vocabulary)).top(_TOPIC_TERMS)
        for first in range(0, counts.count, 100):
            part = common.where(slice(*common.rows.searchsorted([first, first + 100])))
            part = Bags(min(100, counts.count - first), part.rows - first, part.keys, part.weights)
            append_array(folder / "topics.mixtures", topics.infer(part, vocabulary, words), "<f2")


def _topic_sample(db: Database, step: int) -> Iterator[Array]:
    chance = np.random.default_rng(0)
    for first, counts in _bodies(db):
        bounds = counts.rows.searchsorted(np.arange(counts.count + 1))
        for row in range(-first % step, counts.count, step):
            entries = slice(bounds[row], bounds[row + 1])
            if len(words := counts.keys[entries].repeat(counts.weights[entries])):
                yield chance.permutation(words)[:_TOPIC_WORDS]
