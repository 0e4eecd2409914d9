"""Markdown, as it would be shown."""

import re

from markdown_it import MarkdownIt

from denota.documents import Document
from denota.formats.read.extracted import Extracted
from denota.formats.read.html import add_visible, parse_html
from denota.formats.read.text_files import as_text

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n([\w-]+ *[:=].{0,20000}?)\n(?:\1|\.\.\.) *(?:\n|\Z)", re.S)
_FIELD = re.compile(r"^(title|date) *[:=](.*)", re.M | re.I)
# Unescaped, a footnote of one word would be taken for a link's address.
_FOOTNOTE = re.compile(r"^(?=\[\^[^\]\n]{1,40}\]:)", re.M)


def read_markdown(data: bytes, name: str) -> Document:
    source, fields = re.sub(r"\r\n?", "\n", as_text(data, name)), {}
    if front := _FRONT_MATTER.match(source):
        fields = {key.lower(): value.strip().strip("\"'") for key, value in _FIELD.findall(front[2])}
        source = source[front.end() :]
    renderer = MarkdownIt("js-default", {"html": True, "breaks": True})
    page, out = parse_html(renderer.render(_FOOTNOTE.sub(r"\\", source)), name), Extracted(name)
    add_visible(page, out)
    heading = page.css_first("h1")
    return out.document(fields.get("title") or (heading.text() if heading else None), fields.get("date"))
