"""TEI P5: one `TEI` for one document, and a `teiCorpus` for more. The lists of entities are in its `standOff`."""

import re
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import chain, groupby
from typing import IO, Any, TextIO

from denota.documents import LinkedDocument, id_text
from denota.errors import DenotaError
from denota.formats.read.containers.opening import MOST_BYTES, Source, read_bytes
from denota.formats.read.tei.edition import Edition, parse_edition
from denota.formats.write.pages import other_fields
from denota.formats.write.tei_body import body
from denota.formats.write.tei_edition import TaggedEdition
from denota.formats.write.tei_lists import Lists
from denota.formats.write.tei_markup import NAMESPACE, element, tag
from denota.support.safe import to_json

# A folder's reader knows Denota's own files by their first bytes.
_START = '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Written by Denota -->\n'
_PUBLICATION = "<publicationStmt><p>The names were found and linked by Denota.</p></publicationStmt>"
_W3C_DATE = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[-+](0\d|1[0-3]):\d\d)?)?)?)?", re.ASCII)
_CHARACTERS_IN_MEMORY = 1 << 22


def write_tei(
    documents: Iterable[LinkedDocument], out: TextIO, editions: Mapping[str, Source] | None = None
) -> None:
    """`editions` has the TEI files that documents came from, by their ids. It may fill as they are read."""
    files = {} if editions is None else editions
    with tempfile.SpooledTemporaryFile(_CHARACTERS_IN_MEMORY, "w+", encoding="utf-8", newline="") as waiting:
        corpus = _TeiCorpus(waiting)
        for file, own in groupby(documents, lambda each: files.get(id_text(each.id))):
            if file:
                corpus.add_edition(file, own)
            else:
                for document in own:
                    corpus.add(document)
        corpus.write(out)


class _TeiCorpus:
    """It has its lists before its texts, so these wait on disk. A corpus of one text is written as that text."""

    def __init__(self, waiting: IO[str]) -> None:
        self._waiting, self._lists, self._count = waiting, Lists(), 0
        self._last: TaggedEdition | tuple[str, str] = (
            _header("No documents"),
            "<text><body><p/></body></text>\n",
        )
        self._with_entities: Source | None = None

    def add(self, document: LinkedDocument) -> None:
        self._count += 1
        header, marked = _document_header(document), body(document, self._count, self._lists.refer)
        text = f"{tag('text', xml_lang=document.lang)}{marked}</text>\n"
        self._waiting.write(f"<TEI>\n{header}{text}</TEI>\n")
        self._last = header, text

    def add_edition(self, file: Source, documents: Iterable[LinkedDocument]) -> None:
        self._count += 1
        edition = parse_edition(read_bytes(file, MOST_BYTES), str(file))
        if shared := self._lists.taken & edition.file.with_id.keys():
            raise _not_together(file, f"has the xml:id {min(shared)!r}, as an earlier file does")
        if edition.file.has_entities:
            self._with_entities = file
        self._last = _tagged(edition, documents, self._lists)
        self._waiting.writelines([*self._last.root(), "\n"])

    def write(self, out: TextIO) -> None:
        if self._count > 1:
            if self._with_entities:
                raise _not_together(self._with_entities, "has XML entities of its own")
            self._waiting.seek(0)
            self._write_root(out, "teiCorpus", _header(f"{self._count} documents"), self._waiting)
        elif isinstance(self._last, TaggedEdition):
            out.writelines(self._last.whole())
        else:
            header, text = self._last
            self._write_root(out, "TEI", header, [text])

    def _write_root(self, out: TextIO, root: str, header: str, texts: Iterable[str]) -> None:
        out.write(f'{_START}<{root} xmlns="{NAMESPACE}">\n{header}')
        out.writelines(chain(self._lists.stand_off(), texts, [f"</{root}>\n"]))


def _tagged(edition: Edition, documents: Iterable[LinkedDocument], lists: Lists) -> TaggedEdition:
    tagged = TaggedEdition(edition, lists)
    for document in documents:
        if (text := edition.text_of(document.id)).text != document.text:
            raise DenotaError(f"{document.id} changed while it was being linked. Link it again.")
        tagged.add(document, text)
    return tagged


def _not_together(file: Source, cause: str) -> DenotaError:
    return DenotaError(
        f"{file} {cause}, so it cannot go into one corpus with others. Link one TEI file at a time."
    )


def _document_header(document: LinkedDocument) -> str:
    fields = {
        name: _shown(value) for name, value in other_fields(document).items() if value not in (None, "")
    }
    key = "" if document.id is None else _shown(document.id)
    title, date = fields.pop("title", key), fields.pop("date", None)
    notes = "".join(element("note", value, n=name) for name, value in fields.items())
    return _header(
        title,
        notes=notes and f"<notesStmt>{notes}</notesStmt>",
        source=f"<bibl>{element('idno', key)}</bibl>",
        profile=f"<profileDesc><creation>{element('date', date, when=_when(date))}</creation></profileDesc>"
        if date
        else "",
    )


def _header(
    title: str, *, notes: str = "", source: str = "<p>Linked documents.</p>", profile: str = ""
) -> str:
    parts = [
        "<teiHeader>",
        "<fileDesc>",
        f"<titleStmt>{element('title', title)}</titleStmt>",
        _PUBLICATION,
        notes,
        f"<sourceDesc>{source}</sourceDesc>",
        "</fileDesc>",
        profile,
        "</teiHeader>",
    ]
    return "".join(f"{part}\n" for part in parts if part)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)


def _when(date: str) -> str | None:
    """Only a date that XML Schema accepts. Which day 03/04/1921 is, only its writer knows."""
    if _W3C_DATE.fullmatch(date := date.strip().replace(" ", "T", 1)):
        with suppress(ValueError):
            datetime.fromisoformat(date if len(date) > 7 else f"{date}-01-01"[:10])
            return date
    return None
