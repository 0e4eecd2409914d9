"""What kind of file something is: by its first bytes where they tell, and else by its suffix."""

import io
import re
from enum import Enum, auto
from zipfile import ZipFile

from denota.formats.read.containers.opening import STDIN, Source, content_suffix
from denota.formats.read.containers.zipped import member_bytes, open_zip
from denota.formats.read.decoding import NotText, without_bom


class FileKind(Enum):
    TEXT = auto()
    JSON_LINES = auto()
    JSON = auto()
    TABLE = auto()
    MAILBOX = auto()
    MAIL = auto()
    HTML = auto()
    MARKDOWN = auto()
    SUBTITLES = auto()
    PDF = auto()
    RTF = auto()
    WORD = auto()
    ODT = auto()
    WORD_2003 = auto()
    PICTURE = auto()
    TEI = auto()
    TAC_QUERIES = auto()
    MARKUP = auto()  # of a kind that is not read
    APPLE_MAIL = auto()
    OUTLOOK = auto()
    ZIP = auto()
    COMPOUND = auto()  # a ZIP archive or Microsoft's like of it, whose members tell what it is


OFFICE_START = rb"PK\x03\x04|\xd0\xcf\x11\xe0"
PARQUET_START = rb"PAR1[\x00-\x08\x0e-\x1f]"
MAILBOX_SEPARATOR = re.compile(rb"From \S* +(?:\S+ +)?[A-Z][a-z]{2},? [^\n]{4,20}\d:\d\d[^\n]{0,40}\n")
_HEADERS = rb"(?:[!-9;-~]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)*?"
_BINARY_STARTS = {
    FileKind.PDF: rb"\s*%PDF-",
    FileKind.COMPOUND: OFFICE_START + rb"|PK\x05\x06",
    FileKind.PICTURE: rb"\x89PNG|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]",
    FileKind.TABLE: PARQUET_START,
    FileKind.RTF: rb"\s*\{\\rtf",
}
_TEXT_STARTS = {
    FileKind.MAILBOX: MAILBOX_SEPARATOR.pattern + rb"[!-9;-~]+:",
    FileKind.APPLE_MAIL: rb"(?i)\d{1,10} *\r?\n" + _HEADERS + rb"(?:from|message-id|mime-version):",
    FileKind.MAIL: rb"(?i)\s*"
    + _HEADERS
    + rb"(?:(?:message-id|mime-version|return-path|content-transfer-encoding):|content-type:\s*multipart/)",
    FileKind.HTML: rb"(?is)\s*+(?:<\?xml[^>]*+>\s*+|(?><!--.*?-->)\s*+)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    FileKind.SUBTITLES: rb"\s*(?:WEBVTT\s|\d+\s+\d+:\d\d:\d\d[,.]\d+ *--> *\d)",
    FileKind.JSON: rb'\s*(?:\[\s*\{|\{ *\r?\n)\s*"(?s:.*)(?<=")text"\s*:',
    FileKind.JSON_LINES: rb'\s*\{ *"(?=[^\n]*(?<=")text" *:)[^\n]*\}\s*\n\s*\{',
}
_SUFFIXES = {
    FileKind.JSON_LINES: ".jsonl .ndjson",
    FileKind.JSON: ".json",
    FileKind.TABLE: ".csv .tsv .xls .xlsx .ods .parquet",
    FileKind.MAILBOX: ".mbox",
    FileKind.HTML: ".html .htm .xhtml",
    FileKind.MARKDOWN: ".md .markdown",
    FileKind.ODT: ".fodt",
}
# Without these signs, such a file is plain text under a wrong suffix.
_CONFIRMED = {
    ".eml": (FileKind.MAIL, rb"(?i)\A\s*" + _HEADERS + rb"(?:from|to|subject|date|content-type):"),
    ".srt": (FileKind.SUBTITLES, rb"\d *-->"),
    ".vtt": (FileKind.SUBTITLES, rb"\d *-->"),
    ".pdf": (FileKind.PDF, rb"%PDF-"),
}
_XML_START = re.compile(
    rb"(?s)(?P<prolog>(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+)(?:<(?P<root>[\w:.-]++)[\s>/]|<!)"
)
# With no root in sight, a long comment comes first, as in many an edition.
_XML_ROOTS = {
    **dict.fromkeys(["TEI", "TEI.2", "teiCorpus", ""], FileKind.TEI),
    "html": FileKind.HTML,
    "wordDocument": FileKind.WORD_2003,
    "kbpentlink": FileKind.TAC_QUERIES,
}
_HTML_PIECES = (
    "p div span a b i em strong br h1 h2 h3 h4 table ul ol article section main header meta title style"
)
# Calendars and address cards, LaTeX, PostScript, Turtle, and SubStation's subtitles.
_OTHER_MARKUP = rb"\s*(?:BEGIN:V[A-Z]+\s|(?:%[^\n]*\n\s*)*+\\documentclass|%!PS|@prefix |\[Script Info\])"
_OTHER_MARKUP_SUFFIXES = ".ics .vcf .tex .bib .css .js .ipynb .geojson .ttl .svg"
_NOT_TEXTS = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
}
# The streams that old Office files have.
_NOT_READ = {
    "EncryptedPackage": "is locked with a password. Save a copy without one.",
    "WordDocument": "is in Word's old format. Save it as .docx first.",
    "PowerPoint Document": "is a presentation. Save it as a PDF first.",
}


def kind_of(path: Source, start: bytes) -> FileKind:
    suffix, text = content_suffix(path), without_bom(start)
    named = next((kind for kind, suffixes in _SUFFIXES.items() if suffix in suffixes.split()), None)
    for kind, pattern in _BINARY_STARTS.items():
        if re.match(pattern, text):
            return kind
    told = next((kind for kind, pattern in _TEXT_STARTS.items() if re.match(pattern, text)), None)
    if named == FileKind.JSON_LINES and not re.match(rb"\s*\[\s*\{", text):
        return named
    if named == FileKind.JSON and told != FileKind.JSON_LINES:
        return named
    if told:
        return told
    if suffix in _CONFIRMED and re.search(_CONFIRMED[suffix][1], text):
        return _CONFIRMED[suffix][0]
    if path == STDIN and (opening := re.match(rb'\s*(?:(\{ *")|\{\s*"|\[\s*\{\s*")', text)):
        return FileKind.JSON_LINES if opening[1] else FileKind.JSON
    return named or _markup_kind(text, suffix) or FileKind.TEXT


def _markup_kind(text: bytes, suffix: str) -> FileKind | None:
    if re.match(_OTHER_MARKUP, text) or suffix in _OTHER_MARKUP_SUFFIXES.split():
        return FileKind.MARKUP
    if not (xml := _XML_START.match(text)):
        return None
    root = (xml["root"] or b"").decode().rpartition(":")[2]
    if root.lower() in _HTML_PIECES.split() and not xml["prolog"].strip():
        return FileKind.HTML
    # A chat's log starts with <name> too.
    is_xml = root and (root in _XML_ROOTS or re.search(rb"</\w|xmlns", text))
    return (
        _XML_ROOTS.get(root, FileKind.MARKUP) if is_xml or xml["prolog"].strip() or suffix == ".xml" else None
    )


def compound_kind(data: bytes, name: str) -> FileKind:
    """Of a file that is `COMPOUND`."""
    if data.startswith(b"PK"):
        return zip_kind(open_zip(io.BytesIO(data), name), name)
    if "__properties_version1.0".encode("utf-16-le") in data and not name.lower().endswith((".doc", ".xls")):
        return FileKind.OUTLOOK
    if "Workbook\0".encode("utf-16-le") not in data or name.lower().endswith((".doc", ".ppt")):
        for stream, fault in _NOT_READ.items():
            if stream.encode("utf-16-le") in data:
                raise NotText(f"{name} {fault}")
    return FileKind.TABLE


def zip_kind(archive: ZipFile, name: str) -> FileKind:
    members = set(archive.namelist())
    folders = {member.partition("/")[0] for member in members}
    media_type = member_bytes(archive, "mimetype", name) if "mimetype" in members else b""
    is_office = not members.isdisjoint(["[Content_Types].xml", "_rels/.rels"])
    if (is_office and "xl" in folders) or b"opendocument.spreadsheet" in media_type:
        return FileKind.TABLE
    if (is_office and "word" in folders) or "word/document.xml" in members:
        return FileKind.WORD
    if b"opendocument.text" in media_type or (not media_type and {"content.xml", "META-INF"} <= folders):
        return FileKind.ODT
    if is_office or media_type:
        raise NotText(f"{name} is a presentation, an e-book or the like. Save it as a PDF first.")
    return FileKind.ZIP


def refuse_binary(start: bytes, name: object) -> None:
    """Where only text will do."""
    for signature, kind in _NOT_TEXTS.items():
        if start.startswith(signature):
            raise NotText(f"{name} is {kind}, not text. Save or extract its text as UTF-8 first.")
