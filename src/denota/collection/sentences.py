"""A collection's sentences, and which of them repeat an earlier document's.

A passage is a sentence, or for a short one, as in a menu or a signature, the run of them that starts there and has
enough words. Runs of words would not do: "o presidente da Câmara dos Deputados, Rodrigo Maia" is in many articles.
"""

import re
from collections.abc import Iterator
from hashlib import blake2b
from itertools import groupby, pairwise
from typing import NamedTuple

from denota.collection.database import Database, column
from denota.text.languages import language
from denota.text.normalize import CleanText, fold
from denota.text.tokens import sentences

_PASSAGE_WORDS = 6
_QUOTING = re.compile(r"(?: ?>)*")
_SHORT_LINE = re.compile(r"^.{1,35}\n", re.M)
_UNDATED = "~"  # which sorts after every date
_SAME_PASSAGE = "FROM sentences other WHERE other.passage = own.passage AND (other.date, other.document)"
_IS_REPEATED = f"EXISTS (SELECT 1 {_SAME_PASSAGE} < (own.date, own.document))"


class StoredSentence(NamedTuple):
    start: int
    end: int
    is_repeated: bool


def sentences_of(database: Database, document: int) -> list[StoredSentence]:
    query = f'SELECT start, "end", passage_end, {_IS_REPEATED} FROM sentences own WHERE document = ? ORDER BY start'
    found, repeated_until = [], 0
    for start, end, passage_end, is_repeated in database.execute(query, (document,)):
        repeated_until = passage_end if is_repeated else repeated_until
        found.append(StoredSentence(start, end, start < repeated_until))
    return found


def file_sentences(database: Database, document: int, text: str, lang: str, date: str | None) -> set[int]:
    """Returns the documents that were the earliest with one of its passages, and no longer are."""
    spans = [(start, end, words) for start, end in _spans(text, lang) if (words := fold(text[start:end]))]
    rows = [
        (document, start, end, *_passage(spans, at), date or _UNDATED)
        for at, (start, end, _) in enumerate(spans)
    ]
    database.executemany("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?)", rows)
    return _next_with_its_passages(database, document)


def _passage(spans: list[tuple[int, int, str]], first: int) -> tuple[int | None, int | None]:
    """The hash and the end of the one at this sentence. Near the text's end, it takes in earlier sentences."""
    passage, end = "", None
    for _, end, words in spans[first : first + _PASSAGE_WORDS]:
        if (passage := f"{passage} {words}").count(" ") >= _PASSAGE_WORDS:
            return _hash(passage), end
    for *_, words in reversed(spans[max(first - _PASSAGE_WORDS, 0) : first]):
        if (passage := f" {words}{passage}").count(" ") >= _PASSAGE_WORDS:
            return _hash(passage), end
    return None, None


def unfile_sentences(database: Database, document: int) -> set[int]:
    """Returns the documents that are now the earliest with one of its passages."""
    heirs = _next_with_its_passages(database, document)
    database.execute("DELETE FROM sentences WHERE document = ?", (document,))
    return heirs


def redate_sentences(database: Database, document: int, date: str | None) -> set[int]:
    """Returns the documents whose sentences may have become repeats, or ceased to be."""
    heirs = _next_with_its_passages(database, document)
    database.execute("UPDATE sentences SET date = ? WHERE document = ?", (date or _UNDATED, document))
    return {document, *heirs, *_next_with_its_passages(database, document)}


def _next_with_its_passages(database: Database, document: int) -> set[int]:
    """For each passage that it is the earliest to have. That is one look-up, however many documents share it."""
    query = f"""SELECT (SELECT other.document {_SAME_PASSAGE} > (own.date, own.document)
        ORDER BY other.date, other.document LIMIT 1)
    FROM sentences own WHERE document = ? AND passage NOT NULL AND NOT {_IS_REPEATED}"""
    return set(column(database, query, document)) - {None}


def _spans(given: str, lang: str) -> Iterator[tuple[int, int]]:
    """A mail's quotation is split on its own, without its marks, since it was wrapped anew.

    A short line always ends a sentence, so that a signature is split alike under a wrapped text and an unwrapped one.
    """
    clean, offset = CleanText(given), 0
    for marks, lines in groupby(clean.text.split("\n"), _quoting_marks):
        block = "\n".join(" " * marks + line[marks:] for line in lines)
        for sentence in sentences(block, language(lang)):
            start, end = sentence.starts[0], sentence.end(-1)
            line_ends = (
                (each.end() for each in _SHORT_LINE.finditer(block, start, end))
                if "\n" in block[start:end]
                else ()
            )
            for first, last in pairwise([start, *line_ends, end]):
                yield clean.to_given(offset + first, offset + last)
        offset += len(block) + 1


def _quoting_marks(line: str) -> int:
    return found.end() if (found := _QUOTING.match(line)) else 0


def _hash(passage: str) -> int:
    return int.from_bytes(blake2b(passage.encode(), digest_size=8).digest(), signed=True)
