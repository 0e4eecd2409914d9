"""Each way in, on one text and on many, with the default KB.

    interfaces.py [TEXTS]

The texts are single generated sentences, and the column to match has a name from each. Commands include their start.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import requests
from collecting import generated, served
from common import DENOTA, print_table, run

from denota import Linker

WARMING = "She drove from Dallas to Paris, Texas."
IN_A_REQUEST = 1000
NAME = re.compile(r"(?<!^)[A-Z]\w+(?: [A-Z]\w+)*")
Work = Callable[[list[str]], object]


@contextmanager
def in_python(way: str) -> Iterator[Work]:
    if way == "the spaCy component":
        import spacy

        nlp = spacy.blank("en")
        nlp.add_pipe("denota")
        yield lambda texts: list(nlp.pipe(texts))
    elif way == "`link_frame`":
        import pandas

        linker = Linker(lang="en")
        yield lambda texts: linker.link_frame(pandas.DataFrame({"text": texts}), "text")
    elif way == "the server's `/api/batch`":
        with served() as url:
            yield lambda texts: [
                requests.post(
                    f"{url}api/batch", json=[{"text": each, "lang": "en"} for each in own]
                ).raise_for_status()
                for own in (texts[at : at + IN_A_REQUEST] for at in range(0, len(texts), IN_A_REQUEST))
            ]
    else:
        linker = Linker(lang="en")
        yield lambda texts: list(getattr(linker, way.strip("`"))(texts))


def seconds_in_python(way: str, texts: list[str]) -> tuple[float, float]:
    """After loading: the median of some single texts, and then all of them."""
    with in_python(way) as work:

        def seconds(own: list[str]) -> float:
            started = time.perf_counter()
            work(own)
            return time.perf_counter() - started

        work([WARMING])
        return sorted(seconds([each]) for each in texts[:21])[10], seconds(texts)


def seconds_of_commands(folder: Path, texts: list[str]) -> dict[str, float]:
    lines, names = folder / f"{len(texts)}.jsonl", folder / f"{len(texts)}.csv"
    documents = ({"id": number, "lang": "en", "text": text} for number, text in enumerate(texts))
    lines.write_text("\n".join(map(json.dumps, documents)), encoding="utf-8")
    with names.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["name"], *((NAME.findall(text) or [text])[-1:] for text in texts)])
    commands = {
        "link": (lines, "-o", lines.with_suffix(".linked.jsonl")),
        "collect": (lines.with_suffix(".db"), lines),
        "match": (names, "--column", "name", "-o", names.with_suffix(".matched.csv")),
    }
    return {f"`denota {name}`": run(*DENOTA, name, *each).seconds for name, each in commands.items()}


def rows(texts: list[str]) -> Iterator[tuple[str, float, float]]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*DENOTA, "link", "--text", WARMING], check=True, capture_output=True)
        one, many = (seconds_of_commands(Path(folder), own) for own in (texts[:1], texts))
    yield from ((name, one[name], many[name]) for name in one)
    for way in "`link_all`", "`pipe`", "`link_frame`", "the spaCy component", "the server's `/api/batch`":
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            yield way, *pool.submit(seconds_in_python, way, texts).result()


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100_000
    sentences = (each for document in generated() for each in re.split(r"(?<=[a-z]{4}\.) ", document["text"]))
    print_table(
        ["", "one text, ms", f"{count:,} texts, seconds"],
        ((name, round(1000 * one), many) for name, one, many in rows(list(islice(sentences, count)))),
    )
