"""Time, memory and disk of a build as the dump grows, and the speed of linking against the largest KB.

    scale.py DATA WORK

WORK/grown must hold 30 parts from grow_dump.py.
"""

import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from common import DENOTA, Cost, gold, print_table, run

from denota import Linker
from denota.build.shards import MapTask, map_batch
from denota.sources.wikipedia.dump import dump_source


def with_peak_disk(folder: Path, *command: object) -> tuple[Cost, float]:
    """In MB, by the whole disk's use, so nothing else should write to it meanwhile."""
    before = peak = shutil.disk_usage(folder).used
    with ThreadPoolExecutor(1) as pool:
        cost = pool.submit(run, *command)
        while wait([cost], timeout=1).not_done:
            peak = max(peak, shutil.disk_usage(folder).used)
    return cost.result(), (peak - before) / 1e6


def build_rows(data: Path, work: Path) -> object:
    parts = [work / "grown" / f"part{number}.xml.bz2" for number in range(1, 31)]
    (sample,) = (data / "wiki" / "ptwiki").glob("*multistream.xml.bz2")
    for copies, files, memory in (1, [sample], "4GB"), (10, parts[:10], "4GB"), (30, parts, "2GB"):
        kb = work / f"grown-{copies}"
        shutil.rmtree(kb, ignore_errors=True)
        cost, disk = with_peak_disk(work, *DENOTA, "build", *files, "-o", kb, "--memory", memory)
        unpacking = run("bzip2", "-dc", *files).seconds if copies <= 10 else None
        size = sum(file.stat().st_size for file in files) / 1e6
        on_disk = sum(file.stat().st_size for file in kb.rglob("*.*")) / 1e6
        against = cost.seconds / unpacking if unpacking else "–"
        yield (
            f"{copies}×",
            size,
            cost.seconds,
            f"{cost.seconds / size:.2f}",
            against,
            memory,
            round(cost.megabytes),
            round(disk),
            round(on_disk),
        )


def linking_row(kb: Path, texts: list[str]) -> tuple:
    started = time.perf_counter()
    linker = Linker(kb)
    opened = time.perf_counter()
    linker.link_all(texts)
    rate = sum(len(text.split()) for text in texts) / (time.perf_counter() - opened)
    return (
        kb.name,
        len(linker.kb),
        linker.kb.counts["names"],
        round(1000 * (opened - started)),
        round(rate),
    )


def map_seconds_per_megabyte(dump: Path) -> float:
    """Of compressed dump, on one core."""
    source = dump_source(dump, None)
    started = time.perf_counter()
    for batch in source.batches():
        map_batch(MapTask(0, batch, source.lang, False))
    return (time.perf_counter() - started) / (dump.stat().st_size / 1e6)


def main(data: Path, work: Path) -> None:
    print_table(
        [
            "dump",
            "MB of bz2",
            "seconds",
            "seconds a MB",
            "against bzip2 -dc",
            "--memory",
            "peak MB",
            "peak disk MB",
            "KB's MB",
        ],
        build_rows(data, work),
    )
    texts = [document["text"] for document in gold(data, "wiki-pt")][:200]
    linking_row(work / "grown-10", texts)  # warms the caches that all KBs share
    print_table(
        ["KB", "entities", "names", "ms to open", "words a second"],
        (linking_row(work / f"grown-{n}", texts) for n in (1, 30)),
    )
    (real,) = (data / "native" / "dumps").glob("enwiki-latest*")
    print(f"\nMap stage on real wikitext: {map_seconds_per_megabyte(real):.2f} core-seconds a MB of bz2.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
