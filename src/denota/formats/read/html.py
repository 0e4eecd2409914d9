"""The text that a browser would show of a page."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.extracted import Extracted, Gap, iso_date
from denota.formats.read.styles import declarations, with_styles_inline
from denota.formats.read.text_files import as_text

_UNSEEN_TAGS = """head title script style template noscript noembed noframes iframe select datalist
    audio video canvas desc metadata defs annotation annotation-xml rp rt"""
_BLOCK_TAGS = """address article aside blockquote caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section
    summary table textarea tr ul"""
_UNSEEN = frozenset(_UNSEEN_TAGS.split())
_GAPS = {
    **dict.fromkeys(_BLOCK_TAGS.split(), Gap.BLOCK),
    **dict.fromkeys(["td", "th", "button", "label", "text"], Gap.CELL),
    "br": Gap.LINE,
}
_NESTING = re.compile(r"<(/?)(?:article|aside|blockquote|dl|div|figure|nav|ol|section|ul)\b", re.I)
_DEEPEST = 20_000
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BLOCK_DISPLAYS = ("block", "flex", "grid", "flow-root", "list-item", "table", "table-row")
_VISIBILITIES = {"visible": True, "initial": True, "hidden": False, "collapse": False}  # Any other inherits.
# Of one, two or four sides. Less than this only spaces letters.
_SOME_WIDTH = re.compile(
    r"(?:\S+ +)?(?:(?:[3-9]|[1-9]\d+)(?:\.\d+)?p[xt]|(?:0?\.[2-9]|[1-9]\.?)\d*r?em)(?: +\S+ +\S+)?"
)
_QUOTED = re.compile(r"""["']#?([\w:-]{1,80})["']""")
_CHARSET = re.compile(rb"<(?:meta|\?xml)\s[^<>]{0,200}?(?:charset|encoding) ?= ?[\"']?([\w:-]+)", re.I)
_DATE_NAMES = (
    *("article:published_time", "datepublished", "citation_publication_date", "citation_date", "pubdate"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "dcterms.date", "date"),
)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{4,40})"')


class _Inherited(NamedTuple):
    within: str = ""  # the tag that styles its text
    is_visible: bool = True
    parts_children: bool = False


def read_html(data: bytes, name: str) -> Document:
    declared = _CHARSET.search(data[:20_000])
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    charset = declared[1].decode() if declared and b"16" not in declared[1] else None
    page, out = parse_html(as_text(data, name, charset), name), Extracted(name)
    add_visible(page, out)
    title = page.css_first("title:not(svg title)")
    return out.document(title.text() if title else None, next(filter(iso_date, _dates(page)), None))


def parse_html(source: str, name: str) -> LexborHTMLParser:
    """Parsing takes time as the square of the depth."""
    depths = accumulate(-1 if closes else 1 for closes in _NESTING.findall(source))
    if max(depths, default=0) > _DEEPEST:
        raise DenotaError(f"{name} has HTML that nests over {_DEEPEST:,} deep. It is not read.")
    return with_styles_inline(LexborHTMLParser(source), source)


def add_visible(page: LexborHTMLParser, out: Extracted) -> None:
    scripted = {name for script in page.css("script") for name in _QUOTED.findall(script.text())}
    # A stack, since old pages nest deeper than Python recurses.
    waiting: list[tuple[LexborNode | Gap, _Inherited]] = [(page.body, _Inherited())] if page.body else []
    while waiting:
        node, around = waiting.pop()
        if isinstance(node, Gap):
            out.part(node)
        elif node.is_text_node:
            text = (node.text_content or "") if around.is_visible else " "
            add = out.add_raised if around.within == "sup" else out.add
            add(text if around.within == "pre" else _SPACES.sub(" ", text))
        elif node.is_element_node:
            tag, style = node.tag or "", declarations(node.attributes.get("style") or "")
            # A body is only hidden until a script has run.
            if tag != "body" and _is_hidden(node, style, scripted):
                continue
            gap = _gap_around(tag, style, around)
            out.part(max(gap, _gap_before(node, style)))
            waiting.append((max(gap, _margin(style, "right", "inline-end")), around))
            inherited = _Inherited(
                within=tag if tag in ("pre", "sup") else around.within,
                is_visible=tag == "body" or _VISIBILITIES.get(style.get("visibility", ""), around.is_visible),
                parts_children=style.get("display", "").endswith(("flex", "grid")),
            )
            waiting += ((child, inherited) for child in reversed(list(node.iter(include_text=True))))


def _is_hidden(node: LexborNode, style: dict[str, str], scripted: set[str]) -> bool:
    """What is hidden under an id that a script names is there for the script to show."""
    attributes = node.attributes
    if node.tag in _UNSEEN or "display" in style:
        return node.tag in _UNSEEN or style["display"] == "none"
    is_marked = "hidden" in attributes and attributes["hidden"] != "until-found"
    return (is_marked and attributes.get("id") not in scripted) or (
        node.tag == "dialog" and "open" not in attributes
    )


def _gap_around(tag: str, style: dict[str, str], around: _Inherited) -> Gap:
    display = style.get("display", "")
    if display in _BLOCK_DISPLAYS:
        return Gap.BLOCK
    is_boxed = style.get("float") in ("left", "right") or style.get("position") in ("absolute", "fixed")
    is_cell = is_boxed or around.parts_children or display == "table-cell"
    return max(_GAPS.get(tag, Gap.NONE), Gap.CELL if is_cell else Gap.NONE)


def _gap_before(node: LexborNode, style: dict[str, str]) -> Gap:
    if node.tag == "br" and _element_before(node, "br"):
        return Gap.BLOCK
    if (node.tag == "a" and _follows_link(node)) or _is_glued(node):
        return Gap.CELL
    return _margin(style, "left", "inline-start")


def _margin(style: dict[str, str], *sides: str) -> Gap:
    names = (
        f"{kind}{side}"
        for kind in ("margin", "padding")
        for side in ("", "-inline", *(f"-{each}" for each in sides))
    )
    return (
        Gap.SPACE if style and any(_SOME_WIDTH.fullmatch(style.get(name, "")) for name in names) else Gap.NONE
    )


def _element_before(node: LexborNode, tag: str) -> LexborNode | None:
    before = node.prev
    if before and before.is_text_node and not (before.text_content or "").strip():
        before = before.prev
    return before if before and before.tag == tag else None


def _follows_link(link: LexborNode) -> bool:
    """As in a menu, whose items would run together into one name."""
    before = _element_before(link, "a")
    return before is not None and "href" in before.attributes and "href" in link.attributes


def _is_glued(node: LexborNode) -> bool:
    """Whether it starts a word where another element's word ends. A style sheet that we do not have parts those."""
    before = node.prev
    if not (before and before.is_element_node and before.last_child and node.child):
        return False
    ending, start = (each.text_content or "" for each in (before.last_child, node.child))
    return len(ending) > 3 and ending[-3:].isalpha() and ending[-3:].islower() and start[:1].isupper()


def _dates(page: LexborHTMLParser) -> Iterator[str | None]:
    named = {}
    for node in reversed(page.css("meta, [itemprop=datePublished], time[pubdate]")):
        said = node.attributes
        key = said.get("property") or said.get("name") or said.get("itemprop") or node.tag or ""
        named[key.lower()] = said.get("content") or said.get("datetime")
    yield from map(named.get, (*_DATE_NAMES, "time"))
    for script in page.css('script[type="application/ld+json"]'):
        yield from _LINKED_DATA_DATE.findall(script.text().replace("\\/", "/"))
