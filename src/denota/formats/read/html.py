"""The text that a browser would show of a page."""

import re
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.decoding import decode
from denota.formats.read.extracted import Extracted, Gap, iso_date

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
_HIDING = re.compile(r"(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)", re.I)
_SHOWING = re.compile(r"(?<![\w-])(?:display\s*+:\s*+(?!none)|visibility\s*+:\s*+visible)", re.I)
_CLASS_OR_ID = re.compile(r"[.#][\w-]+")
_CHARSET = re.compile(rb"<(?:meta|\?xml)\s[^<>]{0,200}?(?:charset|encoding) ?= ?[\"']?([\w:-]+)", re.I)
_DATE_NAMES = (
    *("article:published_time", "datepublished", "citation_publication_date", "citation_date", "pubdate"),
    *("dc.date.issued", "dcterms.issued", "dc.date", "dcterms.date", "date"),
)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{4,40})"')


def read_html(data: bytes, name: str) -> Document:
    declared = _CHARSET.search(data[:20_000])
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    charset = declared[1].decode() if declared and b"16" not in declared[1] else None
    page, out = parse_html(decode(data, name, charset), name), Extracted(name)
    add_visible(page, out)
    title = page.css_first("title:not(svg title)")
    return out.document(title.text() if title else None, next(filter(iso_date, _dates(page)), None))


def parse_html(source: str, name: str) -> LexborHTMLParser:
    """Parsing takes time as the square of the depth."""
    depths = accumulate(-1 if closes else 1 for closes in _NESTING.findall(source))
    if max(depths, default=0) > _DEEPEST:
        raise DenotaError(f"{name} has HTML that nests over {_DEEPEST:,} deep. It is not read.")
    return LexborHTMLParser(source)


def add_visible(page: LexborHTMLParser, out: Extracted) -> None:
    hidden = _hidden_by_style_sheets(page)
    # A stack, since old pages nest deeper than Python recurses. Each node comes with the tag that styles its text.
    waiting: list[tuple[LexborNode | Gap, str]] = [(page.body, "")] if page.body else []
    while waiting:
        node, within = waiting.pop()
        if isinstance(node, Gap):
            out.part(node)
        elif node.is_text_node:
            text = node.text_content or ""
            add = out.add_raised if within == "sup" else out.add
            add(text if within == "pre" else _SPACES.sub(" ", text))
        elif node.is_element_node and not _is_hidden(node, hidden):
            tag = node.tag or ""
            out.part(Gap.CELL if tag == "a" and _follows_link(node) else _GAPS.get(tag, Gap.NONE))
            if tag == "br" and _element_before(node, "br"):
                out.part(Gap.BLOCK)
            waiting.append((_GAPS.get(tag, Gap.NONE), within))
            within = tag if tag in ("pre", "sup") else within
            waiting += ((child, within) for child in reversed(list(node.iter(include_text=True))))


def _element_before(node: LexborNode, tag: str) -> LexborNode | None:
    before = node.prev
    if before and before.is_text_node and not (before.text_content or "").strip():
        before = before.prev
    return before if before and before.tag == tag else None


def _follows_link(link: LexborNode) -> bool:
    """As in a menu, whose items would run together into one name."""
    before = _element_before(link, "a")
    return before is not None and "href" in before.attributes and "href" in link.attributes


def _is_hidden(node: LexborNode, hidden: set[str]) -> bool:
    if node.tag == "body":  # which is only ever hidden until a script has run
        return False
    attributes = node.attributes
    style = attributes.get("style") or ""
    names = [f"#{attributes.get('id')}", *(f".{each}" for each in (attributes.get("class") or "").split())]
    return (
        node.tag in _UNSEEN
        or (node.tag == "dialog" and "open" not in attributes)
        or ("hidden" in attributes and attributes["hidden"] != "until-found")
        or bool(_HIDING.search(style))
        or not (hidden.isdisjoint(names) or _SHOWING.search(style))
    )


def _hidden_by_style_sheets(page: LexborHTMLParser) -> set[str]:
    """The classes and ids that the page's own rules hide on every screen, and that no rule shows again."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for sheet in page.css("style:not([media]), style[media=all], style[media=screen]"):
        depth = 0
        for rule in re.sub(r"/\*.*?(?:\*/|\Z)", "", sheet.text(), flags=re.S).split("}"):
            *heads, declarations = rule.split("{")
            depth += len(heads)
            if heads and _SHOWING.search(declarations):
                shown.update(_CLASS_OR_ID.findall(heads[-1]))
            elif heads and depth == 1 and _HIDING.search(declarations):
                hidden.update(selector.strip() for selector in heads[-1].split(","))
            depth = max(depth - 1, 0)
    return hidden - shown


def _dates(page: LexborHTMLParser) -> Iterator[str | None]:
    named = {}
    for node in reversed(page.css("meta, [itemprop=datePublished], time[pubdate]")):
        said = node.attributes
        key = said.get("property") or said.get("name") or said.get("itemprop") or node.tag or ""
        named[key.lower()] = said.get("content") or said.get("datetime")
    yield from map(named.get, (*_DATE_NAMES, "time"))
    for script in page.css('script[type="application/ld+json"]'):
        yield from _LINKED_DATA_DATE.findall(script.text().replace("\\/", "/"))
