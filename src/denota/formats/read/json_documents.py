"""Documents in JSON: one a line, or a list of them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.containers.opening import MOST_BYTES, Held, Source, read_bytes
from denota.formats.read.jsonl import numbered_lines, parse_line
from denota.formats.read.pending import Pending
from denota.formats.read.text_files import as_text


def line_documents(path: Source) -> Iterator[Pending]:
    for number, line in numbered_lines(path):
        where = f"{path}, line {number}"
        if not line.endswith(("\r", "\n")):
            try:
                parse_line(line)
            except DenotaError as error:
                raise DenotaError(f"{where}: the file may be cut short here: {error}") from None
        yield Pending(where, len(line), partial(_parse, line, f"{path}:{number}"))


def listed_documents(path: Source) -> Iterator[Pending]:
    data = read_bytes(path, MOST_BYTES, "Save it as JSON Lines, which has no limit.")
    try:
        value = json.loads(as_text(data, path).strip() or "[]", parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", None) != "Extra data":
            raise DenotaError(f"{path} is not valid JSON ({error}).") from None
        yield from line_documents(Held(str(path), data))
        return
    for number, each in enumerate(_listed(value), 1):
        fields = {"text": each} if isinstance(each, str) else each
        size = len(str(fields.get("text", ""))) if isinstance(fields, dict) else 0
        yield Pending(f"{path}, document {number}", size, partial(_document, fields, f"{path}:{number}"))


def _listed(value: Any) -> list[Any]:
    """An export may wrap its list, as in `{"documents": […]}`."""
    if isinstance(value, dict) and "text" not in value:
        lists = [
            each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)
        ]
        if len(lists) == 1:
            return lists[0]
    return value if isinstance(value, list) else [value]


def _parse(line: str, default_id: str) -> Document:
    return _document(parse_line(line), default_id)


def _document(value: Any, default_id: str) -> Document:
    document = Document.from_dict(value)
    return replace(document, id=default_id) if document.id is None else document
