"""How well unknown names are grouped, with the spans given.

clusters.py DATA WORK
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from common import in_scored_half, print_table

from denota import LinkedDocument, Linker
from denota.collection.database import opened, writing
from denota.collection.entities import Entities
from denota.collection.unknowns import Unknowns
from denota.evaluate.results import Result, pair_up
from denota.formats.labelled.corpora import read_gold
from denota.pipeline.mentions import Unclustered
from denota.resolve.cluster.documents import cluster_all

SETS = (("news-en", None), ("news-pt", None), ("news-pt", "kb-pt"), ("wiki-en", None))
BATCH = 200


def b_cubed(results: Sequence[Result], counted: Sequence[bool]) -> tuple[float, float]:
    """Precision and recall over the mentions that are answered as NILs, each against its gold entity or cluster."""
    nils = [
        (each.gold.entity or each.gold.cluster or at, each.answer.cluster, counts)
        for at, (each, counts) in enumerate(zip(results, counted, strict=True))
        if each.answer.entity is None
    ]
    both, in_gold, in_ours = (
        Counter(map(key, nils)) for key in (lambda n: n[:2], lambda n: n[0], lambda n: n[1])
    )
    shares = [
        (both[gold, ours] / in_ours[ours], both[gold, ours] / in_gold[gold])
        for gold, ours, counts in nils
        if counts
    ]
    precision, recall = 100 * np.mean(shares, axis=0)
    return float(precision), float(recall)


def in_batches(linked: Sequence[Unclustered], linker: Linker) -> Iterator[LinkedDocument]:
    with (
        tempfile.TemporaryDirectory() as folder,
        opened(Path(folder, "db"), create=True) as database,
        writing(database),
    ):
        for first in range(0, len(linked), BATCH):
            unknowns = Unknowns(database, Entities(database, linker, ""))
            yield from unknowns.clustered(linked[first : first + BATCH], "variants")


def rows(data: Path, work: Path) -> Iterator[tuple]:
    for name, kb in SETS:
        gold, linker = read_gold(data / "gold" / f"{name}.jsonl"), Linker(work / kb if kb else "gazetteer")
        linked = [linker.link_unclustered(each.document) for each in gold]
        systems = {
            "equal names": cluster_all(linked, "names"),
            "default": cluster_all(linked, "variants"),
            f"default, collected {BATCH} at a time": list(in_batches(linked, linker)),
        }
        for system, documents in systems.items():
            results = pair_up(gold, documents)
            unread = [in_scored_half(gold[each.document].origin) for each in results]
            yield (
                name,
                kb or "gazetteer",
                system,
                *b_cubed(results, [True] * len(results)),
                *b_cubed(results, unread),
            )


if __name__ == "__main__":
    header = ["gold", "KB", "system", "precision", "recall", "scored half: precision", "recall"]
    print_table(header, rows(*map(Path, sys.argv[1:])))
