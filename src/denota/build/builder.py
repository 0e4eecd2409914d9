"""Build a KB from sources: map, reduce, publish."""

import errno
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from denota.build.checkpoints import Checkpoints
from denota.build.clashes import check_additions_fit, check_sources_differ
from denota.build.costs import build_cost
from denota.build.database import Database
from denota.build.job import ReduceJob
from denota.build.journal import Journal
from denota.build.lineage import check_nothing_dropped, describe
from denota.build.options import BuildOptions
from denota.build.publish import check_destination, publish, seal
from denota.build.reduce import COUNTS, reduce_layer
from denota.build.shards import MapTask, map_batch
from denota.build.sources.records import LAYERS, Source
from denota.errors import DenotaError, require_extra
from denota.kb.align.pairs import twins_within
from denota.kb.folder import TWINS_FILE, LayerNote, Manifest, work_folder
from denota.kb.layer import Layer
from denota.kb.layering import Layering
from denota.kb.mapping import append_array
from denota.kb.twins import Twins
from denota.support.progress import Progress
from denota.support.workers import workers

# After a failure, fewer shards than this are quicker made again than explained.
_SHARDS_WORTH_KEEPING = 4
_GO_ON = "then run the same command, and it will go on from where it stopped"
_REDUCED = 0.98  # of a build's time
# With fewer bytes of shards, starting workers would take longer than their work.
WORTH_WORKERS = 10**7


def build(sources: Sequence[Source], folder: Path, options: BuildOptions, progress: Progress) -> Manifest:
    folder = folder.resolve()
    check_destination(folder)
    if not options.replace:
        check_nothing_dropped(folder, map(describe, sources))
    if "topics" in options.indexes:
        require_extra("train", "tomotopy")
    said = options.lang or _language_of(sources)
    guessed = next((source.likely_lang for source in sources if source.likely_lang), None)
    options = replace(options, lang=said or guessed, lang_is_guess=not said and bool(guessed))
    work = work_folder(folder)
    work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(work / "lock", timeout=0):
            return _build_in(work, sources, folder, options, progress)
    except Timeout:
        raise DenotaError(
            f"Another build of {folder} is running. Wait for it, or choose another folder."
        ) from None
    except duckdb.OutOfMemoryException as error:
        raise DenotaError(
            f"The build ran out of memory or disk. Make room or raise --memory, {_GO_ON}."
        ) from error
    except (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
        if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise DenotaError(
            f"Writing to {work} failed, most likely on a full disk ({error}). Make room, {_GO_ON}."
        ) from error


def _language_of(sources: Sequence[Source]) -> str | None:
    found = sorted({source.lang for source in sources if source.lang})
    if len(found) > 1:
        raise DenotaError(f"The sources are in {' and '.join(found)}. Build a KB for each language.")
    return found[0] if found else None


def _build_in(
    work: Path, sources: Sequence[Source], folder: Path, options: BuildOptions, progress: Progress
) -> Manifest:
    tables = work / "scratch" / "tables"
    for warning in filter(None, (source.warning for source in sources)):
        progress.note(warning)
    journal = Journal(work / "shards", sources, options)
    if journal.discarded:
        progress.note(
            f"Inputs or options have changed since the last try, so {journal.discarded} of its shards are made again."
        )
    if journal.shards:
        progress.note(f"Resuming the last try: {journal.shards} shards are done.")
    try:
        *mapping, reducing = progress.within(0, _REDUCED).split(_stage_seconds(sources))
        _map(sources, journal, options, mapping)
        layers = list(_reduce(sources, journal, folder, tables, options, reducing))
        if not any(layer.counts["entities"] for layer in layers):
            raise DenotaError("No entity is of those types, or in that subset.")
        counts = {name: sum(layer.counts[name] for layer in layers) for name in layers[0].counts}
        draft = Manifest(
            tables="",
            lang=options.lang,
            lang_is_guess=options.lang_is_guess,
            built=datetime.now(UTC).isoformat(timespec="seconds"),
            sources=list(map(describe, sources)),
            counts={**counts, "skipped": sum(step.skipped for step in journal.steps)},
            indexes=sorted(options.indexes),
            layers=layers,
            files={},
        )
        manifest = seal(tables, _with_twins(tables, draft, progress))
        publish(tables, manifest, folder)
    except DenotaError:
        if journal.shards < _SHARDS_WORTH_KEEPING:
            shutil.rmtree(work, ignore_errors=True)
        raise
    # The journal goes first, so that a kill here cannot leave one that names missing shards.
    journal.forget()
    shutil.rmtree(work, ignore_errors=True)
    for source, step in zip(sources, journal.steps, strict=True):
        if step.skipped:
            progress.note(
                f"{source.name}: skipped {step.skipped:,} that could not be read, such as {'; '.join(step.examples)}."
            )
    return manifest


def _stage_seconds(sources: Sequence[Source]) -> list[float]:
    """To map each source, and then to reduce them all. One that is no file counts as a small one."""
    sizes = (describe(source)["size"] or 1000 for source in sources)
    costs = [
        build_cost(size, 0) if source.url_prefix else build_cost(0, size)
        for source, size in zip(sources, sizes, strict=True)
    ]
    return [*(cost.map_seconds for cost in costs), sum(cost.seconds - cost.map_seconds for cost in costs)]


def _map(
    sources: Sequence[Source], journal: Journal, options: BuildOptions, parts: Sequence[Progress]
) -> None:
    with workers(options.map_jobs, options.scheduler) as pool:
        for source, step, part in zip(sources, journal.steps, parts, strict=True):
            if step.finished:
                continue
            part.update(f"Reading {source.name}", 0.0)
            batches = enumerate(islice(source.batches(), step.shards, None), journal.shards)
            tasks = (
                MapTask(number, batch, options.lang or "en", "minhash" in options.indexes)
                for number, batch in batches
            )
            for shard in pool.map(map_batch, tasks):
                journal.record(step, shard)
                part.update(f"Reading {source.name}", shard.progress)
            journal.finish(step)


def _reduce(
    sources: Sequence[Source],
    journal: Journal,
    folder: Path,
    tables: Path,
    options: BuildOptions,
    progress: Progress,
) -> Iterator[LayerNote]:
    of_shard = [
        source for source, step in zip(sources, journal.steps, strict=True) for _ in range(step.shards)
    ]
    layers = {name: own for name in LAYERS if (own := [each for each in sources if each.layer == name])}
    shards = {name: [at for at, source in enumerate(of_shard) if source.layer == name] for name in layers}
    choices = [sorted(options.types), sorted(options.indexes), options.replace]
    identity = [*(step.identity for step in journal.steps), choices]
    for name in set(LAYERS) - set(layers):
        shutil.rmtree(tables / name, ignore_errors=True)  # of a stopped build from other sources

    def check(job: ReduceJob) -> None:
        if job.tables.name == "list" and len(layers["list"]) > 1:
            check_sources_differ(job.db, of_shard)
        if not options.replace:
            check_additions_fit(job.db, folder)

    parts = progress.split([len(each) + 1 for each in shards.values()])
    with workers(options.reduce_jobs if journal.size > WORTH_WORKERS else 1) as pool:
        for name, part in zip(layers, parts, strict=True):
            scratch = tables.with_name(name)
            done = Checkpoints(scratch, tables / name, identity)
            if not done.is_finished:
                with closing(Database(journal.folder, shards[name], scratch, options)) as db:
                    job = ReduceJob(db, tables / name, options, pool, done.counts, progress=part)
                    reduce_layer(job, done, check)
                done.finish()
            url_prefix = next((each.url_prefix for each in layers[name] if each.url_prefix), None)
            counts = {key: done.counts[key] for key in COUNTS}
            yield LayerNote(name, url_prefix, counts, done.counts["trigram_buckets"])


def _with_twins(tables: Path, draft: Manifest, progress: Progress) -> Manifest:
    """Aligns the layers, and counts once what several of them have."""
    (tables / TWINS_FILE).unlink(missing_ok=True)  # of a build that was stopped here
    draft = seal(tables, draft)
    layers = [Layer(tables, draft, note) for note in draft.layers]
    pairs = twins_within(layers, progress.within(_REDUCED, 1))
    append_array(tables / TWINS_FILE, pairs, "<u4")
    counts = Layering(layers, Twins(pairs)).count_answers()
    return replace(draft, counts=draft.counts | counts)
