"""Speed and memory of linking, beside spaCy's small English recogniser.

speed.py DATA WORK
"""

import json
import os
import random
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from common import DENOTA, gold, print_table, run

SENTENCE = "She drove from Dallas to Paris, Texas."
SENTENCE_END = re.compile(r"(?<=[a-z]{2}\.)\s+")
SPACY = "import spacy; nlp = spacy.load('en_core_web_sm', enable=['ner'])"
# Plain arithmetic, to show how much two of this machine's cores can give at best.
BUSY = "from multiprocessing import Pool; Pool({}).map(sum, [range(60_000_000)] * 4, 1)"


def words_per_second(system: str, kb: Path, texts: list[str]) -> float:
    """One pass in a new process, after loading, so no cache has seen these texts. Both systems are told the language."""
    if system == "spaCy":
        import spacy

        nlp = spacy.load("en_core_web_sm", enable=["ner"])

        def work(batch: list[str]) -> object:
            return list(nlp.pipe(batch, batch_size=256 if len(batch) > 1000 else 16))
    else:
        from denota import Document, Linker
        from denota.pipeline.recognize.recognizer import SpanFinder
        from denota.support.batching import in_batches

        kbs = {"the sample alone": kb, "the default": "default"}.get(system, [kb, "gazetteer"])
        linker = Linker(kbs, explain=system == "explaining")
        finder = SpanFinder()

        def work(batch: list[str]) -> object:
            if system != "recognition":
                return linker.link_all(Document(text, lang="en") for text in batch)
            checked = (
                [finder.check(linker.kb, Document(text), "en") for text in own]
                for own in in_batches(batch, len)
            )
            return [finder.propose(linker.kb, finder.tokenize(each), each) for each in checked]

    work([SENTENCE])
    started = time.perf_counter()
    work(texts)
    return sum(len(text.split()) for text in texts) / (time.perf_counter() - started)


def in_new_process(*arguments: object) -> float:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(words_per_second, *arguments).result()


def clustering_seconds(count: int) -> float:
    from denota.pipeline.tables import Unknown
    from denota.resolve.cluster.clusterer import Clusterer

    chance, clusterer = random.Random(0), Clusterer()
    started = time.perf_counter()
    for _ in range(count // 10):
        context = [chance.randrange(50_000) for _ in range(20)]
        names = (
            f"given{chance.randrange(300)} " * (n % 3 > 0) + f"family{int(count ** chance.random())}"
            for n in range(10)
        )
        clusterer.add([Unknown(name, name, "PER", True, False, None, context) for name in names])
    clusterer.clusters()
    return time.perf_counter() - started


def main(data: str, work: str) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    kb, texts = Path(work) / "kb-en", [document["text"] for document in gold(Path(data), "wiki-en")]
    sentences = [sentence for text in texts[:100] for sentence in SENTENCE_END.split(text)]
    systems = "spaCy", "recognition", "linking", "explaining", "the sample alone", "the default"
    for name, own in {"articles": texts, "single sentences": sentences}.items():
        rounds = [{system: in_new_process(system, kb, own) for system in systems} for _ in range(3)]
        rates = {system: median(each[system] for each in rounds) for system in systems}
        print_table(
            [f"{name} on one core", "words a second", "against spaCy"],
            [(system, round(rate), f"{rate / rates['spaCy']:.2f}") for system, rate in rates.items()],
        )

    cold = {
        "spaCy": [sys.executable, "-c", f"{SPACY}; nlp({SENTENCE!r})"],
        "denota link --text": [*DENOTA, "link", "--kb", kb, "--kb", "gazetteer", "--text", SENTENCE],
        "denota --help": [*DENOTA, "--help"],
    }
    print_table(
        ["cold start", "seconds"],
        [(name, f"{min(run(*each).seconds for _ in range(2)):.2f}") for name, each in cold.items()],
    )

    with tempfile.TemporaryDirectory() as name:
        folder, whole = Path(name), "\n\n".join(texts * 2)
        lines = [json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts * 12)]
        inputs = {
            "few.jsonl": "".join(lines[: len(texts) // 10]),
            "all.jsonl": "".join(lines[: len(texts)]),
            "many.jsonl": "".join(lines),
            "short.txt": whole[:100_000],
            "long.txt": whole[:1_000_000],
        }
        for file, content in inputs.items():
            (folder / file).write_text(content, encoding="utf-8")
        runs = {
            f"{len(texts) // 10} documents": ("few.jsonl", 1),
            f"{len(texts)} documents": ("all.jsonl", 1),
            f"those 12 times, {len(lines)} documents": ("many.jsonl", 1),
            "the same with --jobs 2": ("many.jsonl", 2),
            "one document of 100 KB": ("short.txt", 1),
            "one document of 1 MB": ("long.txt", 1),
        }
        costs = (
            (
                label,
                *run(
                    *DENOTA,
                    "link",
                    folder / file,
                    "--kb",
                    kb,
                    "--jobs",
                    jobs,
                    "-o",
                    folder / f"{file}.{jobs}.jsonl",
                ),
            )
            for label, (file, jobs) in runs.items()
        )
        print_table(["denota link", "seconds", "private MB"], costs)
        print(
            "\nTwo jobs give the same output:",
            (folder / "many.jsonl.1.jsonl").read_bytes() == (folder / "many.jsonl.2.jsonl").read_bytes(),
        )
    rounds = [[run(sys.executable, "-c", BUSY.format(jobs)).seconds for jobs in (1, 2)] for _ in range(5)]
    print(
        f"Two processes of plain arithmetic are {median(one / two for one, two in rounds):.2f} times as fast as one."
    )
    print_table(
        ["NIL mentions", "seconds to cluster"],
        ((count, clustering_seconds(count)) for count in (100_000, 1_000_000)),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
