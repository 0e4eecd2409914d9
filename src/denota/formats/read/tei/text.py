"""An edition's text as its editor means it: corrected, expanded, without deletions, and with its notes apart."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from denota.documents import MAX_NAME_CHARACTERS, Span, standard_type
from denota.formats.read.extracted import Extracted, Gap
from denota.formats.read.tei.tree import Characters, Element

_UNREAD_TAGS = """teiHeader facsimile standOff del surplus fw metamark am figDesc desc index interp interpGrp span spanGrp
    certainty witDetail wit binaryObject formula listPerson listPlace listOrg"""
_BLOCK_TAGS = """text front body back div div1 div2 div3 div4 div5 div6 div7 p ab head lg list item label table row sp
    speaker stage u opener closer salute signed dateline byline postscript trailer argument epigraph titlePart
    docAuthor docImprint castItem listBibl entry floatingText surface zone"""
_UNREAD = frozenset(_UNREAD_TAGS.split())
_GAPS = {
    **dict.fromkeys(_BLOCK_TAGS.split(), Gap.BLOCK),
    **dict.fromkeys(["l", "line", "addrLine"], Gap.LINE),
    **dict.fromkeys(["cell", "gap"], Gap.CELL),
    "space": Gap.SPACE,
}
APART = ("note", "figure")
_BREAKS = ("lb", "pb", "cb")
_LAID_OUT = ("opener", "closer", "address", "dateline", "signed", "titlePage")  # where a line's end is meant
_PREFERRED = {"choice": ("corr", "expan", "reg"), "app": ("lem",), "rdgGrp": ("lem",)}
_HYPHENS = "-\u00ad¬⸗=‐"
_PLACE_TAGS = ("placeName", "geogName", "settlement", "district", "region", "country", "bloc")
NAME_TYPES = {
    "persName": "PER",
    "orgName": "ORG",
    **dict.fromkeys(_PLACE_TAGS, "LOC"),
    "name": None,
    "rs": None,
}
_WORD = re.compile(r"\S+")


class SourceWord(NamedTuple):
    """A word of the text, or as much of it as no tag interrupts."""

    start: int  # in the text
    characters: Characters
    at: int  # in those


class EditionText:
    def __init__(
        self, stories: list[Element], name: str, with_id: Mapping[str, Element] | None = None
    ) -> None:
        self.out = Extracted(name)
        self.words: list[SourceWord] = []
        self.ranges: dict[Element, tuple[int, int]] = {}  # in the text, of each element that has any
        self.names: dict[Element, Span] = {}  # the editor's own
        self._stories = [(each, 0) for each in stories]  # with their pages
        self._with_id = with_id or {}
        self._page = self._deleted_until = 0
        # A word waits for the next, since a break that is none may come between them.
        self._held: tuple[str, Characters, int] | None = None
        self._gap, self._is_joined = Gap.NONE, False
        for story, page in self._stories:
            self._turn_to(page or self._page)
            self._gap, self._deleted_until = Gap.BLOCK, 0
            self._add_children(story)
        self._release()
        self.text = self.out.text
        for story, _ in self._stories:
            self._find_names(story)

    def _add_children(self, parent: Element) -> None:
        children: Sequence[Element | Characters] = parent.children
        if parent.tag in _PREFERRED:
            children = (parent.elements(*_PREFERRED[parent.tag]) or parent.elements())[:1]
        elif parent.tag == "subst":
            children = parent.elements()
        for child in children:
            if isinstance(child, Element):
                self._add_element(child)
            elif child.start >= self._deleted_until:
                self._add_characters(child)

    def _add_element(self, element: Element) -> None:
        tag, said = element.tag, element.attributes
        is_restored = tag == "del" and element.parent is not None and element.parent.tag == "restore"
        if tag == "delSpan":
            end = self._with_id.get(said.get("spanTo", "").removeprefix("#"))
            self._deleted_until = end.start if end else 0
        elif tag in APART:
            if element.start >= self._deleted_until:
                self._stories.append((element, self._page))
        elif tag in _BREAKS:
            self._add_break(element)
        elif tag not in _UNREAD or is_restored:
            self._part(_GAPS.get(tag, Gap.NONE))
            self._add_children(element)
            self._part(_GAPS.get(tag, Gap.NONE))

    def _add_break(self, element: Element) -> None:
        if element.attributes.get("break") == "no":
            self._gap, self._is_joined = Gap.NONE, True
        elif not self._is_joined:
            is_hyphenated = self._held is not None and self._held[0][-1] in _HYPHENS
            is_meant = any(each.tag in _LAID_OUT for each in element.ancestors())
            self._part(Gap.LINE if is_hyphenated or is_meant else Gap.SPACE)
        if element.tag == "pb":
            self._page += 1

    def _part(self, gap: Gap) -> None:
        if gap > Gap.SPACE or not self._is_joined:
            self._gap = max(self._gap, gap)

    def _add_characters(self, characters: Characters) -> None:
        for word in _WORD.finditer(characters.text):
            self._part(Gap.SPACE if word.start() else Gap.NONE)
            self._release(drops_hyphen=self._is_joined and not self._gap and word[0][0].islower())
            self._turn_to(self._page)
            self.out.part(self._gap)
            self._held, self._gap, self._is_joined = (word[0], characters, word.start()), Gap.NONE, False
        self._part(Gap.SPACE if characters.text[-1:].isspace() else Gap.NONE)

    def _turn_to(self, page: int) -> None:
        self._release()
        self._page = page
        if page and page != self.out.page:
            self.out.mark(page=page)

    def _release(self, *, drops_hyphen: bool = False) -> None:
        if not self._held:
            return
        (text, characters, at), self._held = self._held, None
        if text := text.rstrip(_HYPHENS) if drops_hyphen else text:
            self.out.add(text)
            start, end = len(self.out) - len(text), len(self.out)
            self.words.append(SourceWord(start, characters, at))
            for element in characters.parent.ancestors():
                self.ranges[element] = self.ranges.get(element, (start,))[0], end
                if element.tag in APART:
                    break

    def _find_names(self, parent: Element) -> None:
        """The outermost. An `rs` in small letters is no name, but a phrase such as "my father"."""
        for element in parent.elements():
            if element.tag in APART or element not in self.ranges:
                continue
            start, end = self.ranges[element]
            is_name = element.tag in NAME_TYPES and end - start <= MAX_NAME_CHARACTERS
            if is_name and not (element.tag == "rs" and self.text[start:end].islower()):
                kind = NAME_TYPES[element.tag] or standard_type(element.attributes.get("type", ""))
                self.names[element] = Span(start, end, kind)
            else:
                self._find_names(element)
