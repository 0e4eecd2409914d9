"""The documents in the files and pipes that a user names."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from denota.documents import MAX_CHARACTERS, Document
from denota.errors import DenotaError
from denota.read.decoding import STDIN, NotText, content_suffix, decode, opened
from denota.read.jsonl import numbered_lines, parse_line
from denota.read.tables import column_key, read_table

_LINE_SUFFIXES = (".jsonl", ".ndjson")
# No encoding needs more than four bytes for a character.
_MOST_BYTES = 4 * MAX_CHARACTERS + 4


@dataclass(frozen=True)
class Pending:
    """A document that a worker has yet to parse. `read` raises for a bad one, which stops no other."""

    where: str
    size: int  # about its characters, and 0 if it has none
    read: Callable[[], Document]


def given_text(text: str) -> Pending:
    return Pending("--text", len(text), partial(Document, text, "text"))


class Inputs:
    """With `text_column` the files are tables, and with `sources` they are TAC queries."""

    def __init__(self, files: list[Path], text_column: str | None, sources: Path | None) -> None:
        self.files, self._text_column, self._sources = files, text_column, sources
        # Both are known once all is read.
        self.unfinished: list[Path] = []
        self.empty: list[Path] = []

    def __iter__(self) -> Iterator[Pending]:
        for path in self.files:
            try:
                is_empty = True
                for pending in self._read(path):
                    is_empty = is_empty and not pending.size
                    yield pending
                if is_empty:
                    self.empty.append(path)
            except (DenotaError, OSError) as error:
                if not isinstance(error, NotText):
                    self.unfinished.append(path)
                yield Pending(str(path), 0, partial(_refuse, getattr(error, "strerror", None) or str(error)))

    def _read(self, path: Path) -> Iterable[Pending]:
        if self._sources:
            return _queries(path, self._sources)
        if _holds_lines(path):
            return _lines(path)
        return _table(path, self._text_column) if self._text_column else [_whole(path)]


def _holds_lines(path: Path) -> bool:
    if path != STDIN:
        return content_suffix(path) in _LINE_SUFFIXES
    stdin = sys.stdin.buffer
    start = stdin.peek(64) if isinstance(stdin, io.BufferedReader) else b""
    return bytes(byte for byte in start[:64] if 32 < byte < 128).startswith(b'{"')


def _lines(path: Path) -> Iterator[Pending]:
    for number, line in numbered_lines(path):
        where = f"{path}, line {number}"
        if not line.endswith(("\r", "\n")):
            try:
                parse_line(line)
            except DenotaError as error:
                raise DenotaError(f"{where}: the file may be cut short here: {error}") from None
        yield Pending(where, len(line), partial(_parse, line, f"{path}:{number}"))


def _parse(line: str, default_id: str) -> Document:
    document = Document.from_dict(parse_line(line))
    return replace(document, id=default_id) if document.id is None else document


def _table(path: Path, text_column: str) -> Iterator[Pending]:
    wanted = column_key(text_column)
    for number, row in read_table(path, lambda keys: wanted in keys, f"the column {text_column!r}"):
        where = f"{path}, line {number}"
        if isinstance(row, str):
            yield Pending(where, 0, partial(_refuse, row))
            continue
        keys = {column_key(header): header for header in row}
        value = {
            name: row.pop(keys[key])
            for name, key in {"text": wanted, "id": "id"}.items()
            if keys.get(key) in row
        }
        value |= {key: row.pop(keys[key]).strip() for key in ("lang", "near") if keys.get(key) in row}
        value["id"] = value.get("id", "").strip() or f"{path}:{number}"
        value |= {
            f"input_{header}" if header in ("text", "mentions") else header: cell
            for header, cell in row.items()
        }
        yield Pending(where, len(value["text"]), partial(Document.from_dict, value))


def _queries(path: Path, sources: Path) -> Iterator[Pending]:
    from denota.read.tac import query_document, read_queries, source_files

    queries = read_queries(path)
    files = source_files(sources, queries)
    for query in queries:
        file = files.get(query.document)
        yield Pending(
            f"{path}, query {query.id}",
            file.stat().st_size if file else 0,
            partial(query_document, query, file),
        )


def _whole(path: Path) -> Pending:
    with opened(path) as file:
        data = file.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise DenotaError(
            f"{path} is past the limit of {MAX_CHARACTERS:,} characters. Split it into smaller files."
        )
    if b"<kbpentlink" in data[:200]:
        raise DenotaError(f"{path} holds TAC queries. Say where their source documents are with --tac-docs.")
    text = decode(data, path)
    return Pending(str(path), len(text.strip()), partial(Document, text, str(path)))


def _refuse(message: str) -> Document:
    raise DenotaError(message)
