"""Cut out what is not running text: tags, templates, tables and pictures.

Every step takes linear time, however nested or unclosed the markup is.
"""

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from denota.text.normalize import name_key

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_UNPARSED_TAGS = (
    "math chem ce pre source syntaxhighlight score timeline graph hiero mapframe maplink templatedata"
)
_ASIDE_TAGS = "ref references gallery imagemap table includeonly indicator"
_OPENING_TAG = re.compile(
    rf"<({'|'.join(f'nowiki {_UNPARSED_TAGS} {_ASIDE_TAGS}'.split())})\b([^<>]*+)>", re.I
)
_CLOSING_TAGS = {
    name: re.compile(rf"</{name}\s*+>", re.I) for name in f"nowiki {_UNPARSED_TAGS} {_ASIDE_TAGS}".split()
}
_ESCAPED = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}<>|'=*"}

TEMPLATES = re.compile(r"\{\{|\}\}")
TABLES = re.compile(r"^[ \t:]*+(?:\{\||\|\})", re.M)
# Nearly all links have no prefix and nothing inside them, and are passed over whole.
PREFIXED_LINKS = re.compile(r"\[\[(?P<plain>[^\[\]:]*+\]\](?!\]))?|\]\](?!\](?!\]))")
_ARGUMENT_MARKS = re.compile(r"\{\{|\}\}|\[\[|\]\]|\|")


def cut_tags(wikitext: str, asides: list[str]) -> str:
    """Remove comments and extension tags. Content that can hold links goes to `asides`."""
    text = _COMMENT.sub("", wikitext)
    kept = []
    position = 0
    unclosed = set()
    while opening := _OPENING_TAG.search(text, position):
        kept.append(text[position : opening.start()])
        position = opening.end()
        name = opening[1].lower()
        if opening[2].endswith("/") or name in unclosed or name not in _CLOSING_TAGS:
            continue
        closing = _CLOSING_TAGS[name].search(text, position)
        if closing is None:
            unclosed.add(name)
            continue
        content = text[position : closing.start()]
        position = closing.end()
        if name == "nowiki":
            kept.append(content.translate(_ESCAPED))
        elif name in _ASIDE_TAGS.split():
            asides.append(content)
    return "".join(kept) + text[position:]


def replace_blocks(text: str, marks: re.Pattern[str], replace: Callable[[str], str]) -> str:
    """Replace each outermost balanced block."""
    opened: list[int] = []
    blocks: list[tuple[int, int]] = []
    for mark in marks.finditer(text):
        if mark.lastgroup == "plain":
            continue
        if mark[0][-1] not in "]}":
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            while blocks and blocks[-1][0] > start:
                blocks.pop()
            blocks.append((start, mark.end()))
    pieces: list[str] = []
    position = 0
    for start, end in blocks:
        pieces += (text[position:start], replace(text[start:end]))
        position = end
    return "".join(pieces) + text[position:]


def template_name(template: str) -> str:
    name = template[2:200].partition("|")[0].partition("}")[0].partition(":")[0]
    return " ".join(name.replace("_", " ").lower().split())


def template_arguments(template: str) -> tuple[list[str], dict[str, str]]:
    """The positional and the named arguments of `{{name|…}}`."""
    body = template[2:-2] + "|"
    if ":" in body.partition("|")[0]:  # a parser function, such as {{formatnum:1200}}
        body = body.replace(":", "|", 1)
    arguments = []
    depth = start = 0
    for mark in _ARGUMENT_MARKS.finditer(body):
        if mark[0] != "|":
            depth = depth + 1 if mark[0] in "{{[[" else max(depth - 1, 0)
        elif depth == 0:
            arguments.append(body[start : mark.start()])
            start = mark.end()
    positional, named = [], {}
    for argument in arguments[1:]:
        name, equals, value = argument.partition("=")
        if equals and "{{" not in name and "[[" not in name and "<" not in name:
            named[name.strip().lower()] = value.strip()
        else:
            positional.append(argument.strip())
    return positional, named


@lru_cache(20_000)
def field_key(name: str) -> str:
    """`População_total` and `populacao total` are one field."""
    return name_key(name)


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches a whole name by any of these shell patterns."""
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)", re.I)
