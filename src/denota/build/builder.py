"""Build a KB from sources: map, reduce, publish."""

import errno
import shutil
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from denota.build.clashes import check_additions_fit, check_sources_differ
from denota.build.database import Database
from denota.build.journal import Journal
from denota.build.lineage import check_nothing_dropped, describe
from denota.build.options import BuildOptions
from denota.build.publish import check_destination, publish, seal
from denota.build.reduce import reduce_shards
from denota.build.shards import MapTask, map_batch
from denota.errors import DenotaError, require_extra
from denota.kb.folder import Manifest, work_folder
from denota.sources.records import Source
from denota.support.progress import Progress
from denota.support.workers import workers

# After a failure, fewer shards than this are quicker made again than explained.
_SHARDS_WORTH_KEEPING = 4
_GO_ON = "then run the same command, and it will go on from the last finished shard"


def build(sources: Sequence[Source], folder: Path, options: BuildOptions, progress: Progress) -> Manifest:
    folder = folder.resolve()
    check_destination(folder)
    if not options.replace:
        check_nothing_dropped(folder, map(describe, sources))
    if "topics" in options.indexes:
        require_extra("train", "tomotopy")
    options = replace(options, lang=options.lang or _language_of(sources))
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
    return next(iter([*found, *(source.likely_lang for source in sources if source.likely_lang)]), None)


def _build_in(
    work: Path, sources: Sequence[Source], folder: Path, options: BuildOptions, progress: Progress
) -> Manifest:
    scratch, tables = work / "scratch", work / "scratch" / "tables"
    shutil.rmtree(scratch, ignore_errors=True)
    journal = Journal(work / "shards", sources, options)
    if journal.discarded:
        progress.note(
            f"Inputs or options have changed since the last try, so {journal.discarded} of its shards are made again."
        )
    if journal.shards:
        progress.note(f"Resuming the last try: {journal.shards} shards are done.")

    def check_ids(db: Database) -> None:
        steps = zip(sources, journal.steps, strict=True)
        check_sources_differ(db, [source for source, step in steps for _ in range(step.shards)])
        if not options.replace:
            check_additions_fit(db, folder)

    try:
        _map(sources, journal, options, progress)
        tables.mkdir(parents=True)
        counts = reduce_shards(journal.folder, scratch, tables, options, progress, check_ids)
        name, files = seal(tables)
        manifest = Manifest(
            tables=name,
            lang=options.lang,
            url_prefix=next((source.url_prefix for source in sources if source.url_prefix), None),
            built=datetime.now(UTC).isoformat(timespec="seconds"),
            sources=list(map(describe, sources)),
            counts={**counts, "skipped": sum(step.skipped for step in journal.steps)},
            indexes=sorted(options.indexes),
            files=files,
        )
        publish(tables, manifest, folder)
    except DenotaError:
        if journal.shards < _SHARDS_WORTH_KEEPING:
            shutil.rmtree(work, ignore_errors=True)
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    # The journal goes first, so that a kill here cannot leave one that names missing shards.
    journal.forget()
    shutil.rmtree(work, ignore_errors=True)
    for source, step in zip(sources, journal.steps, strict=True):
        if step.skipped:
            progress.note(
                f"{source.name}: skipped {step.skipped:,} that could not be read, such as {'; '.join(step.examples)}."
            )
    return manifest


def _map(sources: Sequence[Source], journal: Journal, options: BuildOptions, progress: Progress) -> None:
    with workers(options.map_jobs, options.scheduler) as pool:
        for source, step in zip(sources, journal.steps, strict=True):
            if step.finished:
                continue
            progress.update(f"Reading {source.name}", 0.0)
            batches = enumerate(islice(source.batches(), step.shards, None), journal.shards)
            tasks = (
                MapTask(number, batch, options.lang or "en", "minhash" in options.indexes)
                for number, batch in batches
            )
            for shard in pool.map(map_batch, tasks):
                journal.record(step, shard)
                progress.update(f"Reading {source.name}", shard.progress)
            journal.finish(step)
