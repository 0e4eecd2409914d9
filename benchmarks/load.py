"""A bounded load test of `denota serve` on loopback.

load.py DATA WORK
"""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import requests
from common import DENOTA, gold, print_table

CLIENTS = 32


def measure(kb: Path, workers: int, texts: list[str], long_text: str) -> tuple:
    command = [*DENOTA, "serve", "--kb", str(kb), "--port", "0", "--workers", str(workers)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[3]
            for _ in range(300):
                with suppress(requests.ConnectionError):
                    requests.get(f"{url}health")
                    break
                time.sleep(0.1)

            def ask(text: str) -> tuple[float, str]:
                response = requests.post(f"{url}api/link", json={"text": text}, timeout=120)
                response.raise_for_status()
                return response.elapsed.total_seconds(), response.text

            alone = [ask(text)[1] for text in texts]
            with ThreadPoolExecutor(CLIENTS) as clients:
                started = time.perf_counter()
                waits, answers = zip(*clients.map(ask, texts * 2), strict=True)
                rate = len(answers) / (time.perf_counter() - started)
                long_request, health = clients.submit(ask, long_text), []
                while not long_request.done():
                    health.append(requests.get(f"{url}health").elapsed.total_seconds())
                    time.sleep(0.05)
        finally:
            server.terminate()
    return (
        workers,
        rate,
        round(1000 * np.percentile(waits, 95)),
        list(answers) == alone * 2,
        round(1000 * max(health)),
    )


def main(data: Path, work: Path) -> None:
    texts = [document["text"] for document in gold(data, "news-en")][::3]
    long_text = "\n".join(document["text"] for document in gold(data, "wiki-en"))[:300_000]
    header = [
        "workers",
        "requests a second",
        "p95 ms",
        "same as one client",
        "slowest /health beside a long text, ms",
    ]
    print_table(header, (measure(work / "kb-en", workers, texts, long_text) for workers in (1, 2)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
