"""Figures that need models of their own: how the linker travels, and places by cross-validation.

    studies.py DATA WORK [places] [travel]

The first follows the shipped recipe, from the store that `denota train linker --shipped` left in WORK. Those that
travel have only a quarter of its excerpts of Wikipedia.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from common import gold, print_table, raw_figures

from denota import Linker
from denota.build.builder import build
from denota.build.options import BuildOptions
from denota.build.sources.records import SourceBatch
from denota.build.sources.wikipedia.dump import dump_source
from denota.evaluate.baseline import link_commonest
from denota.evaluate.results import Result, pair_up
from denota.formats.labelled.carry import as_answered
from denota.formats.labelled.corpora import read_gold
from denota.formats.labelled.gold import GoldDocument
from denota.kb.catalog.naming import KbNames
from denota.kb.catalog.opening import Stack
from denota.kb.space import Space
from denota.pipeline.draft import Cut
from denota.pipeline.model import Model
from denota.pipeline.settings import Settings
from denota.support.progress import Progress
from denota.train import learners
from denota.train.cases import Case, make_cases
from denota.train.data import Data
from denota.train.examples import fold_of
from denota.train.excerpts import from_links
from denota.train.linker import InMemory, Tables, fit
from denota.train.shipped import NEWS, PLACE_FILES, Recipe
from denota.train.stages import Stage
from denota.train.store import Store

FOLDS = 3


def linked(labelled: list[GoldDocument], kb: KbNames, model: Model | None) -> list[Result]:
    """With no model, by the baseline."""
    linker, documents = Linker(kb, model=model), [each.document for each in labelled]
    return pair_up(
        as_answered(labelled, linker.kb),
        linker.link_all(documents) if model else link_commonest(linker.kb, documents),
    )


def accuracy(results: list[Result]) -> float:
    return 100 * float(np.mean([result.right for result in results]))


def tenth_of(data: Path, work: Path) -> Space:
    (dump,) = (data / "wiki" / "ptwiki").glob("*multistream.xml.bz2")
    source = dump_source(dump, None)

    def batches() -> Iterator[SourceBatch]:
        for batch in source.batches():
            yield SourceBatch(
                partial(iter, [record for record in batch.read() if record.page_id % 10 == 0]), batch.progress
            )

    build([replace(source, batches=batches)], work / "kb-pt-tenth", BuildOptions(), Progress())
    return Stack(work / "kb-pt-tenth").kb


def travel(data: Path, work: Path) -> None:
    cases = {
        name: list(make_cases(islice(part.made(name), 0, None, 4), Settings()))
        for name, part in Recipe(data, work).parts(Settings()).items()
        if name.startswith("links")
    }

    def row(label: str, lang: str, training: list[Case]) -> tuple:
        labelled, model = (
            read_gold(data / "gold" / f"wiki-{lang}.jsonl"),
            fit(InMemory(training), Settings(), Progress()).model,
        )
        return (
            label,
            f"wiki-{lang}",
            *(accuracy(linked(labelled, work / f"kb-{lang}", each)) for each in (None, model)),
        )

    def rows() -> Iterator[tuple]:
        for lang in "pt", "es", "en":
            others = [case for name, part in cases.items() if not name.endswith(lang) for case in part]
            yield row(f"without {lang}", lang, others)
        yield row(
            "a KB of a tenth of pt", "pt", list(make_cases(from_links(tenth_of(data, work), 800), Settings()))
        )

    print_table(["trained on", "scored on", "baseline", "accuracy"], rows())


@dataclass(frozen=True)
class WithSomeNews:
    """A `Source` that has the stored parts, and only some of the documents that label places."""

    store: Store
    news: InMemory

    def tables(self, names: Sequence[str], progress: Progress, cuts: Sequence[Cut] = ()) -> list[Tables]:
        stored = self.store.tables(names, progress, cuts[:-1])
        return stored + self.news.tables(names, progress, cuts[-1:])

    def draft(self, data: Callable[[], Data], progress: Progress) -> Stage:
        """The model's own is new. The stored ones prune its training rows, whose features are then stored too."""
        return Stage(learners.draft(data()), self.store.draft(data, progress).without)


def without_each_fold(data: Path, work: Path) -> Iterator[Model]:
    parts, settings = Recipe(data, work).parts(Settings()), Settings()
    news = {name: parts.pop(name) for name in list(parts) if name.startswith(NEWS)}
    cases = [case for name, part in news.items() for case in make_cases(part.made(name), settings)]
    store = Store(work / "store" / settings.name, parts, settings, keep_draft=True)
    for fold in range(FOLDS):
        rest = InMemory([case for case in cases if fold_of(case.origin, FOLDS) != fold])
        yield fit(WithSomeNews(store, rest), settings, Progress(), with_spans=True).model


def place_rows(data: Path, work: Path, label: str, models: list[Model | None]) -> Iterator[tuple]:
    """Each document is linked by the model of its fold, with its spans and from raw text."""
    for stack, kbs in {
        "the default": "default",
        "the gazetteer": "gazetteer",
        "the en sample over it": [work / "kb-en", "gazetteer"],
    }.items():
        for name in PLACE_FILES:
            labelled, results, answers = read_gold(data / "gold" / f"{name}.jsonl"), [], {}
            for fold, model in enumerate(models):
                own = [each for each in labelled if fold_of(each.origin, FOLDS) == fold]
                results += linked(own, kbs, model)
                linker, raw = Linker(kbs, model=model), [replace(each.document, spans=None) for each in own]
                found = linker.link_all(raw) if model else link_commonest(linker.kb, raw)
                answers |= {each.id: each.to_dict() for each in found}
            within = (100 * float(np.mean([each.km <= km for each in results])) for km in (5, 161))
            documents = gold(data, name)
            yield (
                name,
                stack,
                label,
                *within,
                *raw_figures(data, documents, [answers[each["id"]] for each in documents])[:2],
            )


def places(data: Path, work: Path) -> None:
    systems = {"baseline": [None] * FOLDS, "default": list(without_each_fold(data, work))}
    rows = (row for label, models in systems.items() for row in place_rows(data, work, label, models))
    print_table(["gold", "KB", "system", "5 km", "161 km", "raw F1 (P, R)", "scored half"], rows)


if __name__ == "__main__":
    studies = {"places": places, "travel": travel}
    for study in sys.argv[3:] or studies:
        studies[study](Path(sys.argv[1]), Path(sys.argv[2]))
