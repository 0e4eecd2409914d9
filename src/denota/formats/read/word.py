"""Word's .docx, with its tracked changes accepted. python-docx would leave out insertions, notes and text boxes."""

import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from zipfile import ZipFile

from lxml import etree

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.containers.kinds import FileKind, kind_of
from denota.formats.read.containers.messages import parse_mail
from denota.formats.read.containers.opening import Held
from denota.formats.read.containers.zipped import member_bytes, open_office_file, xml_member
from denota.formats.read.extracted import Extracted, Gap
from denota.formats.read.html import read_html
from denota.formats.read.mail import read_mail
from denota.formats.read.rtf import read_rtf
from denota.formats.read.text_files import as_text
from denota.formats.read.xml import local_name, parse_xml

_OTHER_PARTS = ("diagramData", "chart", "chartEx", "footnotes", "endnotes", "comments", "header", "footer")
# A chart's figures are in the last three.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "rt", "numRef", "numLit", "numDim"}
_APART = {"txbxContent", "footnote", "endnote", "hdr", "ftr"}
_GAPS = {"tab": Gap.CELL, "ptab": Gap.CELL, "br": Gap.LINE, "cr": Gap.LINE}
_ON = ("true", "1", "on")


def read_word(data: bytes, name: str) -> Document:
    archive = open_office_file(data, name)
    main = next(_related(archive, "", "officeDocument", name), "word/document.xml")
    styles = [xml_member(archive, each, name) for each in _related(archive, main, "styles", name)]
    reader = partial(_StoryReader, name, _hiding_styles(styles), partial(_chunk, archive, main, name))
    out = reader().read(xml_member(archive, main, name))
    for kind in _OTHER_PARTS:
        texts = (
            reader().read(xml_member(archive, each, name)).text
            for each in _related(archive, main, kind, name)
        )
        # Each section has its own copy of a header.
        out.add_block("\n\n".join(filter(None, dict.fromkeys(texts))))
    for member in _related(archive, "", "core-properties", name):
        properties = xml_member(archive, member, name)
        return out.document(properties.findtext("{*}title"), properties.findtext("{*}created"))
    return out.document()


def read_word_2003(data: bytes, name: str) -> Document:
    """All of such a file is one piece of XML."""
    root = parse_xml(data, name)
    out = _StoryReader(name, _hiding_styles(root.findall("{*}styles")), lambda _: "").read(
        root.find("{*}body")
    )
    return out.document(*(root.findtext("{*}DocumentProperties/{*}" + each) for each in ("Title", "Created")))


def _relations(archive: ZipFile, member: str, name: str) -> Iterator[tuple[etree._Element, str]]:
    folder, file = posixpath.split(member)
    listing, members = posixpath.join(folder, "_rels", f"{file}.rels"), set(archive.namelist())
    for relation in xml_member(archive, listing, name) if listing in members else ():
        target = posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/")
        if target in members:
            yield relation, target


def _related(archive: ZipFile, member: str, kind: str, name: str) -> Iterator[str]:
    relations = _relations(archive, member, name)
    return iter(
        dict.fromkeys(target for each, target in relations if each.get("Type", "").endswith(f"/{kind}"))
    )


def _chunk(archive: ZipFile, main: str, name: str, relation: str) -> str:
    """The text of a piece in another format, which Word converts when it opens the file."""
    member = next(
        (target for each, target in _relations(archive, main, name) if each.get("Id") == relation), ""
    )
    data = member_bytes(archive, member, name)
    match kind_of(Held(member, data), data[:8192]):
        case FileKind.HTML:
            return read_html(data, name).text
        case FileKind.RTF:
            return read_rtf(data, name).text
        case FileKind.MAIL:
            mail = parse_mail(data, name)
            return read_mail(mail.headers, mail.body, [], name).text
        case FileKind.TEXT:
            return as_text(data, name)
    raise DenotaError(f"{name} holds text in another format. Open it in Word, and save it again.")


def _hiding_styles(sheets: list[etree._Element]) -> set[str]:
    styles = {_attribute(each, "styleId"): each for sheet in sheets for each in sheet.iterfind("{*}style")}

    def hides(key: str | None, below: int = 0) -> bool:
        if key not in styles or below > len(styles):
            return False
        own = _setting(styles[key], "{*}rPr/{*}vanish")
        return own in _ON if own else hides(_setting(styles[key], "{*}basedOn"), below + 1)

    return {key for key in styles if key and hides(key)}


class _StoryReader:
    def __init__(self, name: str, hiding_styles: set[str], chunk: Callable[[str], str]) -> None:
        self._out, self._hiding_styles, self._chunk = Extracted(name), hiding_styles, chunk
        self._stories: list[etree._Element] = []

    def read(self, root: etree._Element) -> Extracted:
        # A text box is anchored in the middle of a sentence, so it waits until the end.
        self._stories = [root]
        for story in self._stories:
            self._out.part(Gap.BLOCK)
            self._add_children(story)
        return self._out

    def _add_children(self, parent: etree._Element) -> None:
        out = self._out
        for element in parent.iterchildren(etree.Element):
            match tag := local_name(element):
                case "t" if not len(element):  # SmartArt's has paragraphs in it.
                    is_raised = _setting(parent, "{*}rPr/{*}vertAlign") == "superscript"
                    (out.add_raised if is_raised else out.add)(element.text or "")
                case "v" | "pt" if not len(element):  # a chart's label
                    out.add_block(element.text or "")
                case "noBreakHyphen":
                    out.add("-")
                case "ddList":
                    out.add(_chosen(element))
                case "altChunk":
                    out.add_block(self._chunk(_attribute(element, "id") or ""))
                case _ if tag in _APART:
                    self._stories.append(element)
                case "r" if self._is_hidden(element):
                    pass
                case _ if tag not in _UNSEEN:
                    out.part(_GAPS.get(tag, Gap.NONE))
                    self._add_children(element)
                    if tag == "tc" or (tag == "p" and element.find("{*}pPr/{*}rPr/{*}del") is None):
                        out.part(Gap.BLOCK)

    def _is_hidden(self, run: etree._Element) -> bool:
        if own := _setting(run, "{*}rPr/{*}vanish"):
            return own in _ON
        if not self._hiding_styles:
            return False
        of_paragraph = next((_setting(each, "{*}pPr/{*}pStyle") for each in run.iterancestors("{*}p")), None)
        # Of two styles that hide, one undoes the other.
        return (_setting(run, "{*}rPr/{*}rStyle") in self._hiding_styles) != (
            of_paragraph in self._hiding_styles
        )


def _chosen(drop_down: etree._Element) -> str:
    entries = [_attribute(each, "val") or "" for each in drop_down.iterfind("{*}listEntry")]
    at = int(_setting(drop_down, "{*}result") or _setting(drop_down, "{*}default") or 0)
    return "".join(entries[at : at + 1])


def _attribute(element: etree._Element, name: str) -> str | None:
    """In any namespace, since strict files have another."""
    return next((str(value) for key, value in element.attrib.items() if key.rpartition("}")[2] == name), None)


def _setting(parent: etree._Element, path: str) -> str | None:
    found = parent.find(path)
    return None if found is None else _attribute(found, "val") or "true"
