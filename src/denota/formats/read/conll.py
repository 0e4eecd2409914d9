"""CoNLL and IOB files: a token and its tag on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from pathlib import Path

from denota.documents import Document, Span, standard_type
from denota.errors import DenotaError
from denota.formats.read.text_files import read_text

Tagged = list[tuple[str, str]]

_TAG = re.compile(r"O|[BIESLU]-\w[\w-]*")
# A file that marks no documents is cut into pieces of about an article's length.
_SENTENCES_PER_DOCUMENT = 12


def read_conll(path: Path) -> Iterator[Document]:
    for number, sentences in enumerate(tagged_documents(path), 1):
        yield _document(sentences, f"{path.name}:{number}")


def tagged_documents(path: Path, *, bare: bool = False) -> Iterator[list[Tagged]]:
    """With `bare`, each tag is only a type, and a run of one type is one name."""
    sentences: list[Tagged] = [[]]
    lines = re.split(r"\r\n?|\n", read_text(path))
    # Universal NER puts each token's number first, and more columns after the tag.
    numbered = all(line.split()[0].isdigit() for line in lines[:50] if line.strip() and line[0] != "#")
    for number, line in enumerate(lines, 1):
        columns = line.strip().split("\t") if "\t" in line.strip() else line.split()
        if bare and columns and columns[-1] != "O":
            columns[-1] = f"I-{columns[-1]}"
        opens_document = line.startswith(("-DOCSTART-", "# newdoc"))
        if opens_document or not columns:
            if sentences[-1]:
                sentences.append([])
            if len(sentences) > (1 if opens_document else _SENTENCES_PER_DOCUMENT):
                yield sentences[:-1]
                sentences = [[]]
        elif not line.startswith("#") or (len(columns) <= 4 and _TAG.fullmatch(columns[-1])):
            sentences[-1].append(_token(columns, numbered, f"{path}, line {number}"))
    if any(sentences):
        yield [sentence for sentence in sentences if sentence]


def _token(columns: list[str], numbered: bool, where: str) -> tuple[str, str]:
    word, tag = columns[1:3] if numbered and len(columns) > 2 else (columns[0], columns[-1])
    if len(columns) < 2 or not _TAG.fullmatch(tag):
        raise DenotaError(
            f"{where}: expected a token and a tag such as B-PER or O, and found {' '.join(columns)!r}."
        )
    return word, tag


def _document(sentences: list[Tagged], document_id: str) -> Document:
    pieces: list[str] = []
    spans: list[Span] = []
    position = 0
    for sentence in sentences:
        previous = "O"
        for at, (word, tag) in enumerate(sentence, 1):
            end = position + len(word)
            if tag[0] in "IEL" and previous[0] in "BI" and previous[2:] == tag[2:]:
                spans[-1] = Span(spans[-1].start, end, spans[-1].type)
            elif tag != "O":
                spans.append(Span(position, end, standard_type(tag[2:]) or "MISC"))
            pieces += (word, " " if at < len(sentence) else "\n")
            position, previous = end + 1, tag
    return Document("".join(pieces), document_id, spans=spans)
