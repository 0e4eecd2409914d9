"""Word's .docx, with its tracked changes accepted. python-docx would leave out insertions, notes and text boxes."""

import posixpath
from collections.abc import Iterator
from zipfile import ZipFile

from lxml import etree

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.extracted import Extracted, Gap
from denota.formats.read.xml import local_name
from denota.formats.read.zipped import open_zip, xml_member

_OTHER_PARTS = ("diagramData", "footnotes", "endnotes", "comments", "header", "footer")
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "rt"}
_GAPS = {"tab": Gap.CELL, "ptab": Gap.CELL, "br": Gap.LINE, "cr": Gap.LINE}


def read_word(data: bytes, name: str) -> Document:
    archive, out = open_zip(data, name), Extracted(name)
    main = next(_related(archive, "", "officeDocument", name), "word/document.xml")
    _add_part(xml_member(archive, main, name), out)
    for kind in _OTHER_PARTS:
        texts = []
        for member in _related(archive, main, kind, name):
            _add_part(xml_member(archive, member, name), part := Extracted(name))
            texts.append(part.text)
        # Each section has its own copy of a header.
        out.add_block("\n\n".join(filter(None, dict.fromkeys(texts))))
    for member in _related(archive, "", "core-properties", name):
        properties = xml_member(archive, member, name)
        return out.document(properties.findtext("{*}title"), properties.findtext("{*}created"))
    return out.document()


def _related(archive: ZipFile, member: str, kind: str, name: str) -> Iterator[str]:
    folder, file = posixpath.split(member)
    listing, members = posixpath.join(folder, "_rels", f"{file}.rels"), set(archive.namelist())
    for relation in xml_member(archive, listing, name) if listing in members else ():
        target = posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/")
        if relation.get("Type", "").endswith(f"/{kind}") and target in members:
            members.remove(target)
            yield target


def _add_part(root: etree._Element, out: Extracted) -> None:
    # A text box is anchored in the middle of a sentence, so it waits until the end.
    stories = [root]
    for story in stories:
        _add_children(story, out, stories)


def _add_children(parent: etree._Element, out: Extracted, stories: list[etree._Element]) -> None:
    for element in parent.iterchildren(etree.Element):
        match tag := local_name(element):
            case "t":
                is_raised = _setting(parent, "{*}rPr/{*}vertAlign") == "superscript"
                (out.add_raised if is_raised else out.add)(element.text or "")
            case "noBreakHyphen":
                out.add("-")
            case "txbxContent":
                stories.append(element)
            case "altChunk":
                raise DenotaError(
                    f"{out.name} holds text in another format. Open it in Word, and save it again."
                )
            case "r" if _setting(element, "{*}rPr/{*}vanish") in ("true", "1", "on"):
                pass
            case _ if tag not in _UNSEEN:
                out.part(_GAPS.get(tag, Gap.NONE))
                _add_children(element, out, stories)
                if tag == "tc" or (tag == "p" and element.find("{*}pPr/{*}rPr/{*}del") is None):
                    out.part(Gap.BLOCK)


def _setting(run: etree._Element, path: str) -> str | None:
    found = run.find(path)
    return None if found is None else str(next(iter(found.attrib.values()), "true"))
