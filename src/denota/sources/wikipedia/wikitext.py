"""Wikitext to plain text and links."""

import html
import re
from dataclasses import dataclass, field
from functools import lru_cache

from denota.languages import language
from denota.sources.records import Link
from denota.sources.wikipedia import markup
from denota.sources.wikipedia.titles import Titles

# Templates that only dress up some of their positional arguments.
_INLINE_TEMPLATES = {
    **dict.fromkeys(["nowrap", "nobr", "small", "big", "fmtn", "nihongo", "sic", "ill"], slice(0, 1)),
    **dict.fromkeys(["lang", "transl", "transliteration"], slice(1, 2)),
    **dict.fromkeys(["convert", "cvt", "converter", "convertir", "unidad"], slice(0, 2)),
}
_PUNCTUATION_TEMPLATES = {
    "nbsp": " ",
    "snd": " – ",
    "spaced ndash": " – ",
    "ndash": "–",
    "mdash": "—",
    "'s": "’s",
}

_LINE_BREAK_TAG = re.compile(r"<(?:br|/?p|/?div|/?li|/?blockquote)\b[^<>]*+>", re.I)
_HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_EXTERNAL_LINK = re.compile(
    r"\[(?:(?:https?|ftp):)?//[^\s\[\]]*+ ?((?:[^\[\]\n]++|\[\[[^\[\]]*+\]\]){0,20}+)\]"
)
_BOLD = re.compile(r"'''((?:[^'\n]|'(?!'')){2,120}+)'''")
_LABEL = re.compile(r"\[\[(?:[^\[\]|]*+\|)?|\]\]|''++")
_QUOTES = re.compile(r"''++")
_LINE_MARKUP = re.compile(r"\n[ \t]*+(?:[*#:;]++[ \t]*+|----++|(?:\{\||[|!])[^\n]*+|=++[ \t]*+([^\n]*+))")
_SWITCH = re.compile(r"__[A-ZÁÉÍÓÚÃÇ_]{3,30}?__")
_LEFT_BY_TEMPLATES = re.compile(r"\((?:[ ,;]*+\)|[ ,;]++)")
_SPACES = re.compile(r"  ++")
_BLANK_LINES = re.compile(r"\n[ \t]*+\n\s*+")
_STRAY = re.compile(r"\{\{++|\}\}++|\[\[++|\]\]++")
_LONGEST_ANCHOR = 120
_LEAD = 1500


@dataclass
class Page:
    text: str = ""
    links: list[Link] = field(default_factory=list)
    bold: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    templates: list[tuple[str, str]] = field(default_factory=list)  # outermost only: name, wikitext


class Scanner:
    def __init__(self, lang: str, namespaces: tuple[str, ...] = ()) -> None:
        self._titles = Titles(lang, namespaces)
        self.article = lru_cache(100_000)(self._titles.article)
        trail = language(lang).wiki.link_trail
        label = r"(?:[^\[\]]++|\[(?!\[)|\](?!\])){0,50}+"
        self._link = re.compile(rf"\[\[([^\[\]|\n]++)(?:\|({label}))?\]\]([{trail}]*+)")

    def scan(self, wikitext: str) -> Page:
        page = Page()
        asides: list[str] = []
        text = self._running_text(wikitext, page, asides)
        lead = text.lstrip()[:_LEAD].partition("\n\n")[0]
        page.bold = [
            name for bold in _BOLD.findall(lead) if (name := _plain(_LABEL.sub("", bold)).strip(' "“”,'))
        ]
        self._read_text(_tidy(text), page)
        for target, label, trail in self._link.findall("\n".join(asides)):
            if title := self.article(target):
                if "{" in label or "<" in label:
                    label = _HTML_TAG.sub(" ", markup.replace_blocks(label, markup.TEMPLATES, _inline_text))
                anchor = " ".join(_plain(_QUOTES.sub("", label or target.lstrip(":")) + trail).split())
                page.links.append(Link(title, anchor if len(anchor) <= _LONGEST_ANCHOR else ""))
        return page

    def _running_text(self, wikitext: str, page: Page, asides: list[str]) -> str:
        def template(block: str) -> str:
            page.templates.append((markup.template_name(block), block))
            shown = _inline_text(block)
            if "[[" not in shown:
                asides.append(block)
            return shown

        def table(block: str) -> str:
            asides.append(block)
            return ""

        def bracketed(block: str) -> str:
            prefix, colon, rest = block[2:-2].partition(":")
            if not colon:
                return block
            prefix = prefix.strip()
            if prefix.lower() in self._titles.categories:
                page.categories.append(rest.partition("|")[0].strip())
            elif prefix.lower() in self._titles.files:
                asides.append(rest)
            elif not self._titles.is_language(prefix):
                return block
            return ""

        text = markup.cut_tags(wikitext, asides) if "<" in wikitext else wikitext
        text = markup.replace_blocks(text, markup.TEMPLATES, template)
        if "{|" in text:
            text = markup.replace_blocks(text, markup.TABLES, table)
        text = _EXTERNAL_LINK.sub(r"\1", text)
        text = markup.replace_blocks(text, markup.BRACKETS, bracketed)
        text = _HTML_TAG.sub("", _LINE_BREAK_TAG.sub(" ", text))

        def line(match: re.Match[str]) -> str:
            if match[1] is not None:
                return f"\n\n{match[1].rstrip('= ')}\n\n"
            # Rows of a table whose edges are templates.
            asides.append(match[0])
            return "\n"

        return _LINE_MARKUP.sub(line, "\n" + text)

    def _read_text(self, text: str, page: Page) -> None:
        pieces = self._link.split(text)
        shown = [_plain(pieces[0])]
        length = len(shown[0])
        for target, label, trail, after in zip(*[iter(pieces[1:])] * 4, strict=True):
            anchor = _plain((label or target.lstrip(":")) + trail)
            if title := self.article(target):
                name = anchor.strip()
                if name and len(name) <= _LONGEST_ANCHOR and "\n" not in name:
                    start = length + anchor.index(name)
                    page.links.append(Link(title, name, start, start + len(name)))
                else:
                    page.links.append(Link(title, ""))
            after = _plain(after)
            shown += (anchor, after)
            length += len(anchor) + len(after)
        page.text = "".join(shown)


def _inline_text(template: str) -> str:
    name = markup.template_name(template)
    if name in _INLINE_TEMPLATES:
        shown = " ".join(markup.template_arguments(template)[0][_INLINE_TEMPLATES[name]])
        return markup.replace_blocks(shown, markup.TEMPLATES, lambda _: "")
    return _PUNCTUATION_TEMPLATES.get(name, "")


def _tidy(text: str) -> str:
    text = _SWITCH.sub("", _QUOTES.sub("", text))
    text = _LEFT_BY_TEMPLATES.sub(lambda match: "" if match[0].endswith(")") else "(", text)
    return _BLANK_LINES.sub("\n\n", _SPACES.sub(" ", text)).strip()


def _plain(text: str) -> str:
    if "[" in text or "]" in text or "{" in text or "}" in text:
        text = _STRAY.sub("", text)
    return html.unescape(text).replace("\u00a0", " ") if "&" in text else text
