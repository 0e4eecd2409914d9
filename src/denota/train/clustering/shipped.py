"""The recipe of the shipped model, and the fingerprint by which a test knows that it is out of date."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from denota.documents import Document
from denota.kb.catalog.opening import Stack
from denota.linker import Linker
from denota.models.scorers import matrix
from denota.resolve.cluster.model import MergeModel
from denota.support.progress import Progress
from denota.train.clustering.fit import Collection, fit, judged_in
from denota.train.clustering.newsroom import Newsroom
from denota.train.clustering.pool import Excerpt, linked_excerpts

_EXCERPTS = {"en": 6000, "pt": 6000, "es": 2000}
_EXCERPTS_FOR_A_COLLECTION = 12
_PROBES = (
    [("Adriana de Sá Marsh", "PER"), ("Kent Air Freight", "ORG")],
    [("Marsh", "PER"), ("KAF", "ORG"), ("Thomas Marsh", "PER")],
    [("A. Marsh", "PER"), ("Kent Air Freight Ltd", "ORG"), ("Marsh", "ORG")],
)


def train_clusterer(work: Path, progress: Progress) -> MergeModel:
    gazetteer, collections = Stack("gazetteer").kb, list[Collection]()
    for number, (lang, count) in enumerate(_EXCERPTS.items()):
        progress.update(f"Linking excerpts in {lang}", 0.6 * number / len(_EXCERPTS))
        collections += collections_of(
            [*linked_excerpts(Stack(work / f"kb-{lang}").kb, gazetteer, count)], lang
        )
    progress.update("Training the clusterer", 0.6)
    model = fit(collections)
    return replace(model, fingerprint=fingerprint(model))


def collections_of(pool: Sequence[Excerpt], lang: str) -> Iterator[Collection]:
    for against_wiki in False, True:
        part = [each for each in pool if each.against_wiki == against_wiki]
        newsroom = Newsroom(part, lang, random.Random(f"{lang} {against_wiki}"))
        yield from (Collection(lang, newsroom.collection()) for _ in part[::_EXCERPTS_FOR_A_COLLECTION])


def fingerprint(model: MergeModel) -> float:
    """Of the features on a few fixed texts."""
    linker, documents = Linker("gazetteer"), []
    for names in _PROBES:
        text = f"The tribunal heard from {' and from '.join(name for name, _ in names)} about the cargo."
        spans = [(text.rindex(name), text.rindex(name) + len(name), kind) for name, kind in names]
        unknowns = linker.link_unclustered(Document(text, lang="en", spans=spans))[1]
        documents.append([(each.name, each) for each in unknowns])
    judged = judged_in(Collection("en", documents), None)
    values = np.concatenate([matrix(table, model.forest.features).ravel() for table, _ in judged])
    return round(float(np.nan_to_num(values, nan=-0.5) @ np.linspace(1, 2, len(values))), 2)
