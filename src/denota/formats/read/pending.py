"""A document that has been found and not yet parsed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from denota.documents import Document, id_text
from denota.errors import DenotaError


class Textless(DenotaError):
    """A file that was read, and has no words."""


@dataclass(frozen=True)
class Pending:
    """A document that a worker has yet to parse. `read` raises for a bad one, which stops no other."""

    where: str
    size: int  # about its characters, and 0 if it has none
    read: Callable[[], Document]
    parent: str | None = None  # the message or the archive that it lies in


def refusal(where: str, message: str) -> Pending:
    return Pending(where, 0, partial(_refuse, message))


def _refuse(message: str) -> Document:
    raise DenotaError(message)


def as_inner(pending: Pending, file: str, parent: str) -> Pending:
    """`file` is the attachment or the member that it came from. One that lies deeper has its parent already."""
    if pending.parent:
        return pending
    return Pending(pending.where, pending.size, partial(_read_inner, pending, file, parent), parent)


def _read_inner(pending: Pending, file: str, parent: str) -> Document:
    """Archives hold all sorts of files, so one that cannot be read is no error. It says why in `unread`."""
    try:
        document = pending.read()
    except Textless:
        document = Document("", pending.where)
    except DenotaError as error:
        message = str(error).replace(f"{pending.where} ", "It ", 1)
        document = Document("", pending.where, extra={"unread": message})
    own_id = id_text(document.id)
    own_id = own_id if own_id.startswith(file) else f"{file}:{own_id}"
    return replace(document, id=own_id, extra={**document.extra, "parent": parent})
