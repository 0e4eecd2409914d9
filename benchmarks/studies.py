"""Figures that need models of their own: how the linker travels, and places by cross-validation.

    studies.py DATA WORK

Each model follows the shipped recipe. Those that travel have a quarter of its Wikipedia excerpts.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from common import print_table

from denota import Linker
from denota.build.builder import build
from denota.build.options import BuildOptions
from denota.catalog.naming import KbNames
from denota.catalog.opening import Stack
from denota.evaluate.ablation import without
from denota.evaluate.baseline import link_commonest
from denota.evaluate.results import Result, pair_up
from denota.kb.space import Space
from denota.labelled.carry import as_answered
from denota.labelled.corpora import read_gold
from denota.labelled.gold import GoldDocument
from denota.link.model import Model
from denota.link.settings import Settings
from denota.sources.records import Batch
from denota.sources.wikipedia.dump import dump_source
from denota.support.progress import Progress
from denota.train.cases import Case, make_cases
from denota.train.examples import fold_of
from denota.train.excerpts import from_links
from denota.train.linker import fit

sys.path.insert(0, str(Path(__file__).parent.parent / "tools"))
from train_linkers import PLACE_FILES, default_cases

FOLDS = 3
Cases = dict[str, list[Case]]


def linked(gold: list[GoldDocument], kb: KbNames, model: Model | None) -> list[Result]:
    """With no model, by the baseline."""
    linker, documents = Linker(kb, model=model), [each.document for each in gold]
    gold = as_answered(gold, linker.kb)
    return pair_up(gold, linker.link_all(documents) if model else link_commonest(linker.kb, documents))


def accuracy(results: list[Result]) -> float:
    return 100 * float(np.mean([result.right for result in results]))


def tenth_of(data: Path, work: Path) -> Space:
    (dump,) = (data / "wiki" / "ptwiki").glob("*multistream.xml.bz2")
    source = dump_source(dump, None)

    def batches() -> Iterator[Batch]:
        for batch in source.batches():
            yield Batch(
                partial(iter, [record for record in batch.read() if record.page_id % 10 == 0]), batch.progress
            )

    build([replace(source, batches=batches)], work / "kb-pt-tenth", BuildOptions(), Progress())
    return Stack(work / "kb-pt-tenth").kb


def travel(data: Path, work: Path, cases: Cases) -> None:
    def row(label: str, lang: str, training: list[Case]) -> tuple:
        gold, model = read_gold(data / "gold" / f"wiki-{lang}.jsonl"), fit(training, Settings(), Progress())
        return (
            label,
            f"wiki-{lang}",
            *(accuracy(linked(gold, work / f"kb-{lang}", each)) for each in (None, model)),
        )

    def rows() -> Iterator[tuple]:
        for lang in "pt", "es", "en":
            yield row(
                f"without {lang}",
                lang,
                [case for other in cases.keys() - {lang, "places"} for case in cases[other][::4]],
            )
        yield row(
            "a KB of a tenth of pt", "pt", list(make_cases(from_links(tenth_of(data, work), 800), Settings()))
        )

    print_table(["trained on", "scored on", "baseline", "accuracy"], rows())


def places(data: Path, work: Path, cases: Cases) -> None:
    wikipedia = [case for lang in ("en", "pt", "es") for case in cases[lang]]
    corpora = {name: read_gold(data / "gold" / f"{name}.jsonl") for name in PLACE_FILES}
    sample, articles = Stack(work / "kb-pt").kb, read_gold(data / "gold" / "wiki-pt.jsonl")

    def is_located(result: Result) -> bool:
        return (
            result.gold.entity is not None and sample.entity(sample.find(result.gold.entity)).lat is not None
        )

    stacks = {"the gazetteer": "gazetteer", "the en sample over it": [work / "kb-en", "gazetteer"]}

    def rows(label: str, settings: Settings | None) -> Iterator[tuple]:
        results: dict[tuple[str, str], list[Result]] = defaultdict(list)
        for fold in range(FOLDS):
            training = wikipedia + [case for case in cases["places"] if fold_of(case.origin, FOLDS) != fold]
            model = settings and fit(training, settings, Progress())
            for (stack, kbs), (name, gold) in product(stacks.items(), corpora.items()):
                results[stack, name] += linked(
                    [each for each in gold if fold_of(each.origin, FOLDS) == fold], kbs, model
                )
        located = list(filter(is_located, linked(articles, work / "kb-pt", model)))
        for stack in stacks:
            within = (
                100 * np.mean([each.km <= km for each in results[stack, name]])
                for name in corpora
                for km in (5, 161)
            )
            yield f"{label}, {stack}", *map(float, within), f"{accuracy(located):.1f} of {len(located)}"

    chosen = {
        "baseline": None,
        "with geography": Settings(),
        "without geography": without(Settings(), "geography"),
    }
    header = ["", *(f"{name} {km} km" for name in corpora for km in (5, 161)), "places in wiki-pt"]
    print_table(header, (row for label, settings in chosen.items() for row in rows(label, settings)))


if __name__ == "__main__":
    folders = Path(sys.argv[1]), Path(sys.argv[2])
    all_cases = default_cases(*folders)
    places(*folders, all_cases)
    travel(*folders, all_cases)
