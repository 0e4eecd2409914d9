"""The documents in the files, folders and pipes that a user names."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from denota.documents import MAX_CHARACTERS, Document
from denota.errors import DenotaError
from denota.formats.decoding import STDIN, content_suffix, decode, opened
from denota.formats.jsonl import numbered_lines, parse_line
from denota.formats.tables import column_key, read_table

_LINE_SUFFIXES = (".jsonl", ".ndjson")
# No encoding needs more than four bytes for a character.
_MOST_BYTES = 4 * MAX_CHARACTERS + 4


@dataclass(frozen=True)
class Pending:
    """A document that a worker has yet to parse. `read` raises for a bad one, which stops no other."""

    where: str
    size: int
    read: Callable[[], Document]


def input_files(paths: Iterable[Path]) -> list[Path]:
    files = []
    for path in paths:
        if path != STDIN and path.is_dir():
            inside = (file for file in sorted(path.rglob("*")) if file.is_file())
            shown = [f for f in inside if not any(part.startswith(".") for part in f.relative_to(path).parts)]
            if not shown:
                raise DenotaError(f"The folder {path} has no files.")
            files += shown
        elif path == STDIN or path.exists():
            files.append(path)
        else:
            raise DenotaError(f"There is no file {path}. To link a sentence, use --text.")
    return files


def given_text(text: str) -> Pending:
    return Pending("--text", len(text), partial(Document, text, "text"))


def read_inputs(files: Iterable[Path], text_column: str | None, sources: Path | None) -> Iterator[Pending]:
    """With `text_column` the files are tables, and with `sources` they are TAC queries."""
    for path in files:
        try:
            if sources:
                yield from _queries(path, sources)
            elif _holds_lines(path):
                yield from _lines(path)
            elif text_column:
                yield from _table(path, text_column)
            else:
                yield _whole(path)
        except (DenotaError, OSError) as error:
            yield Pending(str(path), 0, partial(_refuse, getattr(error, "strerror", None) or str(error)))


def _holds_lines(path: Path) -> bool:
    if path != STDIN:
        return content_suffix(path) in _LINE_SUFFIXES
    stdin = sys.stdin.buffer
    start = stdin.peek(64) if isinstance(stdin, io.BufferedReader) else b""
    return bytes(byte for byte in start[:64] if 32 < byte < 128).startswith(b'{"')


def _lines(path: Path) -> Iterator[Pending]:
    for number, line in numbered_lines(path):
        yield Pending(f"{path}, line {number}", len(line), partial(_parse, line, f"{path}:{number}"))


def _parse(line: bytes, default_id: str) -> Document:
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
    from denota.formats.tac import query_document, read_queries, source_files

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
    return Pending(str(path), len(data), partial(_decode, data, str(path)))


def _decode(data: bytes, name: str) -> Document:
    if b"<kbpentlink" in data[:200]:
        raise DenotaError(f"{name} holds TAC queries. Say where their source documents are with --tac-docs.")
    return Document(decode(data, name), name)


def _refuse(message: str) -> Document:
    raise DenotaError(message)
