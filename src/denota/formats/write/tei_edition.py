"""A user's own TEI file, with tags added to it. Nothing else changes, except that it is saved in UTF-8."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from denota.documents import LinkedDocument, Mention
from denota.formats.read.tei.edition import Edition
from denota.formats.read.tei.text import APART, EditionText
from denota.formats.read.tei.tree import Element
from denota.formats.write.tei_lists import NAME_TAGS, Lists
from denota.formats.write.tei_markup import NAMESPACE, empty, tag

# By tei_all's content models: what may hold a name, and what a name may hold.
_HOLDER_TAGS = """p ab head l item cell label note seg s cl phr hi emph foreign q quote said add corr reg expan lem rdg
    supplied unclear damage restore mod title term ref soCalled mentioned distinct gloss date salute signed dateline byline
    opener closer addrLine speaker stage trailer titlePart docAuthor docImprint castItem role roleDesc actor bibl author u
    sic orig abbr docDate caption pubPlace publisher editor def rhyme retrace writing colophon incipit explicit rubric"""
_HELD_TAGS = """hi emph foreign seg w m c g pc choice abbr expan ex am sic corr orig reg add del subst supplied surplus
    unclear damage restore mod gap space app lb pb cb gb fw milestone anchor note handShift metamark ref ptr num index
    addSpan delSpan forename surname roleName addName genName nameLink"""
_HOLDERS, _HELD = frozenset(_HOLDER_TAGS.split()), frozenset(_HELD_TAGS.split())
_READINGS = ("choice", "app", "subst")  # A name goes around all of one, if it can.
_NO_ANCHOR_TAGS = "c g pc ex idno code ident locus msName postBox postCode"
_ONLY_LETTERS = frozenset(_NO_ANCHOR_TAGS.split())
_ENTRIES = ("person", "place", "org")
_ANCHOR = "denota-anchor"


class _Point(NamedTuple):
    """A place between two bytes."""

    at: int
    parent: Element
    is_cdata: bool = False
    is_exact: bool = True  # It is not, inside what an entity stands for.


class _Addition(NamedTuple):
    at: int
    opens: bool  # What closes at the same place goes first.
    markup: str


class TaggedEdition:
    """`lists` gets the entities that it points to."""

    def __init__(self, edition: Edition, lists: Lists) -> None:
        self._lists, self._file = lists, edition.file
        self._additions: list[_Addition] = []
        lists.taken |= self._file.with_id.keys()
        # A file may give TEI's own elements a prefix.
        is_prefixed = not self._file.source.startswith(
            f"<{self._file.root.tag}".encode(), self._file.root.start
        )
        self._xmlns = NAMESPACE if is_prefixed else None

    def add(self, document: LinkedDocument, text: EditionText) -> None:
        marked = sorted(text.names, key=lambda element: text.names[element].end)
        for mention in document.mentions:
            at = bisect_right(marked, mention.start, key=lambda element: text.names[element].end)
            # A mention leaves out what is no part of a word, such as a last asterisk.
            if at < len(marked) and text.names[marked[at]].start < mention.end:
                self._add_beside(marked[at], mention)
            else:
                self._add_name(text, mention)

    def _add_beside(self, element: Element, mention: Mention) -> None:
        """An editor's tag stays as it is, and one that points somewhere has its answer."""
        is_answered = not element.attributes.keys().isdisjoint(["ref", "key"])
        if element.parent and not is_answered:
            self._stand_off(
                _Point(element.start, element.parent), _Point(element.end, element.parent), mention
            )

    def _add_name(self, text: EditionText, mention: Mention) -> None:
        start, end = _point(text, mention.start, is_end=False), _point(text, mention.end, is_end=True)
        if around := _nested(start, end, text, mention):
            name = NAME_TAGS[mention.type]
            self._insert(
                around[0],
                tag(name, ref=self._refer(mention), cert=mention.confidence, xmlns=self._xmlns),
                opens=True,
            )
            self._insert(around[1], f"</{name}>", opens=False)
        else:
            self._stand_off(
                _outside_letters(start, is_end=False), _outside_letters(end, is_end=True), mention
            )

    def _refer(self, mention: Mention) -> str:
        """An entity that came from the file's own lists has its entry there."""
        entry = self._file.with_id.get(mention.entity or "")
        is_own = entry is not None and entry.tag in _ENTRIES
        return f"#{mention.entity}" if is_own else self._lists.refer(mention)

    def _stand_off(self, start: _Point, end: _Point, mention: Mention) -> None:
        if self._file.source.startswith(f'<anchor xml:id="{_ANCHOR}'.encode(), end.at):
            return  # An earlier run has linked it.
        first, last = self._lists.new_id(_ANCHOR), self._lists.new_id(_ANCHOR)
        self._insert(start, empty("anchor", xml_id=first, xmlns=self._xmlns), opens=True)
        self._insert(end, empty("anchor", xml_id=last, xmlns=self._xmlns), opens=False)
        ends = {"from": f"#{first}", "to": f"#{last}"}
        self._lists.spans.append(
            empty(
                "span",
                type=NAME_TAGS[mention.type],
                **ends,
                corresp=self._refer(mention),
                cert=mention.confidence,
            )
        )

    def _insert(self, point: _Point, markup: str, *, opens: bool) -> None:
        self._additions.append(
            _Addition(point.at, opens, f"]]>{markup}<![CDATA[" if point.is_cdata else markup)
        )

    def whole(self) -> Iterator[str]:
        """With the lists in a `standOff` after its header."""
        root = self._file.root
        headers = root.elements("teiHeader")
        at = headers[0].end if headers else root.elements()[0].start
        self._additions.append(_Addition(at, False, "".join(self._lists.stand_off(self._xmlns)).rstrip()))
        return self._spliced(0, len(self._file.source))

    def root(self) -> Iterator[str]:
        return self._spliced(self._file.root.start, self._file.root.end)

    def _spliced(self, start: int, end: int) -> Iterator[str]:
        for at, _, markup in sorted(self._additions, key=attrgetter("at", "opens")):
            yield self._file.source[start:at].decode() + markup
            start = at
        yield self._file.source[start:end].decode()


def _point(text: EditionText, offset: int, *, is_end: bool) -> _Point:
    word = text.words[bisect_right(text.words, offset - is_end, key=attrgetter("start")) - 1]
    characters, at = word.characters, word.at + offset - word.start
    if characters.is_literal:
        return _Point(
            characters.start + len(characters.text[:at].encode()), characters.parent, characters.is_cdata
        )
    edge = characters.end if is_end else characters.start
    return _Point(edge, characters.parent, is_exact=at == (len(characters.text) if is_end else 0))


def _outside(point: _Point, *, is_end: bool) -> _Point:
    element = point.parent
    return _Point(
        element.end if is_end else element.start, element.parent or element, is_exact=point.is_exact
    )


def _outside_letters(point: _Point, *, is_end: bool) -> _Point:
    return (
        _outside_letters(_outside(point, is_end=is_end), is_end=is_end)
        if point.parent.tag in _ONLY_LETTERS
        else point
    )


def _nested(start: _Point, end: _Point, text: EditionText, mention: Mention) -> tuple[_Point, _Point] | None:
    """Where a tag around the name may open and close. It takes in whole each element that it takes in at all."""

    def outwards(point: _Point, *, is_end: bool) -> dict[Element, _Point]:
        points = {point.parent: point}
        while (
            point.parent.parent
            and point.parent.tag not in APART
            and _is_within(text.ranges[point.parent], mention)
        ):
            point = _outside(point, is_end=is_end)
            points[point.parent] = point
        return points

    starts, ends = outwards(start, is_end=False), outwards(end, is_end=True)
    possible = [
        (starts[parent], ends[parent])
        for parent in starts
        if parent in ends and parent.tag in _HOLDERS and _are_held(parent, starts[parent].at, ends[parent].at)
    ]
    outer = [
        pair for pair in possible if not (pair[0].parent.parent and pair[0].parent.parent.tag in _READINGS)
    ]
    return next(iter(outer or possible), None) if start.is_exact and end.is_exact else None


def _is_within(own: tuple[int, int], mention: Mention) -> bool:
    return mention.start <= own[0] and own[1] <= mention.end


def _are_held(parent: Element, start: int, end: int) -> bool:
    first, last = (bisect_right(parent.children, at - 1, key=attrgetter("start")) for at in (start, end))
    return all(each.tag in _HELD for each in parent.children[first:last] if isinstance(each, Element))
