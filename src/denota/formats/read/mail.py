"""What a message says, as a mail program shows it."""

import re
from contextlib import suppress
from email.utils import parsedate_to_datetime

from denota.documents import Document
from denota.formats.read.containers.messages import Alternatives, Body, BodyPart
from denota.formats.read.decoding import decode
from denota.formats.read.extracted import Extracted
from denota.formats.read.files import blaming_the_file
from denota.formats.read.html import add_visible, parse_html
from denota.formats.read.rtf import read_rtf

_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.M)


def read_mail(headers: dict[str, str], body: Body, attachments: list[str], name: str) -> Document:
    with blaming_the_file(name):
        _add_body(body, out := Extracted(name))
    date = headers["date"]
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(date).isoformat()
    people = {key: headers[key] for key in ("from", "to", "cc")}
    return out.document(headers["subject"], date, **people, attachments=attachments)


def _add_body(body: Body, out: Extracted) -> None:
    for part in body:
        if isinstance(part, Alternatives):
            before = len(out)
            # The plain one may only say to view the message in a browser.
            for each in reversed(part.bodies):
                if len(out) == before:
                    _add_body(each, out)
        else:
            out.add_block(_text_of(part, out.name))


def _text_of(part: BodyPart, name: str) -> str:
    if part.media_type == "text/rtf":
        return read_rtf(part.content, name).text
    text = decode(part.content, name, part.charset)
    if part.media_type == "text/html":
        add_visible(parse_html(text, name), shown := Extracted(name))
        return shown.text
    # The marks of quoted lines would fall inside names.
    text = _QUOTE_MARKS.sub("", text.replace("\r\n", "\n"))
    return (
        text
        if part.flowed_space is None
        else re.sub(r"(?<!^--) \n(?!\n)", part.flowed_space, text, flags=re.M)
    )
