"""The documents in the files and pipes that a user names."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from denota.documents import MAX_CHARACTERS, Document
from denota.errors import DenotaError
from denota.formats.read.decoding import (
    MOST_BYTES,
    Held,
    NotText,
    Source,
    decode,
    first_bytes,
    is_pipe,
    read_bytes,
)
from denota.formats.read.files import read_document
from denota.formats.read.json_documents import line_documents, listed_documents
from denota.formats.read.kinds import FileKind, kind_of, office_kind
from denota.formats.read.pending import Pending, refusal
from denota.formats.read.table_documents import table_documents

__all__ = ["Inputs", "Pending", "given_text"]

# No encoding needs more than four bytes for a character.
_MOST_TEXT_BYTES = 4 * MAX_CHARACTERS + 4


def given_text(text: str) -> Pending:
    return Pending("--text", len(text), partial(Document, text, "text"))


class Inputs:
    """With `text_column` any plain text is a table, and with `sources` the files are TAC queries."""

    def __init__(self, files: Sequence[Source], text_column: str | None, sources: Path | None) -> None:
        self.files, self._text_column, self._sources = files, text_column, sources
        # Both are known once all is read.
        self.unfinished: list[Source] = []
        self.empty: list[Source] = []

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
                yield refusal(str(path), getattr(error, "strerror", None) or str(error))

    def _read(self, path: Source) -> Iterable[Pending]:
        if self._sources and isinstance(path, Path):
            return _queries(path, self._sources)
        name, kind = str(path), self._kind(path)
        if kind == FileKind.OFFICE or (is_pipe(path) and kind not in (FileKind.JSON_LINES, FileKind.TABLE)):
            path = Held(name, read_bytes(path, MOST_BYTES))
            kind = self._kind(path)
            kind = office_kind(path.data, name) if kind == FileKind.OFFICE else kind
        match kind:
            case FileKind.TEXT:
                return [_whole(path)]
            case FileKind.JSON_LINES:
                return line_documents(path)
            case FileKind.JSON:
                return listed_documents(path)
            case FileKind.TABLE:
                return table_documents(path, self._text_column)
            case FileKind.MAILBOX:
                return _messages(path)
        limit = _MOST_TEXT_BYTES if kind in (FileKind.MARKDOWN, FileKind.SUBTITLES) else MOST_BYTES
        data = read_bytes(path, limit)
        if not data.strip():
            return [Pending(name, 0, partial(Document, "", name))]
        return [Pending(name, len(data), partial(read_document, kind, data, name))]

    def _kind(self, path: Source) -> FileKind:
        kind = kind_of(path, first_bytes(path))
        return FileKind.TABLE if self._text_column and kind == FileKind.TEXT else kind


def _messages(path: Source) -> Iterator[Pending]:
    from denota.formats.read.mail import messages

    for number, data in enumerate(messages(path), 1):
        name = f"{path}:{number}"
        yield Pending(name, len(data), partial(read_document, FileKind.MAIL, data, name))


def _queries(path: Path, sources: Path) -> Iterator[Pending]:
    from denota.formats.read.tac import query_document, read_queries, source_files

    queries = read_queries(path)
    files = source_files(sources, queries)
    for query in queries:
        file = files.get(query.document)
        yield Pending(
            f"{path}, query {query.id}",
            file.stat().st_size if file else 0,
            partial(query_document, query, file),
        )


def _whole(path: Source) -> Pending:
    advice = f"The limit of a text is {MAX_CHARACTERS:,} characters. Split it into smaller files."
    data = read_bytes(path, _MOST_TEXT_BYTES, advice)
    if b"<kbpentlink" in data[:200]:
        raise DenotaError(f"{path} holds TAC queries. Say where their source documents are with --tac-docs.")
    text = decode(data, path)
    return Pending(str(path), len(text.strip()), partial(Document, text, str(path)))
