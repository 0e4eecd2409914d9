"""Train the shipped recognisers.

    train_recognizers.py DATA WORK [LANG…]

WORK must hold kb-LANG-tables, and the output of label_with_teacher.py and train_lexicons.py.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from recognizer_corpus import labelled

from denota.catalog.opening import Stack
from denota.documents import Document
from denota.languages import language, language_codes
from denota.recognize.features import Featurizer
from denota.text.lexicon import Lexicon
from denota.train.crf_weights import Fitting
from denota.train.generated import generate
from denota.train.large_crf import train_large_crf

GENERATED = 4000
RECASED = 0.04
# How often a corpus's documents are read, if not once.
SHARES = {"en-uner-ewt": 3, "pt-lener-br": 0.25, "pt-paramopama": 0.6}


def generated(work: Path, lang: str) -> list[Document]:
    kb = Stack([work / f"kb-{lang}-tables", "gazetteer"]).kb
    return [each.document for each in generate(kb, lang, GENERATED, part="recognizer")]


def weighted(documents: list[Document]) -> list[Document]:
    chance = random.Random(0)
    return [
        each for each in documents for _ in range(int(SHARES.get(each.extra["corpus"], 1) + chance.random()))
    ]


def recased(documents: list[Document]) -> list[Document]:
    """Copies in lower case and in capitals, as in chat and headlines."""
    chosen = random.Random(0).sample(documents, int(RECASED * len(documents)))
    copies = [(doc, (str.lower, str.lower, str.upper)[at % 3](doc.text)) for at, doc in enumerate(chosen)]
    return [replace(doc, text=text) for doc, text in copies if len(text) == len(doc.text)]


def corpus(data: Path, work: Path, features: Featurizer) -> list[Document]:
    documents = labelled(data, work, features)
    if features.lang.contractions:
        # Users bring treebanks too, with their contractions split.
        as_published = labelled(data, work, features, natural=False)
        documents += [each for each in as_published if each.extra["corpus"] == "pt-uner-bosque"]
    documents = weighted(documents)
    return documents + recased(documents) + generated(work, features.lang.code)


def main(data: str, work: str, *langs: str) -> None:
    for lang in langs or language_codes():
        features = Featurizer(language(lang), Lexicon(np.load(Path(work) / f"lexicon-{lang}.npz")))
        documents = corpus(Path(data), Path(work), features)
        train_large_crf(documents, features, Fitting()).save(features.lang.recognizer_path)


if __name__ == "__main__":
    main(*sys.argv[1:])
