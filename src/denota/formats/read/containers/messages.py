"""Take e-mail apart: a mailbox into messages, and a message into what it says and what is attached to it."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import Message
from functools import partial
from typing import NamedTuple

from denota.errors import DenotaError
from denota.formats.read.containers.kinds import MAILBOX_SEPARATOR
from denota.formats.read.containers.members import Member, named_apart
from denota.formats.read.containers.opening import MOST_BYTES, Source, opened
from denota.formats.read.decoding import STRAY_BYTES, NotText, decode, without_bom

HEADERS = ("subject", "date", "from", "to", "cc")
LOGO_BYTES = 15_000
"""A picture in a message's body that is smaller than this is taken for a logo, and passed over."""

_LONGEST_HEADER = 10_000
_AS_TEXT = HeaderRegistry(use_default_map=False)
_SHOWN = ("text/plain", "text/html", "text/enriched")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_FOR_PROGRAMS = re.compile(
    r".*-signature|.*/applefile|.*/pgp-keys|message/.*(?:status|notification)|text/rfc822-headers"
)


class BodyPart(NamedTuple):
    content: bytes
    media_type: str = "text/plain"
    charset: str | None = None
    flowed_space: str | None = None  # in format=flowed, what a wrapped line's end stands for


class Alternatives(NamedTuple):
    """Of one body, the richest last."""

    bodies: "list[Body]"


Body = list[BodyPart | Alternatives]


class Mail(NamedTuple):
    headers: dict[str, str]
    body: Body
    attachments: list[Member]


def body_size(body: Body) -> int:
    return sum(
        len(each.content) if isinstance(each, BodyPart) else sum(map(body_size, each.bodies)) for each in body
    )


class _MimePart(Message):
    def get_content_maintype(self) -> str:
        """So that a forwarded message stays bytes. The parser would take it apart without undoing its encoding."""
        own = super().get_content_maintype()
        return "application" if own == "message" else own


def messages(path: Source) -> Iterator[bytes]:
    """The standard library's `mailbox` reads neither pipes nor compressed files."""
    message = bytearray()
    with opened(path) as file:
        for line in iter(partial(file.readline, 1 << 20), b""):
            if MAILBOX_SEPARATOR.match(without_bom(line)):
                if message.strip():
                    yield bytes(message)
                message.clear()
            else:
                message += line.removeprefix(b">") if line.startswith(b">From ") else line
            if len(message) > MOST_BYTES:
                raise DenotaError(f"{path} has a message of over {MOST_BYTES // 10**6} MB.")
    if message.strip():
        yield bytes(message)


def parse_apple_mail(data: bytes, name: str) -> Mail:
    """An .emlx has the message's length, the message, and a list of its flags."""
    rest = data.partition(b"\n")[2]
    flags = re.search(rb"<\?xml [^>]*>\s*<!DOCTYPE plist", rest[-_LONGEST_HEADER:])
    return parse_mail(rest[: flags.start() - len(flags.string)] if flags else rest, name)


def parse_mail(data: bytes, name: str) -> Mail:
    # The newer policy raises on malformed headers, which old mail is full of.
    message = message_from_bytes(_tidied(data), _MimePart, policy=policy.compat32)
    given = {key.lower(): value for key, value in reversed(list(message.raw_items()))}
    attachments: list[Member] = []
    body = _body(message, name, attachments)
    return Mail({key: _header_text(given.get(key, "")) for key in HEADERS}, body, named_apart(attachments))


def _tidied(data: bytes) -> bytes:
    """Spaces added at line ends would undo the blank line after the headers, and quoted-printable's breaks."""
    if re.search(rb"(?i)\ncontent-transfer-encoding: *binary", data):
        return data
    lines = without_bom(data).lstrip().splitlines()
    is_flowed = re.search(rb"(?i)format=\W?flowed", data)  # where such a space has a meaning
    return b"\n".join(lines if is_flowed else map(bytes.rstrip, lines))


def _header_text(raw: str) -> str:
    text = raw[:_LONGEST_HEADER].encode("utf-8", "surrogateescape").decode("utf-8", STRAY_BYTES)
    return str(_AS_TEXT("", " ".join(text.split())))


def _body(part: Message, name: str, attachments: list[Member]) -> Body:
    """What a mail program shows. The rest goes into `attachments`."""
    kind = part.get_content_type()
    if kind in _SEALED:
        raise DenotaError(f"{name} is encrypted, or sealed in a signature. Save it as plain mail first.")
    if part.is_multipart():
        inner = [each for each in part.get_payload() if isinstance(each, Message)]
        if kind != "multipart/alternative":
            return [piece for each in inner for piece in _body(each, name, attachments)]
        shown = (each for each in inner if each.is_multipart() or each.get_content_type() in _SHOWN)
        return [Alternatives([_body(each, name, attachments) for each in shown])]
    content = part.get_payload(decode=True)
    content = content if isinstance(content, bytes) else b""
    is_attached = part.get_content_disposition() == "attachment"
    if not is_attached and (kind in _SHOWN or kind.startswith("multipart/")):
        return [BodyPart(content, kind, part.get_content_charset(), _flowed_space(part))]
    is_logo = kind.startswith("image/") and len(content) < LOGO_BYTES and "content-id" in part
    is_ornament = is_logo or "content-location" in part  # as a saved web page's pictures and styles have
    if not (_FOR_PROGRAMS.fullmatch(kind) or (is_ornament and not is_attached)):
        attachments.append(_attachment(part, content))
    return []


def _flowed_space(part: Message) -> str | None:
    if str(part.get_param("format")).lower() != "flowed":
        return None
    return "" if str(part.get_param("delsp")).lower() == "yes" else " "


def _attachment(part: Message, content: bytes) -> Member:
    kind = part.get_content_type()
    suffix = ".eml" if kind.startswith("message/") else mimetypes.guess_extension(kind) or ""
    name = _header_text(part.get_filename() or "") or f"attachment{suffix}"
    if kind.startswith("message/") and not name.lower().endswith(suffix):
        name += suffix
    if "x-apple-content-length" in part and not content.strip():
        return Member(name, 0, _kept_elsewhere)
    charset = part.get_content_charset() if kind in ("text/plain", "text/csv") else None
    with suppress(NotText):
        content = decode(content, name, charset).encode() if charset else content
    return Member.of(name, content)


def _kept_elsewhere() -> bytes:
    raise DenotaError(
        "Apple Mail keeps this attachment in a folder of its own, called Attachments. Link that too."
    )
