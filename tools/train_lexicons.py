"""Learn what the shipped recognisers know of words and names before they read any labels of spans.

    train_lexicons.py words DATA WORK [LANG…]    word classes, from each sample Wikipedia
    train_lexicons.py names DATA WORK            lists of names, and the roles of words in names

The second needs WORK/kb-LANG-tables, and the output of export_vectors.py and label_with_teacher.py.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import numpy as np
from known_names import Known, known_names, titles, word_counts
from recognizer_corpus import labelled
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import SGDClassifier

from denota.build.sources.gazetteer.built_in import gazetteer_source
from denota.build.sources.records import Record
from denota.build.sources.wikipedia.dump import dump_source
from denota.kb.implied import base_name
from denota.kb.schema import Level, NameKind
from denota.pipeline.tables import Tokenizer
from denota.text import lexicon
from denota.text.languages import language, language_codes
from denota.text.normalize import name_key
from denota.train.lexicon import learn_words
from denota.train.roles import count_roles, learn_roles

NAME_LOCALES = "en en_US en_GB en_IE en_IN en_NZ pt_BR pt_PT es_ES es_MX es_AR es_CL es_CO fr_FR de_DE it_IT"
FIRST_OTHER_SCRIPT = "\u0250"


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


def train_words(data: Path, work: Path, lang: str) -> None:
    records = list(articles(data, lang))
    types = {record.id: record.type for record in records if record.type in ("PER", "ORG", "LOC")}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for title, kind in types.items():
        for word in base_name(title, kind).split():
            votes[word][kind] += 1
    anchors = Counter((link.anchor, link.target) for record in records for link in record.links)
    for anchor, target in anchors:
        if target in types and anchor.isupper():
            votes[anchor][types[target]] += 1
    typed = {
        word: next(iter(kinds)) for word, kinds in votes.items() if len(kinds) == 1 and word[0].isupper()
    }
    words, vectors = learn_words((record.text for record in records), typed, language(lang))
    np.savez(work / f"words-{lang}.npz", **lexicon.Lexicon.of(words, {}).arrays)
    rows = [row for row, word in enumerate(words) if word[0].isupper() and len(word) < 30]
    np.savez(work / f"vectors-{lang}.npz", words=np.array(list(words), "U30")[rows], vectors=vectors[rows])
    (work / f"anchors-{lang}.json").write_text(json.dumps(list(anchors.items())))


def vocabulary(names: list[Known], vectors: list[dict[str, int]]) -> list[str]:
    """Capitalised words. A long one in capitals is left out if it is also written in the usual way."""
    uses = Counter(word for name in {each.name for each in names} for word in name.replace("-", " ").split())
    typed = {
        word
        for each in names
        if each.kind and (each.source or each.links > 0.1)
        for word in each.name.split()
    }
    words = {word for word, count in uses.items() if count > 1 or word in typed}.union(*vectors)
    return sorted(
        word
        for word in words
        if word[0].isupper()
        and max(word) < FIRST_OTHER_SCRIPT
        and word.replace(".", "").replace("'", "").replace("&", "").isalnum()
        and not (len(word) > 4 and word.isupper() and word.title() in words)
    )


def spelling(words: list[str], counts: np.ndarray) -> np.ndarray:
    """How like each kind of name's words its letters are, and how it is cased."""
    grams = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 4), n_features=1 << 16, dtype=np.float32)
    letters = grams.transform(words)
    by_kind = counts.reshape(len(words), -1, 4).sum(2)[:, 1:]
    typed = by_kind.any(1)
    model = SGDClassifier("log_loss", alpha=1e-5, max_iter=3, tol=None, random_state=0)
    scores = model.fit(letters[typed], by_kind[typed].argmax(1)).decision_function(letters)
    cased = [
        (word.isupper(), word.istitle(), word.isalpha(), len(word) < 3, min(len(word), 12) / 6)
        for word in words
    ]
    return np.hstack([scores / 2, cased])


def train_names(data: Path, work: Path) -> None:
    lists, names = name_lists(), list(known_names(work))
    learned = {lang: lexicon.Lexicon(np.load(work / f"words-{lang}.npz")) for lang in language_codes()}
    stored = [np.load(path) for path in sorted(work.glob("vectors-*.npz"))]
    rows = [{word: row for row, word in enumerate(each["words"].tolist())} for each in stored]
    words = vocabulary(names, rows)
    counts = word_counts(names, words)
    columns = [
        *np.log1p(counts) / 2,
        *np.sqrt(counts / (counts.sum(2, keepdims=True) + 1)),
        spelling(words, counts[0]),
        np.unpackbits(np.array([[lists.get(name_key(word), 0)] for word in words], np.uint8), axis=1),
        *(np.eye(8)[[each.word(word).capitals for word in words]] for each in learned.values()),
    ]
    for each, row_of in zip(stored, rows, strict=True):
        padded = np.pad(each["vectors"] * 3, ((0, 1), (0, 0)))
        columns.append(padded[[row_of.get(word, -1) for word in words]])
    listed = lexicon.Lexicon.of({}, lists)
    merged = {
        lang: own.with_names_of([each for each in learned.values() if each is not own]).with_lists_of(listed)
        for lang, own in learned.items()
    }
    tokenizers = {lang: Tokenizer(language(lang), each) for lang, each in merged.items()}
    uses = {lang: count_roles(labelled(data, work, each), each) for lang, each in tokenizers.items()}
    for lang, steps in learn_roles(words, np.hstack(columns, dtype=np.float32), uses).items():
        whole = merged[lang].with_roles(words, steps).with_titles(titles(names, lang))
        np.savez(work / f"lexicon-{lang}.npz", **whole.arrays)


def main(step: str, data: str, work: str, *langs: str) -> None:
    if step == "words":
        for lang in langs or language_codes():
            train_words(Path(data), Path(work), lang)
    else:
        train_names(Path(data), Path(work))


if __name__ == "__main__":
    main(*sys.argv[1:])
