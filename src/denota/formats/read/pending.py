"""A document that has been found and not yet parsed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from denota.documents import Document
from denota.errors import DenotaError


@dataclass(frozen=True)
class Pending:
    """A document that a worker has yet to parse. `read` raises for a bad one, which stops no other."""

    where: str
    size: int  # about its characters, and 0 if it has none
    read: Callable[[], Document]


def refusal(where: str, message: str) -> Pending:
    return Pending(where, 0, partial(_refuse, message))


def _refuse(message: str) -> Document:
    raise DenotaError(message)
