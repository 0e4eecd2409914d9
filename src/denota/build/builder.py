"""Build a KB from sources: map, reduce, publish."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from denota.build.options import BuildOptions
from denota.build.publish import check_destination, publish, seal
from denota.build.reduce import reduce_shards
from denota.build.shards import MapTask, map_batch
from denota.errors import DenotaError, require_extra
from denota.kb.folder import Manifest
from denota.parallel import workers
from denota.progress import Progress
from denota.sources.records import Source


def build(sources: Sequence[Source], folder: Path, options: BuildOptions, progress: Progress) -> Manifest:
    folder = folder.resolve()
    check_destination(folder)
    if "topics" in options.indexes:
        require_extra("train", "tomotopy")
    options = replace(options, lang=options.lang or _language_of(sources))
    # Beside the KB, because a rename is only atomic within one file system.
    work = folder.with_name(f".{folder.name}.building")
    work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(work / "lock", timeout=0):
            try:
                return _build(sources, folder, work, options, progress)
            finally:
                shutil.rmtree(work)
    except Timeout:
        raise DenotaError(
            f"Another build of {folder} is running. Wait for it, or choose another folder."
        ) from None


def _language_of(sources: Sequence[Source]) -> str | None:
    found = sorted({source.lang for source in sources if source.lang})
    if len(found) > 1:
        raise DenotaError(f"The sources are in {' and '.join(found)}. Build a KB for each language.")
    return found[0] if found else None


def _build(
    sources: Sequence[Source], folder: Path, work: Path, options: BuildOptions, progress: Progress
) -> Manifest:
    shards, scratch, tables = work / "shards", work / "scratch", work / "scratch" / "tables"
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.rmtree(shards, ignore_errors=True)
    shards.mkdir()
    tables.mkdir(parents=True)
    number = skipped = 0
    with workers(options.jobs) as pool:
        for source in sources:
            progress.update(f"Reading {source.name}", 0.0)
            tasks = (
                MapTask(at, batch, options.lang or "en", "minhash" in options.indexes)
                for at, batch in enumerate(source.batches(), number)
            )
            for shard in pool.map(map_batch, tasks):
                for name, parquet in shard.tables.items():
                    (shards / f"{shard.number:06}.{name}.parquet").write_bytes(parquet)
                number += 1
                skipped += len(shard.skipped)
                progress.update(f"Reading {source.name}", shard.progress)
    counts = reduce_shards(shards, scratch, tables, options, progress)
    name, files = seal(tables)
    manifest = Manifest(
        tables=name,
        lang=options.lang,
        url_prefix=next((source.url_prefix for source in sources if source.url_prefix), None),
        built=datetime.now(UTC).isoformat(timespec="seconds"),
        sources=[
            {"name": source.name, "size": sum(f.stat().st_size for f in source.files)} for source in sources
        ],
        counts={**counts, "skipped": skipped},
        indexes=sorted(options.indexes),
        files=files,
    )
    publish(tables, manifest, folder)
    return manifest
