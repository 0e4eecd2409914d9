"""Outlook's .msg, as [MS-OXMSG] lays it out. python-oxmsg reads neither an attached message nor a body in RTF."""

import codecs
import io
import struct
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from enum import IntEnum
from functools import partial

import compressed_rtf
from olefile import OleFileIO

from denota.errors import DenotaError
from denota.formats.read.containers.members import Member, named_apart
from denota.formats.read.containers.messages import LOGO_BYTES, Alternatives, Body, BodyPart, Mail
from denota.formats.read.decoding import decode

_UNICODE, _EIGHT_BIT, _BINARY, _OBJECT = "001F", "001E", "0102", "000D"  # the types of properties
# The bytes before the list of properties.
_OF_MESSAGE, _OF_ATTACHED_MESSAGE, _OF_ATTACHMENT = 32, 24, 8
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)


class _MapiProperty(IntEnum):
    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SUBMIT_TIME = 0x0039
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DISPLAY_CC = 0x0E03
    DISPLAY_TO = 0x0E04
    DELIVERY_TIME = 0x0E06
    BODY = 0x1000
    RTF_BODY = 0x1009
    HTML_BODY = 0x1013
    DISPLAY_NAME = 0x3001
    ATTACHED_DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    CONTENT_ID = 0x3712
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01


class _Storage:
    """A message or an attachment: a folder of the compound file, with a stream for each long property."""

    def __init__(self, file: OleFileIO, path: list[str], header: int, charset: str | None = None) -> None:
        self.file, self.path = file, path
        listed = self._stream("__properties_version1.0")[header:]
        self.numbers = dict(struct.iter_unpack("<2xH4xQ", listed[: len(listed) // 16 * 16]))
        self.charset = self.charset_in(_MapiProperty.CODE_PAGE) or charset

    def _stream(self, name: str) -> bytes:
        path = [*self.path, name]
        if not self.file.exists(path):
            return b""
        if self.file.get_size(path) > self.file.fp.getbuffer().nbytes:
            raise ValueError("a stream is longer than its file")
        return bytes(self.file.openstream(path).read())

    def bytes_of(self, wanted: _MapiProperty, kind: str = _BINARY) -> bytes:
        return self._stream(_stream_name(wanted, kind))

    def text_of(self, wanted: _MapiProperty) -> str:
        text = self.bytes_of(wanted, _UNICODE).decode("utf-16-le", "replace").rstrip("\0")
        return text or decode(self.bytes_of(wanted, _EIGHT_BIT).rstrip(b"\0"), "its text", self.charset)

    def charset_in(self, code_page: _MapiProperty) -> str | None:
        number = self.numbers.get(code_page, 0) & 0xFFFF
        with suppress(LookupError):
            return (
                f"iso-8859-{number - 28590}" if 28590 < number < 28606 else codecs.lookup(f"cp{number}").name
            )
        return None


def _stream_name(wanted: _MapiProperty, kind: str) -> str:
    return f"__substg1.0_{wanted:04X}{kind}"


def parse_outlook(data: bytes, name: str) -> Mail:
    return _mail(_Storage(OleFileIO(io.BytesIO(data)), [], _OF_MESSAGE), name)


def _mail(message: _Storage, name: str) -> Mail:
    if message.text_of(_MapiProperty.MESSAGE_CLASS).upper() == "IPM.NOTE.SMIME":
        raise DenotaError(f"{name} is encrypted, or sealed in a signature. Save it as plain mail first.")
    addresses = map(message.text_of, (_MapiProperty.SENDER_SMTP_ADDRESS, _MapiProperty.SENDER_ADDRESS))
    sender, address = (
        message.text_of(_MapiProperty.SENDER_NAME),
        next((each for each in addresses if "@" in each), ""),
    )
    ticks = message.numbers.get(_MapiProperty.SUBMIT_TIME) or message.numbers.get(_MapiProperty.DELIVERY_TIME)
    headers = {
        "subject": message.text_of(_MapiProperty.SUBJECT),
        "date": format_datetime(_EPOCH + timedelta(microseconds=ticks // 10)) if ticks else "",
        "from": f"{sender} <{address}>".strip() if address and address != sender else sender,
        "to": message.text_of(_MapiProperty.DISPLAY_TO),
        "cc": message.text_of(_MapiProperty.DISPLAY_CC),
    }
    depth = len(message.path)
    folders = {path[depth] for path in message.file.listdir() if path[:depth] == message.path}
    attached = (
        _attachment(_Storage(message.file, [*message.path, folder], _OF_ATTACHMENT, message.charset))
        for folder in sorted(folders)
        if folder.startswith("__attach_version1.0_")
    )
    return Mail(headers, _body(message), named_apart(list(filter(None, attached))))


def _body(message: _Storage) -> Body:
    """Outlook makes the plain text from the others, with every link's address in it."""
    text = message.text_of(_MapiProperty.BODY)
    plain: Body = [BodyPart(text.encode())]
    if html := message.bytes_of(_MapiProperty.HTML_BODY).rstrip(b"\0"):
        return [
            Alternatives(
                [plain, [BodyPart(html, "text/html", message.charset_in(_MapiProperty.INTERNET_CODE_PAGE))]]
            )
        ]
    if not text.strip() and (rtf := message.bytes_of(_MapiProperty.RTF_BODY)):
        return [BodyPart(compressed_rtf.decompress(rtf), "text/rtf")]
    return plain


def _attachment(stored: _Storage) -> Member | None:
    names = map(
        stored.text_of, (_MapiProperty.FILE_NAME, _MapiProperty.SHORT_FILE_NAME, _MapiProperty.DISPLAY_NAME)
    )
    name = next(filter(None, names), "attachment")
    inner = [*stored.path, _stream_name(_MapiProperty.ATTACHED_DATA, _OBJECT)]
    if stored.file.exists([*inner, "__properties_version1.0"]):
        return Member(
            name, 0, partial(_mail, _Storage(stored.file, inner, _OF_ATTACHED_MESSAGE, stored.charset), name)
        )
    data = [*stored.path, _stream_name(_MapiProperty.ATTACHED_DATA, _BINARY)]
    if not stored.file.exists(data):
        return Member(name, 0, _not_a_file)
    size = stored.file.get_size(data)
    if (
        size < LOGO_BYTES
        and stored.text_of(_MapiProperty.CONTENT_ID)
        and name.lower().endswith((".png", ".jpg", ".gif"))
    ):
        return None
    return Member(name, size, partial(stored.bytes_of, _MapiProperty.ATTACHED_DATA))


def _not_a_file() -> bytes:
    raise DenotaError("It is a link or an embedded object, and not a file. Open it in Outlook, and save it.")
