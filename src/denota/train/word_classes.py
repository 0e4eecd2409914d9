"""A recogniser's tokenizer and lexicon for a language that has none, or from new text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from denota.build.sources.records import Record
from denota.build.sources.wikipedia.dump import dump_source
from denota.documents import Document
from denota.formats.read.containers.folders import files_in
from denota.formats.read.text_files import read_lines
from denota.pipeline.recognize.crf import crf_for
from denota.pipeline.tables import Tokenizer
from denota.text.languages import Language, all_languages
from denota.text.lexicon import Lexicon
from denota.train.lexicon import learn_words

# More would add little, and the tokens are all held in memory.
_MOST_CHARACTERS = 300_000_000


def learn_tokenizer(lang: Language, labelled: Sequence[Document], unlabelled: Sequence[Path]) -> Tokenizer:
    """Its lists of given names, surnames and places are the other languages', since names travel."""
    types: dict[str, set[str]] = defaultdict(set)
    for document in labelled:
        for span in document.spans or ():
            for word in document.text[span.start : span.end].split():
                types[word].add(span.type or "MISC")
    typed = {
        word: min(kinds)
        for word, kinds in types.items()
        if len(kinds - {"MISC"}) == len(kinds) == 1 and word[0].isupper()
    }
    words, _ = learn_words(chain((each.text for each in labelled), _texts(unlabelled, lang)), typed, lang)
    others = [
        crf_for(each.code).lexicon
        for each in all_languages()
        if each is not lang and each.recognizer_path.exists()
    ]
    return Tokenizer(lang, Lexicon.of(words, {}).with_lists_of(others[0]).with_names_of(others))


def _texts(paths: Sequence[Path], lang: Language) -> Iterator[str]:
    characters = 0
    for file in (file for path in paths for file in files_in(path)):
        for text in _articles(file, lang) if ".xml" in file.name.lower() else read_lines(file):
            yield text
            if (characters := characters + len(text)) > _MOST_CHARACTERS:
                return


def _articles(dump: Path, lang: Language) -> Iterator[str]:
    items = (item for batch in dump_source(dump, lang.code).batches() for item in batch.read())
    return (item.text for item in items if isinstance(item, Record))
