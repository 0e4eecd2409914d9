"""Train the shipped recognisers.

    train_recognizers.py lexicons DATA WORK [LANG…]
    train_recognizers.py crfs DATA WORK [LANG…]

WORK must hold teacher-en.jsonl, from label_with_teacher.py.
"""

import gzip
import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np

from denota.documents import Document, Span
from denota.kb.implied import base_name
from denota.kb.schema import Level, NameKind
from denota.languages import language, language_codes
from denota.read.conll import Tagged, tagged_documents, to_document
from denota.recognize.features import Featurizer
from denota.sources.gazetteer.packages import gazetteer_source
from denota.sources.records import Record
from denota.sources.wikipedia.dump import dump_source
from denota.text import lexicon
from denota.text.normalize import name_key
from denota.text.tokens import sentences
from denota.train.lexicon import learn_words
from denota.train.recognizer import train_crf

NAME_LOCALES = "en en_US en_GB en_IE en_IN en_NZ pt_BR pt_PT es_ES es_MX es_AR es_CL es_CO fr_FR de_DE it_IT"
WIKIPEDIA_SENTENCES = 4000
# More for more data, to keep each model small.
SPARSITY = {"en": 0.3, "pt": 0.15, "es": 0.1}


def articles(data: Path, lang: str) -> Iterator[Record]:
    (dump,) = (data / "wiki" / f"{lang}wiki").glob("*multistream.xml.bz2")
    for batch in dump_source(dump, lang).batches():
        yield from (item for item in batch.read() if isinstance(item, Record) and not item.redirect)


def name_lists() -> dict[str, int]:
    """People's names from Faker, and places from the built-in gazetteer."""
    lists: dict[str, int] = defaultdict(int)
    for locale in NAME_LOCALES.split():
        provider = import_module(f"faker.providers.person.{locale}").Provider(None)
        for bit, names in (lexicon.GIVEN_NAME, provider.first_names), (lexicon.SURNAME, provider.last_names):
            for name in names:
                lists[name_key(name)] |= bit
    for batch in gazetteer_source().batches():
        for place in batch.read():
            if place.level >= Level.REGION:
                bit = lexicon.REGION if place.level == Level.REGION else lexicon.COUNTRY
            elif (place.population or 0) >= 10_000:
                bit = (
                    lexicon.CITY
                    if place.population >= 200_000 and place.level < Level.DISTRICT
                    else lexicon.TOWN
                )
            else:
                continue
            lists[name_key(place.name)] |= bit
            for name, kind in place.aliases if bit != lexicon.TOWN else ():
                if kind in (NameKind.ALIAS, NameKind.ABBREVIATION, NameKind.DEMONYM) and len(name) > 2:
                    lists[name_key(name)] |= lexicon.DEMONYM if kind == NameKind.DEMONYM else bit
    return lists


def train_lexicon(data: Path, work: Path, lang: str, lists: dict[str, int]) -> None:
    records = list(articles(data, lang))
    types = {record.id: record.type for record in records if record.type in ("PER", "ORG", "LOC")}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for title, kind in types.items():
        for word in base_name(title, kind).split():
            votes[word][kind] += 1
    for record in records:
        for link in record.links:
            if link.target in types and link.anchor.isupper():
                votes[link.anchor][types[link.target]] += 1
    typed = {
        word: next(iter(kinds)) for word, kinds in votes.items() if len(kinds) == 1 and word[0].isupper()
    }
    words = learn_words((record.text for record in records), typed, language(lang))
    learned = lexicon.Lexicon.of(words, lists)
    np.savez(work / f"lexicon-{lang}.npz", **learned.arrays)
    with (work / f"links-{lang}.jsonl").open("w", encoding="utf-8") as lines:
        for document in labelled_by_links(records, types, Featurizer(language(lang), learned)):
            print(json.dumps(document), file=lines)


def featurizer(work: Path, lang: str) -> Featurizer:
    stored = {code: lexicon.Lexicon(np.load(work / f"lexicon-{code}.npz")) for code in language_codes()}
    return Featurizer(language(lang), stored.pop(lang).with_names_of(list(stored.values())))


def labelled_by_links(records: list[Record], types: dict[str, str], features: Featurizer) -> Iterator[dict]:
    """Sentences in which every capitalised word but an ordinary first one is a link to a typed article."""
    for record in records:
        links = [link for link in record.links if link.start >= 0 and link.target in types]
        links = [link for link in links if link.anchor[0].isupper() and "," not in link.anchor]
        for sentence in sentences(record.text, features.lang) if links else ():
            first, last = sentence.starts[0], sentence.end(-1)
            inside = [link for link in links if first <= link.start and link.end <= last]
            if inside and len(sentence.words) > 5:
                loose = [
                    (start, word)
                    for start, word in zip(sentence.starts, sentence.words, strict=True)
                    if word[0].isupper() and not any(link.start <= start < link.end for link in inside)
                ]
                if all(start == first and features.token(word).known.is_ordinary for start, word in loose):
                    spans = [
                        {"start": link.start - first, "end": link.end - first, "type": types[link.target]}
                        for link in inside
                    ]
                    yield {"text": record.text[first:last], "mentions": spans}


def json_documents(path: Path) -> list[Document]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [Document.from_dict(json.loads(line)) for line in lines]


def contracted(sentence: Tagged, lang: str) -> Tagged:
    """Treebanks split `do` into `de o`, which no one writes."""
    joined: Tagged = []
    for word, tag in sentence:
        whole = joined and language(lang).contractions.get(f"{joined[-1][0]} {word}".lower())
        if whole and not tag.startswith("B"):
            joined[-1] = (whole.title() if joined[-1][0][0].isupper() else whole, joined[-1][1])
        else:
            joined.append((word, tag))
    return joined


def with_demonyms(document: Document, features: Featurizer) -> Document:
    """Corpora without MISC would teach that `French` is no name."""
    added = [
        Span(*word.span(), "MISC")
        for word in re.finditer(r"\b[A-Z][a-z]{3,}\b", document.text)
        if features.lexicon.lists(name_key(word[0])) & lexicon.DEMONYM
        and not any(span.start < word.end() and word.start() < span.end for span in document.spans)
    ]
    return replace(document, spans=[*document.spans, *added])


def recased(documents: list[Document], share: float) -> list[Document]:
    """Copies in lower case and in capitals, as in chat and headlines."""
    chosen = random.Random(0).sample(documents, int(share * len(documents)))
    copies = [(doc, (str.lower, str.lower, str.upper)[at % 3](doc.text)) for at, doc in enumerate(chosen)]
    return [replace(doc, text=text) for doc, text in copies if len(text) == len(doc.text)]


def is_held_out(document: Document) -> bool:
    """The fifth of HAREM that checks other genres."""
    return sum(map(ord, document.id)) % 5 == 0


def corpus(data: Path, work: Path, features: Featurizer) -> list[Document]:
    folder, lang = data / "ner-train", features.lang.code
    if lang == "en":
        parts = tagged_documents(folder / "en-uner-ewt.iob2.gz")
        labelled = [with_demonyms(to_document(part, "", lang), features) for part in parts]
        taught = json_documents(work / "teacher-en.jsonl")
        return labelled * 4 + taught + recased(taught, 0.06)
    if lang == "es":
        labelled = [
            to_document(part, "", lang) for part in tagged_documents(folder / "es-conll2002.conll.gz")
        ]
    else:
        parts = list(tagged_documents(folder / "pt-uner-bosque.iob2.gz"))
        labelled = [to_document(part, "", lang) for part in parts]
        labelled += [to_document([contracted(each, lang) for each in part], "", lang) for part in parts]
        labelled += [doc for doc in json_documents(folder / "pt-harem.jsonl.gz") if not is_held_out(doc)]
    linked = json_documents(work / f"links-{lang}.jsonl")
    random.Random(0).shuffle(linked)
    return labelled + linked[:WIKIPEDIA_SENTENCES] + recased(labelled, 0.1)


def main(step: str, data: str, work: str, *langs: str) -> None:
    lists = name_lists() if step == "lexicons" else {}
    for lang in langs or language_codes():
        if step == "lexicons":
            train_lexicon(Path(data), Path(work), lang, lists)
        else:
            features = featurizer(Path(work), lang)
            train_crf(corpus(Path(data), Path(work), features), features, sparsity=SPARSITY[lang]).save(
                features.lang.recognizer_path
            )
        print(f"{step}: {lang} done", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
