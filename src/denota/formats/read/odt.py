"""OpenDocument text, with its tracked changes accepted."""

from lxml import etree

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.containers.zipped import open_office_file, xml_member
from denota.formats.read.extracted import Extracted, Gap
from denota.formats.read.xml import local_name, parse_xml

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_UNSEEN = {"tracked-changes", "note-citation", "ruby-text", "binary-data", "forms", "script", "number"}
_ASIDES = {"note-body", "annotation", "frame", "custom-shape"}
_GAPS = {"s": Gap.SPACE, "tab": Gap.CELL, "line-break": Gap.LINE, "p": Gap.BLOCK, "h": Gap.BLOCK}


def read_odt(data: bytes, name: str) -> Document:
    roots = _roots(data, name) if data.startswith(b"PK") else [parse_xml(data, name)]
    stories = [
        each for tag in ("body", "master-styles") for root in roots for each in root.findall("{*}" + tag)
    ]
    walk = _Walk(roots[0], Extracted(name))
    for story in stories:
        walk.add_story(story)
    meta = roots[-1]
    return walk.out.document(meta.findtext("{*}meta/{*}title"), meta.findtext("{*}meta/{*}creation-date"))


def _roots(data: bytes, name: str) -> list[etree._Element]:
    archive = open_office_file(data, name)
    members = archive.namelist()
    if "META-INF/manifest.xml" in members:
        manifest = xml_member(archive, "META-INF/manifest.xml", name)
        if manifest.find(".//{*}encryption-data") is not None:
            raise DenotaError(f"{name} is locked with a password. Save a copy without one.")
    present = ["content.xml", *(each for each in ("styles.xml", "meta.xml") if each in members)]
    return [xml_member(archive, member, name) for member in present]


class _Walk:
    def __init__(self, content: etree._Element, out: Extracted) -> None:
        self.out = out
        self._stories: list[etree._Element] = []
        self._styles = {
            each.getparent().get(f"{_STYLE}name", ""): dict(each.attrib)
            for each in content.iterfind("{*}automatic-styles/{*}style/{*}text-properties")
        }

    def add_story(self, root: etree._Element) -> None:
        # Notes and frames sit in the middle of a sentence, so they wait until the end.
        self._stories = [root]
        for story in self._stories:
            self._add_content(story, is_text=False)

    def _add_content(self, parent: etree._Element, *, is_text: bool) -> None:
        """Only within a paragraph is there text. Elsewhere it is a comment's author, or a picture's name."""
        raising = self._style(parent).get(f"{_STYLE}text-position", "0")
        add = self.out.add_raised if raising.startswith(("super", *"123456789")) else self.out.add
        add(_collapsed(parent.text) if is_text else "")
        for element in parent.iterchildren(etree.Element):
            tag = local_name(element)
            if tag in _ASIDES:
                self._stories.append(element)
            elif tag not in _UNSEEN and not self._is_hidden(element):
                self.out.part(gap := _GAPS.get(tag, Gap.NONE))
                self._add_content(element, is_text=is_text or gap == Gap.BLOCK)
                self.out.part(gap)
            add(_collapsed(element.tail) if is_text else "")

    def _style(self, element: etree._Element) -> dict[str, str]:
        return self._styles.get(element.get(f"{_TEXT}style-name"), {})

    def _is_hidden(self, element: etree._Element) -> bool:
        display = f"{_TEXT}display"
        is_off = element.get(f"{_STYLE}display") == "false" or element.get(f"{_TEXT}is-hidden") == "true"
        return is_off or "none" in (element.get(display), self._style(element).get(display))


def _collapsed(text: str | None) -> str:
    return " ".join(f"<{text or ''}>".split())[1:-1]
