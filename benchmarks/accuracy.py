"""The shipped models on the gold files, none of which they trained on, beside the baseline.

accuracy.py DATA WORK [linking|layers|presets|recognition|lists|real_lists|languages …]
"""

import json
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import py3langid
from common import DENOTA, in_scored_half, print_table, run
from gate import figures as gate_figures
from gate_measures import MEASURES, Bench

from denota import Document, LinkedDocument, Linker
from denota.errors import UnsupportedLanguage
from denota.evaluate import measures
from denota.evaluate.baseline import link_commonest
from denota.evaluate.folds import tagged
from denota.evaluate.results import Result, pair_up
from denota.formats.labelled.corpora import read_gold
from denota.formats.labelled.gold import GoldDocument, Label
from denota.kb.catalog.opening import Stack
from denota.kb.implied import base_name
from denota.pipeline.recognize.crf import crf_for
from denota.resolve.cluster.documents import cluster_all
from denota.text.detection import supported_language
from denota.text.languages import language_codes
from denota.train.corpora import harem_for_scoring

SETS = {"wiki-pt": "pt", "wiki-es": "es", "wiki-en": "en", "news-en": "en", "news-pt": "pt"}
SHOWN = ("accuracy", "in-KB macro accuracy", "NIL accuracy", "B³+ F1")
NIL_RATES = (0.05, 0.25, 0.5, 0.75)
LISTED = 5000


def figures(results: list[Result]) -> list[float]:
    found, once = measures.linking(results), np.ones(results[-1].document + 1)
    return [f"{found[name](once):.2f}" for name in SHOWN]


def calibration_error(results: list[Result], nil_rate: float | None = None) -> str:
    """With a rate, the mentions are weighted so that this share of them is NIL."""
    bins, confidence, right = measures.confidence_bins(results)
    nil = np.array([result.gold.entity is None for result in results])
    weights = (
        np.where(nil, nil_rate / nil.mean(), (1 - nil_rate) / (1 - nil.mean()))
        if nil_rate
        else np.ones(len(nil))
    )
    return f"{np.abs(np.bincount(bins, weights * (confidence - right))).sum() / weights.sum():.3f}"


def linking(data: Path, work: Path) -> None:
    rows, calibration = [], []
    for name, lang in SETS.items():
        gold, linker = read_gold(data / "gold" / f"{name}.jsonl"), Linker(work / f"kb-{lang}")
        documents = [each.document for each in gold]
        linked = [linker.link_unclustered(document) for document in documents]
        results = pair_up(gold, cluster_all(linked, "variants"))
        baseline = pair_up(gold, link_commonest(linker.kb, documents))
        rows += [
            (name, "baseline", *figures(baseline)),
            (name, "default, equal names", *figures(pair_up(gold, cluster_all(linked, "names")))),
            (name, "default", *figures(results)),
        ]
        for system, own in {"baseline": baseline, "default": results}.items():
            scored = [each for each in own if in_scored_half(gold[each.document].origin)]
            rows.append((name, f"{system}, scored half", *figures(scored)))
        calibration.append((name, *(calibration_error(results, rate) for rate in (None, *NIL_RATES))))
    print_table(["gold", "system", *SHOWN], rows)
    print_table(["calibration error", "as it is", *(f"{rate:.0%} NIL" for rate in NIL_RATES)], calibration)


def layers(data: Path, work: Path) -> None:
    """The labels know only the wiki, so an answer that the gazetteer alone has counts as a NIL."""

    def accuracy(gold: list[GoldDocument], kbs: list, system: Callable) -> str:
        linker = Linker(kbs)
        wiki = linker.kb.layering.layers[0]
        results = pair_up(gold, system(linker, [each.document for each in gold]))
        answers = (
            each.answer.entity if wiki.find(each.answer.entity or "") is not None else None
            for each in results
        )
        return f"{100 * np.mean([answer == each.gold.entity for answer, each in zip(answers, results, strict=True)]):.2f}"

    def rows() -> Iterator[tuple]:
        for name, lang in SETS.items():
            gold, alone = read_gold(data / "gold" / f"{name}.jsonl"), [work / f"kb-{lang}"]
            yield (
                name,
                accuracy(
                    gold,
                    [*alone, "gazetteer"],
                    lambda linker, documents: link_commonest(linker.kb, documents),
                ),
                accuracy(gold, alone, Linker.link_all),
                accuracy(gold, [*alone, "gazetteer"], Linker.link_all),
            )

    print_table(["gold", "baseline, layered", "the sample alone", "over the gazetteer"], rows())


def presets(data: Path, work: Path) -> None:
    def rows() -> Iterator[tuple]:
        for name, lang in SETS.items():
            gold = read_gold(data / "gold" / f"{name}.jsonl")
            for preset in "santos", "websail":
                linked = Linker(work / f"kb-{lang}", preset=preset).link_all(each.document for each in gold)
                yield name, preset, *figures(pair_up(gold, linked))

    print_table(["gold", "system", *SHOWN], rows())


def recognition(data: Path, work: Path) -> None:
    corpora = {
        f"ner-{lang}": (lang, read_gold(data / "gold" / f"ner-{lang}.jsonl")) for lang in ("pt", "es", "en")
    }
    corpora["HAREM, held out"] = (
        "pt",
        [GoldDocument(each, [Label()] * len(each.spans)) for each in harem_for_scoring(data)],
    )

    def f1(
        gold: list[GoldDocument], linked: list[LinkedDocument], counted: Callable = lambda _: True
    ) -> float:
        weights = np.array([float(counted(each.origin)) for each in gold])
        return measures.recognition(gold, linked)["recognition F1"](weights)

    def rows() -> Iterator[tuple]:
        for name, (lang, gold) in corpora.items():
            raw = [replace(each.document, spans=None) for each in gold]
            linked = Linker().link_all(raw)
            yield (
                name,
                f1(gold, [tagged(crf_for(lang), each) for each in raw]),
                f1(gold, linked),
                f1(gold, linked, in_scored_half),
                f1(gold, Linker(work / f"kb-{lang}").link_all(raw)),
            )

    print_table(["F1", "the recogniser alone", "default KB", "its scored half", "sample KB"], rows())


def lists(data: Path, work: Path) -> None:
    """A KB with no counts: the sample's people and places, as only names and descriptions."""
    sample = Stack(work / "kb-pt").kb
    articles = [sample.entity(row) for row in range(sample.counts["entities"])]
    random.Random(0).shuffle(articles)
    # The sample types too few, so untyped articles with a capitalised name make up the number.
    named = [
        each
        for each in articles
        if each.type in ("PER", "LOC") or (not each.type and each.name.split()[-1][0].isupper())
    ]
    chosen = sorted(named, key=lambda each: each.type is None)[:LISTED]
    with tempfile.TemporaryDirectory() as name:
        file, ids = Path(name) / "list.jsonl", {each.id for each in chosen}
        rows = [
            {"id": each.id, "name": base_name(each.id, each.type), "description": each.description}
            for each in chosen
        ]
        file.write_text("\n".join(map(json.dumps, rows)))
        run(*DENOTA, "build", file, "-o", Path(name) / "kb")
        linker = Linker(Path(name) / "kb")
        gold = [
            replace(
                each,
                labels=[
                    label if label.entity in ids else Label(True, None, label.entity or label.cluster)
                    for label in each.labels
                ],
            )
            for each in read_gold(data / "gold" / "wiki-pt.jsonl")
        ]
        documents = [each.document for each in gold]
        outputs = {"exact name": link_commonest(linker.kb, documents), "default": linker.link_all(documents)}
        typed = sum(each.type is not None for each in chosen)
        print_table(
            [f"{len(chosen)} entities, {typed} typed", *SHOWN],
            [(label, *figures(pair_up(gold, each))) for label, each in outputs.items()],
        )


def real_lists(data: Path, work: Path) -> None:
    """The gate's figures, beside a baseline that has the list alone."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(data.resolve(), work, Path(scratch), None)
        for name in "list-congress", "list-livingstone":
            ours, listed = MEASURES[name](bench), bench.linker(bench.data / "gold" / f"{name}.csv").kb
            labelled = [document for document, _ in ours.pairs]
            exact = link_commonest(listed, list(map(Document.from_dict, labelled)))
            answers = [own | each.to_dict() for own, each in zip(labelled, exact, strict=True)]
            for mention in (each for answer in answers for each in answer["mentions"]):
                mention["ids"] = [mention["entity"]]  # The scorer reads them.
            baseline = ours._replace(pairs=list(zip(labelled, answers, strict=True)))
            print_table(
                [name, "whole", "scored half"],
                [
                    (system, gate_figures(each, "whole"), gate_figures(each))
                    for system, each in {"exact name": baseline, "default": ours}.items()
                ],
            )


def languages(data: Path, work: Path) -> None:
    """The baseline is py3langid alone, held to our languages."""
    py3langid.set_languages(language_codes())

    def told(text: str, default: str) -> str | None:
        try:
            return supported_language(text, default=default)
        except UnsupportedLanguage:
            return None

    def rows() -> Iterator[tuple]:
        for name in *SETS, "ner-pt", "ner-es", "ner-en":
            documents = [each.document for each in read_gold(data / "gold" / f"{name}.jsonl")]
            answers = [
                (told(each.text, default), each.lang)
                for each in documents
                for default in language_codes()
                if default != each.lang
            ]
            yield (
                name,
                100 * np.mean([py3langid.classify(each.text)[0] == each.lang for each in documents]),
                100 * np.mean([answer == lang for answer, lang in answers]),
                100 * np.mean([told(each.text, str(each.lang)) == each.lang for each in documents]),
                sum(answer is None for answer, _ in answers),
            )

    print_table(["gold", "py3langid", "another default", "its own default", "refused"], rows())


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (linking, layers, presets, recognition, lists, real_lists, languages)
    }
    for chosen_part in sys.argv[3:] or parts:
        parts[chosen_part](Path(sys.argv[1]), Path(sys.argv[2]))
