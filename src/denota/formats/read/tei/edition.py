"""A TEI file's documents: one for each `TEI` element that has a text."""

from dataclasses import replace
from typing import NamedTuple

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.decoding import NotText
from denota.formats.read.tei.text import EditionText
from denota.formats.read.tei.tree import Element, XmlFile, parse_tree
from denota.text.languages import language_codes

_ROOTS = ("TEI", "TEI.2")
_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore", "value")


class Edition(NamedTuple):
    file: XmlFile
    parts: dict[str, Element]  # by their documents' ids

    def text_of(self, document_id: str) -> EditionText:
        part = self.parts[document_id]
        return EditionText(
            part.elements("text") or part.elements("sourceDoc"), document_id, self.file.with_id
        )

    def document(self, document_id: str) -> Document:
        part, text = self.parts[document_id], self.text_of(document_id)
        headers = part.elements("teiHeader")
        titles = [title for each in _within(headers, "titleStmt") for title in each.elements("title")]
        document = text.out.document(plain_text(titles[0]) if titles else None, _date(headers))
        return replace(
            document, lang=_language(part), marked=sorted(text.names.values(), key=lambda span: span.start)
        )


def parse_edition(data: bytes, name: str) -> Edition:
    file = parse_tei(data, name)
    parts = [
        each for each in (file.root, *file.root.descendants(*_ROOTS)) if each.elements("text", "sourceDoc")
    ]
    if not parts:
        raise DenotaError(f"{name} is TEI with no <text>. If it lists people or places, give it with --kb.")
    is_one = parts == [file.root]
    return Edition(
        file, {name if is_one else f"{name}:{number}": part for number, part in enumerate(parts, 1)}
    )


def parse_tei(data: bytes, name: str) -> XmlFile:
    file = parse_tree(data, name)
    if file.root.tag not in (*_ROOTS, "teiCorpus") and not file.root.tag.startswith("list"):
        raise NotText(f"{name} is XML of a kind that Denota does not read. Save its text first.")
    return file


def plain_text(element: Element) -> str:
    """On one line, and without its notes."""
    text = EditionText([element], element.tag)
    return " ".join(text.text[slice(*text.ranges.get(element, (0, 0)))].split())


def _within(elements: list[Element], *tags: str) -> list[Element]:
    return [each for element in elements for each in element.descendants(*tags)]


def _date(headers: list[Element]) -> str | None:
    """When the text was written or sent. The header's other dates are the edition's."""
    sent = [each for each in _within(headers, "correspAction") if each.attributes.get("type") == "sent"]
    dates = [
        *_within([*sent, *_within(headers, "creation")], "date", "origDate"),
        *_within(headers, "origDate"),
        *_within(_within(headers, "sourceDesc"), "date"),
    ]
    return next(
        (each.attributes[key] for each in dates for key in _DATE_ATTRIBUTES if key in each.attributes), None
    )


def _language(part: Element) -> str | None:
    """Only the text's own. That of the root is often the header's."""
    tags = (each.attributes.get("xml:lang", "") for each in part.elements("text"))
    return next((code for tag in tags if (code := tag.lower().partition("-")[0]) in language_codes()), None)
