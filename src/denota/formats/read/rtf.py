"""RTF. striprtf reads the body, so notes, headers and text boxes are first moved to its end."""

import re

from striprtf.striprtf import rtf_to_text

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.decoding import STRAY_BYTES, without_bom
from denota.formats.read.extracted import Extracted, raised

_WORD_END = rb"(?![a-zA-Z])"
_TOKEN = re.compile(
    rb"\\bin(?P<binary>\d{1,10}) ?|\\[\\{}]|\}"
    rb"|\{(?:\s?(?:\\\*)?\\(?P<group>footnote|(?:header|footer)[lrf]?|shptxt|annotation|title|pict|objdata)"
    + _WORD_END
    + rb" ?)?"
)
# Deleted or hidden to the end of its group. `\*` has the rest of a group passed over.
_UNSEEN = re.compile(r"\\(?:deleted|v)(?![a-z0-9])(?=(?:(?!\\(?:v0|deleted0|plain|v\b|deleted\b))[^{}])*+\})")
_RAISED = re.compile(r"(\\super(?![a-z])(?:\s*+\\(?!nosuper|plain|par|super|u\d)[a-z]++-?\d*+)*+\s*+)(\d+)")
_CONTROL = re.compile(r"\\\\|\\(?:par|cell|nestcell|row|field)(?![a-zA-Z])|\\\r?\n")
# The others end a paragraph, and are doubled. After `\field` and a space, striprtf adds no link's address.
_REWRITTEN = {"\\\\": "\\\\", r"\field": r"\field ", r"\cell": r"\tab", r"\nestcell": r"\tab"}
_CREATED = re.compile(
    rb"\\creatim\s*\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)(?:\s*\\hr(\d\d?)\s*\\min(\d\d?))?"
)
_CODE_PAGES = {b"mac": "mac_roman", b"pc": "cp437", b"pca": "cp850"}
_CODE_PAGE = re.compile(rb"\\(?:ansicpg(\d+)|(mac|pca?)\b)")


def read_rtf(data: bytes, name: str) -> Document:
    body, groups = _taken_apart(without_bom(data).lstrip(), name)
    page = _CODE_PAGE.search(body[:200])
    encoding = _CODE_PAGES.get(page[2], "cp1252") if page else "cp1252"
    asides = dict.fromkeys(content for kind, content in groups if kind not in (b"title", b"pict", b"objdata"))
    out = Extracted(name)
    whole = body[:-1] + b"".join(rb"\par{" + each for each in asides) + b"}"
    for paragraph in _text(whole, encoding).split("\n\n"):
        out.add_block(paragraph)
    start = b"{" + (page[0] + b" " if page else b"")
    title = next((_text(start + content, encoding) for kind, content in groups if kind == b"title"), None)
    return out.document(title, _created(body))


def _taken_apart(data: bytes, name: str) -> tuple[bytes, list[tuple[bytes, bytes]]]:
    """The body, and the kind and content of each group that was taken out of it. All keep their last brace."""
    kinds: list[bytes | None] = []
    contents, groups, position = [bytearray()], [], 0
    while token := _TOKEN.search(data, position):
        contents[-1] += data[position : token.start() if token["group"] or token["binary"] else token.end()]
        position = token.end() + int(token["binary"] or 0)
        if token[0].startswith(b"{"):
            kinds.append(token["group"])
            contents += [bytearray()] if token["group"] else []
        elif token[0] == b"}":
            if kind := kinds.pop():
                groups.append((kind, bytes(contents.pop())))
            if not kinds:
                return bytes(contents[0]), groups
    raise DenotaError(f"{name} is an RTF document that is damaged or cut short.")


def _text(rtf: bytes, encoding: str) -> str:
    source = _UNSEEN.sub(r"\\*\\v", rtf.decode("utf-8", STRAY_BYTES))
    source = _RAISED.sub(lambda number: number[1] + raised(number[2]), source)
    source = _CONTROL.sub(lambda word: _REWRITTEN.get(word[0], word[0] * 2), source)
    text: str = rtf_to_text(source, encoding, errors="replace")  # type: ignore[no-untyped-call]
    # RTF spells a character beyond U+FFFF as two.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _created(body: bytes) -> str | None:
    if not (found := _CREATED.search(body)):
        return None
    year, month, day, hour, minute = (part.decode().zfill(2) for part in found.groups(b""))
    return f"{year}-{month}-{day}" + (f"T{hour}:{minute}" if found[4] else "")
