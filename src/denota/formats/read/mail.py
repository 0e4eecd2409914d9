"""E-mail: one message, or a mailbox of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import partial

from denota.documents import Document
from denota.errors import DenotaError
from denota.formats.read.decoding import MOST_BYTES, STRAY_BYTES, Source, decode, opened, without_bom
from denota.formats.read.extracted import Extracted
from denota.formats.read.html import add_visible, parse_html
from denota.formats.read.kinds import MAILBOX_SEPARATOR

_LONGEST_HEADER = 10_000
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.M)
_AS_TEXT = HeaderRegistry(use_default_map=False)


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


def read_mail(data: bytes, name: str) -> Document:
    # The newer policy raises on malformed headers, which old mail is full of.
    message = message_from_bytes(_tidied(data), policy=policy.compat32)
    out = Extracted(name)
    attachments = _add_parts(message, out)
    subject, date, *people = (_header(message, key) for key in ("subject", "date", "from", "to", "cc"))
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(date).isoformat()
    return out.document(
        subject,
        date,
        **dict(zip(("from", "to", "cc"), people, strict=True)),
        attachments=attachments,
        unread=attachments
        and f"Attachments were not read: {', '.join(attachments)}. Save them to link them.",
    )


def _tidied(data: bytes) -> bytes:
    """Spaces added at line ends would undo the blank line after the headers, and quoted-printable's breaks."""
    lines = without_bom(data).lstrip().splitlines()
    is_flowed = re.search(rb"(?i)format=\W?flowed", data)  # where such a space has a meaning
    return b"\n".join(lines if is_flowed else map(bytes.rstrip, lines))


def _header(message: Message, key: str) -> str:
    return _header_text(next((value for name, value in message.raw_items() if name.lower() == key), ""))


def _header_text(raw: str) -> str:
    text = raw[:_LONGEST_HEADER].encode("utf-8", "surrogateescape").decode("utf-8", STRAY_BYTES)
    return str(_AS_TEXT("", " ".join(text.split())))


def _add_parts(part: Message, out: Extracted) -> list[str]:
    """Adds what a mail program shows, and returns the names of what it does not."""
    kind, payload = part.get_content_type(), part.get_payload()
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise DenotaError(f"{out.name} is encrypted, or sealed in a signature. Save it as plain mail first.")
    if isinstance(payload, list):
        parts = [each for each in payload if isinstance(each, Message)]
        if kind == "multipart/alternative":
            return _add_alternative(parts, out)
        return [name for each in parts for name in _add_parts(each, out)]
    is_text = kind in ("text/plain", "text/html", "text/enriched") or kind.startswith("multipart/")
    if not is_text or part.get_content_disposition() == "attachment":
        return [_header_text(part.get_filename() or kind)]
    content = part.get_payload(decode=True)
    text = decode(content if isinstance(content, bytes) else b"", out.name, part.get_content_charset())
    if kind == "text/html":
        shown = Extracted(out.name)
        add_visible(parse_html(text, out.name), shown)
        out.add_block(shown.text)
    else:
        out.add_block(_unwrapped(text, part))
    return []


def _add_alternative(parts: list[Message], out: Extracted) -> list[str]:
    """The last is the one shown. The plain one before it may only say to view the message in a browser."""
    before, attachments = len(out), []
    for part in reversed(parts):
        attachments += _add_parts(part, out)
        if len(out) > before:
            break
    return attachments


def _unwrapped(text: str, part: Message) -> str:
    """Without the marks of quoted lines, which would fall inside names."""
    text = _QUOTE_MARKS.sub("", text.replace("\r\n", "\n"))
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return re.sub(
        r"(?<!^--) \n(?!\n)", "" if str(part.get_param("delsp")).lower() == "yes" else " ", text, flags=re.M
    )
