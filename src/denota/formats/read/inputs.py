"""The documents in the files and pipes that a user names, and in the files inside those."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from denota.documents import MAX_CHARACTERS, Document
from denota.errors import DenotaError
from denota.formats.read.containers.kinds import FileKind, compound_kind, kind_of, zip_kind
from denota.formats.read.containers.members import Allowance, Member, PastLimit, named_apart, zip_members
from denota.formats.read.containers.opening import MOST_BYTES, Held, Source, first_bytes, is_pipe, read_bytes
from denota.formats.read.containers.zipped import open_zip
from denota.formats.read.decoding import NotText
from denota.formats.read.files import blaming_the_file, read_document
from denota.formats.read.json_documents import line_documents, listed_documents
from denota.formats.read.paged.ocr import Ocr
from denota.formats.read.pending import Pending, as_inner, refusal
from denota.formats.read.table_documents import table_documents
from denota.formats.read.text_files import as_text

if TYPE_CHECKING:
    from denota.formats.read.containers.messages import Mail

__all__ = ["Inputs", "Pending", "given_text"]

# No encoding needs more than four bytes for a character.
_MOST_TEXT_BYTES = 4 * MAX_CHARACTERS + 4


def given_text(text: str) -> Pending:
    return Pending("--text", len(text), partial(Document, text, "text"))


class Inputs:
    """With `text_column` any plain text is a table, and with `sources` the files are TAC queries."""

    def __init__(
        self,
        files: Sequence[Source],
        text_column: str | None,
        sources: Path | None,
        ocr: Ocr = Ocr(),  # noqa: B008 (it is frozen)
        *,
        keeps_editions: bool = False,
    ) -> None:
        self.files, self._text_column, self._sources, self._ocr = files, text_column, sources, ocr
        self._keeps_editions = keeps_editions
        self.editions: dict[str, Source] = {}  # the TEI file of each document that has one, by its id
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

    def _read(self, path: Source, allowance: Allowance | None = None) -> Iterable[Pending]:
        """A file that lies in another has an `allowance`."""
        if self._sources and isinstance(path, Path):
            return _queries(path, self._sources)
        name, (path, kind) = str(path), self._told(path, is_inner=allowance is not None)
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
                return self._mailbox(path, allowance)
            case FileKind.ZIP:
                return self._archive(path, allowance)
            case FileKind.TAC_QUERIES:
                raise DenotaError(
                    f"{name} holds TAC queries. Say where their source documents are with --tac-docs."
                )
            case FileKind.MARKUP:
                raise NotText(
                    f"{name} is markup or code of a kind that Denota does not read. Save its text first."
                )
        data = read_bytes(
            path, _MOST_TEXT_BYTES if kind in (FileKind.MARKDOWN, FileKind.SUBTITLES) else MOST_BYTES
        )
        if not data.strip():
            return [Pending(name, 0, partial(Document, "", name))]
        if kind in (FileKind.MAIL, FileKind.APPLE_MAIL, FileKind.OUTLOOK):
            return self._message(kind, data, name, allowance)
        if kind == FileKind.TEI:
            return self._edition(
                path if isinstance(path, Path) and path.is_file() else Held(name, data), data
            )
        return [Pending(name, len(data), partial(read_document, kind, data, name, self._ocr))]

    def _told(self, path: Source, *, is_inner: bool) -> tuple[Source, FileKind]:
        """Its kind, and itself in memory if it had to be read for that."""
        name, kind = str(path), kind_of(path, first_bytes(path))
        if kind == FileKind.COMPOUND and _is_zip_on_disk(path):
            with _zip_file(path) as file:
                return path, zip_kind(open_zip(file, name), name)
        is_streamed = kind in (FileKind.JSON_LINES, FileKind.TABLE) or (
            self._text_column and kind == FileKind.TEXT
        )
        if kind == FileKind.COMPOUND or (is_pipe(path) and not is_streamed):
            path = Held(name, read_bytes(path, MOST_BYTES))
            kind = kind_of(path, first_bytes(path))
            kind = compound_kind(path.data, name) if kind == FileKind.COMPOUND else kind
        return path, FileKind.TABLE if self._text_column and kind == FileKind.TEXT and not is_inner else kind

    def _mailbox(self, path: Source, allowance: Allowance | None) -> Iterator[Pending]:
        from denota.formats.read.containers.messages import messages

        for number, data in enumerate(messages(path), 1):
            name = f"{path}:{number}"
            try:
                yield from self._message(FileKind.MAIL, data, name, allowance)
            except DenotaError as error:
                if allowance and isinstance(error, PastLimit):
                    raise
                yield refusal(name, str(error))

    def _message(
        self, kind: FileKind, data: bytes, name: str, allowance: Allowance | None
    ) -> Iterator[Pending]:
        from denota.formats.read.containers.messages import parse_apple_mail, parse_mail

        with blaming_the_file(name):
            if kind == FileKind.OUTLOOK:
                from denota.formats.read.containers.outlook import parse_outlook

                mail = parse_outlook(data, name)
            else:
                mail = (parse_apple_mail if kind == FileKind.APPLE_MAIL else parse_mail)(data, name)
        return self._mail(mail, name, allowance or Allowance(name, len(data)))

    def _mail(self, mail: "Mail", name: str, allowance: Allowance) -> Iterator[Pending]:
        from denota.formats.read.containers.messages import body_size
        from denota.formats.read.mail import read_mail

        attached = [each.name for each in mail.attachments]
        yield Pending(
            name, 1 + body_size(mail.body), partial(read_mail, mail.headers, mail.body, attached, name)
        )
        yield from self._members(mail.attachments, name, allowance)

    def _archive(self, path: Source, allowance: Allowance | None) -> Iterator[Pending]:
        name = str(path)
        with _zip_file(path) as file:
            allowance = allowance or Allowance(name, file.seek(0, io.SEEK_END))
            yield from self._members(named_apart(zip_members(open_zip(file, name), name)), name, allowance)

    def _members(self, members: list[Member], parent: str, allowance: Allowance) -> Iterator[Pending]:
        allowance.spend([each.size for each in members])
        for member in members:
            name = f"{parent}/{member.name}"
            try:
                with allowance.holding(name, member.size):
                    with blaming_the_file(name):
                        content = member.read()
                    if isinstance(content, bytes):
                        inner = self._read(Held(name, _inflated(content, name, allowance)), allowance)
                    else:
                        inner = self._mail(content, name, allowance)
                    yield from (as_inner(each, name, parent) for each in inner)
            except PastLimit:
                raise
            except DenotaError as error:
                yield as_inner(refusal(name, str(error)), name, parent)

    def _edition(self, path: Source, data: bytes) -> Iterator[Pending]:
        from denota.formats.read.tei.edition import parse_edition

        edition = parse_edition(data, str(path))
        for name in edition.parts:
            if self._keeps_editions:
                self.editions[name] = path
            document = edition.document(name)
            yield Pending(name, len(document.text), partial(replace, document))


def _is_zip_on_disk(path: Source) -> bool:
    """Such a one is read a member at a time, and may have any size."""
    if not (isinstance(path, Path) and path.is_file()):
        return False
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _zip_file(path: Source) -> IO[bytes]:
    return io.BytesIO(path.data) if isinstance(path, Held) else path.open("rb")


def _inflated(content: bytes, name: str, allowance: Allowance) -> bytes:
    """A gzip file inside another counts as what it holds."""
    data = read_bytes(Held(name, content), MOST_BYTES)
    allowance.spend([len(data) - len(content)])
    return data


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
    text = as_text(read_bytes(path, _MOST_TEXT_BYTES, advice), path)
    return Pending(str(path), len(text.strip()), partial(Document, text, str(path)))
