"""XML as a tree whose nodes know their bytes, so that tags can be added and nothing else changes. lxml's do not."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat

from denota.errors import DenotaError
from denota.formats.read.decoding import decode

_ENCODING = re.compile(rb"""\A(\s*<\?xml[^>]*?encoding\s*=\s*["'])([\w.:-]+)""")
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_LONGEST_ENTITY, _DEEPEST = 1000, 200


@dataclass(slots=True, eq=False)
class Element:
    tag: str  # without its prefix
    attributes: dict[str, str]
    parent: "Element | None"
    start: int
    end: int
    children: "list[Element | Characters]" = field(default_factory=list)

    def elements(self, *tags: str) -> "list[Element]":
        """Its children with those tags, or all."""
        return [
            each for each in self.children if isinstance(each, Element) and (not tags or each.tag in tags)
        ]

    def descendants(self, *tags: str) -> "Iterator[Element]":
        for each in self.elements():
            if not tags or each.tag in tags:
                yield each
            yield from each.descendants(*tags)

    def ancestors(self) -> "list[Element]":
        """From itself up."""
        return [self, *(self.parent.ancestors() if self.parent else ())]


class Characters(NamedTuple):
    text: str
    parent: Element
    start: int
    end: int
    is_literal: bool  # as against a reference, such as &amp;
    is_cdata: bool


class XmlFile(NamedTuple):
    source: bytes  # in UTF-8
    root: Element
    with_id: dict[str, Element]
    has_entities: bool


def parse_tree(data: bytes, name: str) -> XmlFile:
    declared = _ENCODING.match(data)
    charset = declared[2].decode() if declared and b"16" not in declared[2] else None
    source = decode(data, name, charset).lstrip().encode()
    if (declared := _ENCODING.match(source)) and declared[2].lower() != b"utf-8":
        source = declared[1] + b"UTF-8" + source[declared.end() :]
    builder = _TreeBuilder(source, name)
    try:
        builder.parser.Parse(source, True)
    except expat.ExpatError as error:
        raise DenotaError(f"{name} is not well-formed XML: {error}.") from None
    return XmlFile(source, builder.root, builder.with_id, builder.has_entities)


class _TreeBuilder:
    root: Element

    def __init__(self, source: bytes, name: str) -> None:
        self._source, self._name = source, name
        self._open: list[Element] = []
        self.with_id: dict[str, Element] = {}
        self._is_cdata = self.has_entities = False
        self.parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.SkippedEntityHandler = self._characters, self._undeclared
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.EntityDeclHandler = self._declared

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > _DEEPEST:
            raise DenotaError(f"{self._name} has XML that nests over {_DEEPEST} deep. It is not read.")
        at, parent = self.parser.CurrentByteIndex, self._open[-1] if self._open else None
        written = _START_TAG.match(self._source, at)
        element = Element(tag.rpartition(":")[2], attributes, parent, at, written.end() if written else at)
        if parent:
            parent.children.append(element)
        else:
            self.root = element
        if "xml:id" in attributes:
            self.with_id[attributes["xml:id"]] = element
        self._open.append(element)

    def _end(self, tag: str) -> None:
        element = self._open.pop()
        if not self._source.endswith(b"/>", 0, element.end):
            element.end = self._source.index(b">", self.parser.CurrentByteIndex) + 1

    def _characters(self, text: str) -> None:
        at = self.parser.CurrentByteIndex
        is_literal = self._is_cdata or not self._source.startswith(b"&", at)
        end = at + len(text.encode()) if is_literal else self._source.index(b";", at) + 1
        self._open[-1].children.append(Characters(text, self._open[-1], at, end, is_literal, self._is_cdata))

    def _undeclared(self, entity: str, is_parameter: bool) -> None:
        """It is in a DTD, which is not fetched. Those of letters have HTML's names."""
        self.has_entities = True
        if not is_parameter:
            self._characters(html.unescape(f"&{entity};"))

    def _toggle_cdata(self) -> None:
        self._is_cdata = not self._is_cdata

    def _declared(self, entity: str, is_parameter: bool, value: str | None, *others: str | None) -> None:
        self.has_entities = True
        is_picture = others[-1] is not None
        is_plain = (
            value is not None and len(value) <= _LONGEST_ENTITY and not re.search(r"<|&(?!#|amp;)", value)
        )
        if not (is_parameter or is_picture or is_plain):
            raise DenotaError(
                f"{self._name} declares the XML entity {entity}, which is not plain text. Write it out in place."
            )
