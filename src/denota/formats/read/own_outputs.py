"""Tell the files that Denota wrote, by how they begin."""

import re
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from denota.errors import DenotaError
from denota.formats.read.containers.opening import content_suffix, opened
from denota.formats.read.tables import open_tables
from denota.formats.read.text_files import read_lines

# How each format that Denota writes begins. A spreadsheet may have saved a table with other delimiters.
_OUTPUT_STARTS = (
    r"id[,;\t]lang[,;\t]start[,;\t]end[,;\t]text[,;\t]type[,;\t]entity[,;\t]",
    r"(?:date[,;\t])?entity[,;\t]cluster[,;\t]name[,;\t]type[,;\t]mentions[,;\t]",
    r'(?:date[,;\t])?id_1[,;\t]name_1[,;\t]|\{(?:"date": [^\n]*)?"id_1": ',
    r"(?:date|id[,;\t]date[,;\t]title[,;\t]lang)[,;\t]mentions[,;\t](?:documents|entities)",
    r"document[,;\t]date[,;\t]start[,;\t]end[,;\t]text[,;\t]",
    r'\{"document": [^\n]*"start": [^\n]*"cluster": |\{"date": [^\n]*"mentions": \d+, "documents": ',
    r"number[,;\t]name[,;\t]entity[,;\t]document[,;\t]",
    r'[^\n]*[,;\t]entity_name[,;\t]confidence[,;\t]cluster|\{[^\n]*"entity_name": [^\n]*"cluster": ',
    r"SQLite format 3\x00(?s:.{0,52})Dnta",
    r"id[,;\t]name[,;\t]aliases[,;\t]type[,;\t](?:count[,;\t])?description[,;\t](?:url|contexts)",
    r'\{"entity": [^\n]*"cluster": [^\n]*"documents": ',
    r'\{"id": [^\n]*"name": [^\n]*"aliases": [^\n]*"description": ',
    r'\{"type": "FeatureCollection", "features": \[\n',
    r'<\?xml version="1.0" encoding="UTF-8"\?>\n<documents>\n(?:<document [^\n]*lang=|</)',
    r'<\?xml version="1.0" encoding="UTF-8"\?>\n<!-- Written by Denota -->',
    r"<\?xml [^\n]*\n<graphml [^\n]*\n<desc>Written by Denota",
    r"(?s:<!doctype html>.*<title>Denota(?: evaluation| report)?</title>)",
    r"-DOCSTART- -X- O O\n\n\S+\t\S+\t(?:O|B-[A-Z]+)\n",
    r'\{"@context": [^\n]*#taConfidence"\}\], "type": "AnnotationPage"',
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


def is_own_output(file: Path) -> bool:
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
