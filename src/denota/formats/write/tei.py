"""TEI P5: one `TEI` for one document, and a `teiCorpus` for more. The lists of entities are in its `standOff`."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import groupby
from typing import Any, TextIO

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
    """`editions` has the TEI files that documents came from, by their ids.

    A corpus has its lists before its texts, so these wait on disk.
    """
    lists, count, files = Lists(), 0, {} if editions is None else editions
    header, text = _header("No documents"), "<text><body><p/></body></text>\n"
    edition, with_entities = None, None
    with tempfile.SpooledTemporaryFile(_CHARACTERS_IN_MEMORY, "w+", encoding="utf-8", newline="") as waiting:
        for file, own in groupby(documents, lambda each: files.get(id_text(each.id))):
            if file:
                count, parsed = count + 1, parse_edition(read_bytes(file, MOST_BYTES), str(file))
                if shared := lists.taken & parsed.file.with_id.keys():
                    raise _not_together(file, f"has the xml:id {min(shared)!r}, as an earlier file does")
                with_entities, edition = (
                    file if parsed.file.has_entities else with_entities,
                    _tagged(parsed, own, lists),
                )
                waiting.writelines([*edition.root(), "\n"])
            for document in () if file else own:
                count, header = count + 1, _document_header(document)
                text = f"{tag('text', xml_lang=document.lang)}{body(document, count, lists.refer)}</text>\n"
                waiting.write(f"<TEI>\n{header}{text}</TEI>\n")
        if edition and count == 1:
            out.writelines(edition.whole())
            return
        if with_entities:
            raise _not_together(with_entities, "has XML entities of its own")
        root = "teiCorpus" if count > 1 else "TEI"
        out.write(f'{_START}<{root} xmlns="{NAMESPACE}">\n')
        out.write(_header(f"{count} documents") if count > 1 else header)
        out.writelines(lists.stand_off())
        if count > 1:
            waiting.seek(0)
            shutil.copyfileobj(waiting, out)
        else:
            out.write(text)
        out.write(f"</{root}>\n")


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
