"""Train the shipped recognisers.

    train_recognizers.py DATA WORK [LANG…]

WORK must hold kb-LANG-tables, and the output of label_with_teacher.py and train_lexicons.py.
"""

import random
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from recognizer_corpus import labelled

from denota.documents import Document
from denota.kb.catalog.opening import Stack
from denota.pipeline.tables import Tokenizer
from denota.text.languages import language, language_codes
from denota.text.lexicon import Lexicon
from denota.train.crf_weights import Fitting
from denota.train.generated import generate
from denota.train.large_crf import Lesson, train_large_crf

GENERATED = 12_000
RECASED = 0.07
# How often a corpus is read in each of the first passes and of the last, if not once.
SHARES = {
    "en-uner-ewt": (3, 5),
    "en-wnut17": (1, 0.5),
    "wikipedia": (1, 0.3),
    "pt-harem": (1.5, 1.5),
    "pt-lener-br": (0.4, 0.08),
    "pt-paramopama": (1, 0.1),
    "es-ancora": (1, 0.3),
    "recased": (1, 0.6),
    "generated": (1, 0.35),
}


def generated(work: Path, lang: str) -> list[Document]:
    kb = Stack([work / f"kb-{lang}-tables", "gazetteer"]).kb
    return [each.document for each in generate(kb, lang, GENERATED, part="recognizer")]


def recased(documents: list[Document]) -> list[Document]:
    """Copies in lower case and in capitals, as in chat and headlines."""
    chosen = random.Random(0).sample(documents, int(RECASED * len(documents)))
    copies = [(doc, (str.lower, str.lower, str.upper)[at % 3](doc.text)) for at, doc in enumerate(chosen)]
    return [replace(doc, text=text) for doc, text in copies if len(text) == len(doc.text)]


def lessons(data: Path, work: Path, tokenizer: Tokenizer) -> list[Lesson]:
    documents = labelled(data, work, tokenizer)
    if tokenizer.lang.contractions:
        # Users bring treebanks too, with their contractions split.
        as_published = labelled(data, work, tokenizer, natural=False)
        documents += [each for each in as_published if each.extra["corpus"] == "pt-uner-bosque"]
    corpora = defaultdict(list, recased=recased(documents), generated=generated(work, tokenizer.lang.code))
    for each in documents:
        corpora[each.extra["corpus"]].append(each)
    return [Lesson(documents, *SHARES.get(name, ())) for name, documents in corpora.items()]


def main(data: str, work: str, *langs: str) -> None:
    for lang in langs or language_codes():
        tokenizer = Tokenizer(language(lang), Lexicon(np.load(Path(work) / f"lexicon-{lang}.npz")))
        crf = train_large_crf(lessons(Path(data), Path(work), tokenizer), tokenizer, Fitting())
        crf.save(tokenizer.lang.recognizer_path)


if __name__ == "__main__":
    main(*sys.argv[1:])
