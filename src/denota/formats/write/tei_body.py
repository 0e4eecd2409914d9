"""A text as TEI's `body`, with its names marked. Without its tags it is the text again, so offsets hold."""

import re
from collections import defaultdict
from collections.abc import Callable

from denota.documents import LinkedDocument, Mention
from denota.formats.write.pages import page_starts
from denota.formats.write.tei_lists import NAME_TAGS
from denota.formats.write.tei_markup import empty, escaped, tag

_SPACE_WITH_BREAK = re.compile(r"[\n\r\f\v]\s*")
_DEEPEST = 8  # Parsers refuse elements that nest without end.

_Marks = dict[int, list[str]]
"""The tags that go before the character at each offset."""


def body(document: LinkedDocument, number: int, refer: Callable[[Mention], str]) -> str:
    """`number` is the document's in its file, and `refer` gives the pointer to a mention's entry."""
    text = document.text
    closing, opening, covered = _names(document, number, refer)
    breaks = _breaks(document, covered)
    pieces, done = ["<body><p>"], 0
    for at in sorted({*closing, *breaks, *opening}):
        pieces += [escaped(text[done:at]), *reversed(closing[at]), *breaks[at], *opening[at]]
        done = at
    return "".join([*pieces, escaped(text[done:]), "</p></body>"])


def _names(
    document: LinkedDocument, number: int, refer: Callable[[Mention], str]
) -> tuple[_Marks, _Marks, bytearray]:
    """Where tags close, outermost first, and where they open, and the offsets that are inside an element.

    Elements may nest but not cross, so a name that crosses another is a `span` between two anchors.
    """
    closing: _Marks = defaultdict(list)
    opening: _Marks = defaultdict(list)
    covered = bytearray(len(document.text) + 1)
    open_ends: list[int] = []
    for order, mention in enumerate(sorted(document.mentions, key=lambda each: (each.start, -each.end)), 1):
        start, end = mention.start, mention.end
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or (end <= open_ends[-1] and len(open_ends) < _DEEPEST):
            name = NAME_TAGS[mention.type]
            opening[start].append(tag(name, ref=refer(mention), cert=mention.confidence))
            closing[end].append(f"</{name}>")
            covered[start + 1 : end] = b"\1" * (end - start - 1)
            open_ends.append(end)
        else:
            first, last = (f"_{number}.{order}.{side}" for side in ("start", "end"))
            ends = {"from": f"#{first}", "to": f"#{last}"}
            span = empty(
                "span", type=NAME_TAGS[mention.type], **ends, corresp=refer(mention), cert=mention.confidence
            )
            opening[start].append(empty("anchor", xml_id=first))
            closing[end].append(empty("anchor", xml_id=last) + span)
    return closing, opening, covered


def _breaks(document: LinkedDocument, covered: bytearray) -> _Marks:
    """A blank line parts paragraphs, except inside a name."""
    marks: _Marks = defaultdict(list)
    for found in _SPACE_WITH_BREAK.finditer(document.text):
        start, end = found.span()
        if start and end < len(document.text) and not covered[end]:
            is_blank_line = max(found[0].count("\n"), found[0].count("\r")) > 1
            marks[end].append("</p><p>" if is_blank_line else "<lb/>")
    for page, at in page_starts(document).items():
        marks[at].append(empty("pb", n=page))
    return marks
