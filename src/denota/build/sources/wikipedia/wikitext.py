"""Wikitext to plain text and links."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from denota.build.sources.records import Link
from denota.build.sources.wikipedia import markup
from denota.build.sources.wikipedia.inline import InlineTemplates
from denota.build.sources.wikipedia.titles import Titles
from denota.text.languages import language

_LINE_BREAK_TAG = re.compile(r"<(?:br|/?p|/?div|/?li|/?blockquote)\b[^<>]*+>", re.I)
_HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]*+>")
_EXTERNAL_LINK = re.compile(
    r"\[(?:(?:https?|ftp):)?//[^\s\[\]]*+ ?((?:[^\[\]\n]++|\[\[[^\[\]]*+\]\]){0,20}+)\]"
)
_BOLD_MARK = re.compile(r"'''(?:'')?")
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
        self._inline = InlineTemplates(lang)
        trail = language(lang).wiki.link_trail
        label = r"(?:[^\[\]]++|\[(?!\[)|\](?!\])){0,50}+"
        self._link = re.compile(rf"\[\[([^\[\]|\n]++)(?:\|({label}))?\]\]([{trail}]*+)")

    def scan(self, wikitext: str) -> Page:
        page = Page()
        asides: list[str] = []
        text = self._running_text(wikitext, page, asides)
        lead = text.lstrip()[:_LEAD].partition("\n\n")[0]
        page.bold = [name for line in lead.split("\n") for name in _bold_names(line)]
        self._read_text(_tidy(text), page)
        for target, label, trail in self._link.findall("\n".join(asides)):
            if title := self.article(target):
                if "{" in label or "<" in label:
                    label = _HTML_TAG.sub(" ", self._inline.expand(label))
                anchor = " ".join(_plain(_QUOTES.sub("", label or target.lstrip(":")) + trail).split())
                page.links.append(Link(title, anchor if len(anchor) <= _LONGEST_ANCHOR else ""))
        return page

    def _running_text(self, wikitext: str, page: Page, asides: list[str]) -> str:
        def template(block: str) -> str:
            name = markup.template_name(block)
            page.templates.append((name, block))
            shown = self._inline.text(name, block)
            if "[[" in block and "[[" not in shown:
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
        text = markup.replace_blocks(text, markup.PREFIXED_LINKS, bracketed)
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


def _bold_names(line: str) -> Iterator[str]:
    pieces = [_plain(_LABEL.sub("", piece)) for piece in _BOLD_MARK.split(line)]
    for before, bold, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        # Bold inside a word only shows where an acronym comes from.
        in_word = (before[-1:].isalpha() and bold[:1].isalpha()) or (
            bold[-1:].isalpha() and after[:1].isalpha()
        )
        name = bold.strip(' "“”,')
        if not in_word and 1 < len(name) <= _LONGEST_ANCHOR:
            yield name


def _tidy(text: str) -> str:
    text = _SWITCH.sub("", _QUOTES.sub("", text))
    text = _LEFT_BY_TEMPLATES.sub(lambda match: "" if match[0].endswith(")") else "(", text)
    return _BLANK_LINES.sub("\n\n", _SPACES.sub(" ", text)).strip()


def _plain(text: str) -> str:
    if "[" in text or "]" in text or "{" in text or "}" in text:
        text = _STRAY.sub("", text)
    return html.unescape(text).replace("\u00a0", " ") if "&" in text else text
