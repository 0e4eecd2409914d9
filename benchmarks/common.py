"""What the benchmarks share. Each takes the folder of data and the folder of built KBs."""

import json
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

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
