"""The files that a user means by a path."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from denota.errors import DenotaError
from denota.read.decoding import STDIN, content_suffix, opened, read_lines
from denota.read.tables import open_tables

# How each format that Denota writes begins. A spreadsheet may have saved a table with other delimiters.
_OUTPUT_STARTS = (
    r"id[,;\t]lang[,;\t]start[,;\t]end[,;\t]text[,;\t]type[,;\t]entity[,;\t]",
    r"(?:date[,;\t])?entity[,;\t]cluster[,;\t]name[,;\t]type[,;\t]mentions[,;\t]",
    r'(?:date[,;\t])?id_1[,;\t]name_1[,;\t]|\{(?:"date": [^\n]*)?"id_1": ',
    r"(?:date|id[,;\t]date[,;\t]title[,;\t]lang)[,;\t]mentions[,;\t](?:documents|entities)",
    r"document[,;\t]date[,;\t]start[,;\t]end[,;\t]text[,;\t]",
    r'\{"document": [^\n]*"start": [^\n]*"cluster": |\{"date": [^\n]*"mentions": \d+, "documents": ',
    r"number[,;\t]name[,;\t]entity[,;\t]document[,;\t]",
    r"SQLite format 3\x00(?s:.{0,52})Dnta",
    r"id[,;\t]name[,;\t]aliases[,;\t]type[,;\t](?:count[,;\t])?description[,;\t](?:url|contexts)",
    r'\{"entity": [^\n]*"cluster": [^\n]*"documents": ',
    r'\{"id": [^\n]*"name": [^\n]*"aliases": [^\n]*"description": ',
    r'\{"type": "FeatureCollection", "features": \[\n',
    r'<\?xml version="1.0" encoding="UTF-8"\?>\n<documents>\n(?:<document [^\n]*lang=|</)',
    r'<\?xml version="1.0" encoding="UTF-8"\?>\n<!-- Written by Denota -->',
    r"<\?xml [^\n]*\n<graphml [^\n]*\n<desc>Written by Denota",
    r"(?s:<!doctype html>.*<title>Denota(?: evaluation| report)?</title>)",
    r"[^\n]* · [a-z]{2} ─",
    r"\S+\t\S+\t(?:PER|ORG|GPE|UKN)\t0\.\d+\n",
    r"\S+\t\d+\t\d+\t\S+\t0\.\d+\t(?:PER|ORG|GPE|UKN)\n",
    r"\S+\t\S+\t0\.\d{1,3}\n",
)
_OUTPUT_START = re.compile("|".join(_OUTPUT_STARTS))
_LINKED_START = re.compile(r'\{"id": [^\n]*?, "lang": "[a-z]{2}", "text": "')
_LINKED_MENTION = re.compile(r'"mentions": \[\{"start": \d+, "end": \d+, "text": [^\n]*?"confidence": ')
_NO_MENTIONS = re.compile(r', "mentions": \[\]\}\s*\Z')
_LINES_LOOKED_AT = 1000


def files_in(path: Path) -> list[Path]:
    """A folder's files in name order, without hidden ones, or else the file itself."""
    if path != STDIN and path.is_dir():
        if files := list(_walk(path, set())):
            return files
        raise DenotaError(f"The folder {path} has no files.")
    if path != STDIN and not path.exists():
        raise DenotaError(f"There is no file {path}. To link a sentence, use --text.")
    return [path]


def _walk(folder: Path, above: set[Path]) -> Iterator[Path]:
    """Unlike `rglob`, it follows links, and does not pass over what it cannot read."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):  # Office keeps the second kind beside an open file.
            continue
        if not path.is_dir():
            if path.is_file() or not path.exists():
                yield path
        elif path.resolve() not in (within := above | {folder.resolve()}):
            yield from _walk(path, within)


def input_files(
    paths: Iterable[Path], outputs: Iterable[Path], note: Callable[[str], None], no_texts: Iterable[Path] = ()
) -> list[Path]:
    """Denota's own outputs are left out of a folder that has anything else, or its documents would count twice.

    So are `no_texts`, which the command reads for another purpose.
    """
    written, left_out = ({path.resolve() for path in each} for each in (outputs, no_texts))
    files = []
    for path in paths:
        inside = files_in(path)
        if inside != [path]:
            inside = [
                file
                for file in inside
                if not (file.resolve() in left_out or _is_being_written(file, written))
            ]
            if len(earlier := set(filter(_is_output, inside))) < len(inside):
                for file in sorted(earlier):
                    note(f"{file} is an output of Denota, so it is left out. Name it to have it read.")
                inside = [file for file in inside if file not in earlier]
        files += inside
    return files


def _is_being_written(file: Path, outputs: set[Path]) -> bool:
    with suppress(OSError, ValueError):
        status = file.stat()
        is_stdout = os.path.samestat(status, os.fstat(sys.stdout.fileno()))
        return is_stdout or (not status.st_size and file.resolve() in outputs)
    return False


def _is_output(file: Path) -> bool:
    with suppress(DenotaError, OSError):  # which reading it will report
        if content_suffix(file) in (".xlsx", ".parquet"):
            return bool(_OUTPUT_START.match(",".join(open_tables(file)[0].header)))
        with opened(file) as stream:
            start = stream.read(2000).decode("utf-8-sig", "replace")
        if not _LINKED_START.match(start):
            return bool(_OUTPUT_START.match(start))
        # Documents with spans to link look the same, up to their first mention.
        with closing(read_lines(file)) as lines:
            telling = next(
                (line for line in islice(lines, _LINES_LOOKED_AT) if not _NO_MENTIONS.search(line)), ""
            )
        return not telling or bool(_LINKED_MENTION.search(telling))
    return False
