"""What the benchmarks share. Each takes the folder of data and the folder of built KBs."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from denota.evaluate.gold import HALVES
from denota.train.examples import fold_of

DENOTA = [sys.executable, "-m", "denota"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of private memory, over the process and its children together


def gold(data: Path, name: str) -> list[dict]:
    with (data / "gold" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )


def run(*command: object) -> Cost:
    """Private memory leaves out mapped files, which the system can drop and processes share."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while True:
        with suppress(psutil.Error):
            usage = [each.memory_info() for each in (process, *process.children(recursive=True))]
            peak = max(peak, sum(each.rss - getattr(each, "shared", 0) for each in usage))
        try:
            errors = process.communicate(timeout=0.2)[1]
            break
        except subprocess.TimeoutExpired:
            continue
    if process.returncode:
        sys.exit(f"{command} failed:\n{errors.decode()}")
    return Cost(time.perf_counter() - started, peak / 1e6)


def in_scored_half(document_id: object) -> bool:
    """No one reads the errors of these documents."""
    return HALVES[fold_of(str(document_id).partition("#")[0], 2, "half")] == "scored"


def score_raw(data: Path, documents: list[dict], answers: list[dict]) -> dict[str, float]:
    """By the scorer that comes with the data."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder) / "gold.jsonl", Path(folder) / "answers.jsonl"
        for file, lines in zip(files, (documents, answers), strict=True):
            file.write_text("\n".join(map(json.dumps, lines)))
        return json.loads(
            subprocess.check_output([sys.executable, data.parent / "tools" / "score_raw.py", *files])
        )


def raw_figures(
    data: Path, documents: list[dict], answers: list[dict]
) -> tuple[str, float, dict[str, float]]:
    """F1 with precision and recall, F1 on the half that is only scored, and all that the scorer says."""
    whole = score_raw(data, documents, answers)
    unread = [pair for pair in zip(documents, answers, strict=True) if in_scored_half(pair[0]["id"])]
    return (
        "{f1} ({precision}, {recall})".format(**whole),
        score_raw(data, *map(list, zip(*unread, strict=True)))["f1"],
        whole,
    )
