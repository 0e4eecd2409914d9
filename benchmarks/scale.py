"""Time, memory and disk of builds of English Wikipedia's size and shape, and linking against the result.

    scale.py DATA WORK [quick|linking|full|resume …]

WORK must hold run-quick and run-full from grow_run.py, and the KBs kb-en and kb-en-tables.
"""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from statistics import median

from common import DENOTA, gold, print_table, run
from grow_run import ARTICLES, FULL_MB
from pages import english_table

from denota import Linker
from denota.build.costs import build_cost
from denota.kb.folder import read_manifest, work_folder

COLUMNS = ["", "text, MB", "tables, MB", "seconds", "against bzip2 -dc", "peak MB", "peak disk, GB", "KB, GB"]
KILLED_AT = 0.7


def size_of(*folders: Path) -> int:
    total = 0
    for path in (path for folder in folders for path in folder.rglob("*")):
        with suppress(OSError):
            total += path.stat().st_size
    return total


def build_command(work: Path, size: str, memory: str = "4GB") -> list:
    """It starts from nothing."""
    for folder in work / f"kb-{size}", work_folder(work / f"kb-{size}"):
        shutil.rmtree(folder, ignore_errors=True)
    return [*DENOTA, "build", work / f"run-{size}", "-o", work / f"kb-{size}", "--memory", memory]


def build_rows(work: Path, size: str, memory: str = "4GB") -> list[list]:
    """What was measured, and what the disk check would have expected."""
    parts, kb, peak = sorted((work / f"run-{size}").glob("*.bz2")), work / f"kb-{size}", 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run, *build_command(work, size, memory))
        while wait([running], timeout=1).not_done:
            with suppress(OSError):  # a folder that has just gone
                peak = max(peak, size_of(work_folder(kb)))
    cost, text = running.result(), sum(part.stat().st_size for part in parts)
    tables = size_of(work / f"run-{size}") - text
    against, expected = cost.seconds / run("bzip2", "-dc", *parts).seconds, build_cost(text, tables)
    sizes = round(text / 1e6), round(tables / 1e6)
    return [
        [
            f"{size}, {memory}",
            *sizes,
            cost.seconds,
            against,
            round(cost.megabytes),
            peak / 1e9,
            size_of(kb) / 1e9,
        ],
        ["as foretold", *sizes, expected.seconds, "", "", expected.peak_disk / 1e9, expected.kb_size / 1e9],
    ]


def print_builds(rows: list[list]) -> None:
    print_table(COLUMNS, ([*row[:-2], *(f"{size:.2f}" for size in row[-2:])] for row in rows))


def quick(data: Path, work: Path) -> None:
    print_builds(build_rows(work, "quick"))
    print(read_manifest(work / "kb-quick").counts)
    aligning = run(*DENOTA, "link", "--kb", work / "kb-quick", "--kb", "gazetteer", "--text", "Lisbon")
    print(f"Aligning it with the gazetteer: {aligning.seconds:.0f} s, {aligning.megabytes:.0f} MB.")


def linking(data: Path, work: Path) -> None:
    texts = [document["text"] for document in gold(data, "wiki-en")]

    def words_a_second(kbs: list) -> float:
        linker, started = Linker(kbs), time.perf_counter()
        linker.link_all(texts)
        return sum(len(text.split()) for text in texts) / (time.perf_counter() - started)

    wikis = [work / name for name in ("kb-en", "kb-en-tables", "kb-quick")]
    stacks = [kbs for wiki in wikis for kbs in ([wiki], [wiki, "gazetteer"])]
    # In turns, since the machine's speed drifts.
    rates = [
        round(median(each)) for each in zip(*([*map(words_a_second, stacks)] for _ in range(3)), strict=True)
    ]
    print_table(
        ["words a second", "alone", "over the gazetteer"],
        zip([wiki.name for wiki in wikis], rates[::2], rates[1::2], strict=True),
    )
    english_table(data, wikis[-1:])


def full(data: Path, work: Path) -> None:
    """Little memory makes the build spill to disk, as a whole dump's would."""
    ample, tight = build_rows(work, "full"), build_rows(work, "full", "1GB")
    print_builds([ample[0], *tight])
    manifest = read_manifest(work / "kb-full")
    scale = max(FULL_MB / ample[0][1], ARTICLES / manifest.counts["entities"])
    sample = manifest.files["wiki/sample.zlib"]["size"] / 1e9  # which does not grow
    print(manifest.counts)
    print(
        f"All of English: {scale * ample[0][3] / 3600:.1f} hours, "
        f"{scale * (max(ample[0][-2], tight[0][-2]) + ample[0][2] / 1e3) + FULL_MB / 1e3:.0f} GB at the peak with the dump, "
        f"and a KB of {scale * (ample[0][-1] - sample) + sample:.1f} GB."
    )


def resume(data: Path, work: Path) -> None:
    whole, command = run(*build_command(work, "full")).seconds, build_command(work, "full")
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(command, timeout=KILLED_AT * whole, stderr=subprocess.DEVNULL, check=True)
    print(f"Killed at {KILLED_AT:.0%}, a build takes {run(*command).seconds / whole:.0%} of its time again.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (quick, linking, full, resume)}
    for chosen in sys.argv[3:] or parts:
        parts[chosen](Path(sys.argv[1]), Path(sys.argv[2]))
