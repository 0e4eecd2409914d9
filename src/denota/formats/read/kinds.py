"""What kind of file something is: by its first bytes where they tell, and else by its suffix."""

import re
from enum import Enum, auto

from denota.formats.read.decoding import STDIN, NotText, Source, content_suffix, without_bom
from denota.formats.read.zipped import member_bytes, open_zip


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
    OFFICE = auto()  # only its whole content tells which


OFFICE_START = rb"PK\x03\x04|\xd0\xcf\x11\xe0"
PARQUET_START = rb"PAR1[\x00-\x08\x0e-\x1f]"
MAILBOX_SEPARATOR = re.compile(rb"From \S* +(?:\S+ +)?[A-Z][a-z]{2},? [^\n]{4,20}\d:\d\d[^\n]{0,40}\n")
_HEADERS = rb"(?:[!-9;-~]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)*?"
_BINARY_STARTS = {
    FileKind.PDF: rb"\s*%PDF-",
    FileKind.OFFICE: OFFICE_START,
    FileKind.TABLE: PARQUET_START,
    FileKind.RTF: rb"\s*\{\\rtf",
}
_TEXT_STARTS = {
    FileKind.MAILBOX: MAILBOX_SEPARATOR.pattern + rb"[!-9;-~]+:",
    FileKind.MAIL: rb"(?i)\s*"
    + _HEADERS
    + rb"(?:message-id|mime-version|return-path|content-transfer-encoding):",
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
# The streams that old Office files have.
_NOT_READ = {
    "EncryptedPackage": "is locked with a password. Save a copy without one.",
    "__substg1.0_": "is an Outlook message. Save it as .eml first.",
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
    return named or FileKind.TEXT


def office_kind(data: bytes, name: str) -> FileKind:
    if not data.startswith(b"PK"):
        if "Workbook\0".encode("utf-16-le") not in data or name.lower().endswith((".doc", ".msg", ".ppt")):
            for stream, fault in _NOT_READ.items():
                if stream.encode("utf-16-le") in data:
                    raise NotText(f"{name} {fault}")
        return FileKind.TABLE
    archive = open_zip(data, name)
    folders = {member.partition("/")[0] for member in archive.namelist()}
    media_type = member_bytes(archive, "mimetype", name) if "mimetype" in folders else b""
    if "xl" in folders or b"opendocument.spreadsheet" in media_type:
        return FileKind.TABLE
    if "word" in folders:
        return FileKind.WORD
    if b"opendocument.text" in media_type or (not media_type and "content.xml" in folders):
        return FileKind.ODT
    raise NotText(
        f"{name} is a ZIP archive, and not a Word or OpenDocument text or a spreadsheet. "
        "Unpack it, or save it as a PDF."
    )
