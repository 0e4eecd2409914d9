"""The files inside another, and the limits on them. They are only ever held in memory, so no name of theirs is a path."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from zipfile import ZipFile, ZipInfo

from denota.errors import DenotaError
from denota.formats.read.containers.opening import MOST_BYTES
from denota.formats.read.containers.zipped import opened_member

if TYPE_CHECKING:
    from denota.formats.read.containers.messages import Mail

_DEEPEST = 10
# All that a file unpacks to, at every depth.
_HARMLESS_BYTES, _MOST_EXPANSION, _COST_OF_A_MEMBER = 50_000_000, 200, 2000
_UTF8_NAME, _LOCKED = 0x800, 0x1  # a member's flags
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


class Member(NamedTuple):
    name: str
    size: int
    read: Callable[[], "bytes | Mail"]  # Outlook keeps an attached message in pieces.

    @classmethod
    def of(cls, name: str, data: bytes) -> "Member":
        return cls(name, len(data), partial(bytes, data))


class PastLimit(DenotaError):
    """Nothing more is read of the outermost container."""


class Allowance:
    """What is left to an outermost container, such as a ZIP archive or one message of a mailbox."""

    def __init__(self, name: str, size: int) -> None:
        self._name, self._left = name, _HARMLESS_BYTES + _MOST_EXPANSION * size
        self._held: list[int] = []

    def spend(self, sizes: list[int]) -> None:
        self._left -= sum(sizes) + _COST_OF_A_MEMBER * len(sizes)
        if self._left < 0:
            raise PastLimit(
                f"{self._name} would expand over {_MOST_EXPANSION} times. If you trust it, unpack it first."
            )

    @contextmanager
    def holding(self, name: str, size: int) -> Iterator[None]:
        if len(self._held) >= _DEEPEST:
            raise PastLimit(
                f"{self._name} has files that lie over {_DEEPEST} deep. If you trust it, unpack it first."
            )
        if sum(self._held) + size > MOST_BYTES:
            raise DenotaError(
                f"{name} is over {MOST_BYTES // 10**6} MB, with what it lies in. Unpack it first."
            )
        self._held.append(size)
        try:
            yield
        finally:
            self._held.pop()


def named_apart(members: list[Member]) -> list[Member]:
    """A message may have two attachments of one name."""
    taken: Counter[str] = Counter()
    named = []
    for member in members:
        name = member.name
        while taken[name]:
            taken[member.name] += 1
            name = f"~{taken[member.name]}/{member.name}"
        taken[name] += 1
        named.append(member._replace(name=name))
    return named


def zip_members(archive: ZipFile, name: str) -> list[Member]:
    """As of a folder: in name order, and without hidden files."""
    entries = sorted(((_name_of(each), each) for each in archive.infolist()), key=lambda pair: pair[0])
    return [
        Member(own, entry.file_size, partial(_unpacked, archive, entry, f"{name}/{own}"))
        for own, entry in entries
        if not (own.endswith("/") or any(map(_is_hidden, own.split("/"))))
    ]


def _is_hidden(part: str) -> bool:
    return part in _LITTER or (part.startswith((".", "~$")) and part not in (".", ".."))


def _name_of(entry: ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and some programs on Windows write its own slashes."""
    name = entry.filename.replace("\\", "/")
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _unpacked(archive: ZipFile, entry: ZipInfo, name: str) -> bytes:
    if entry.flag_bits & _LOCKED:
        raise DenotaError(f"{name} is locked with a password. Unpack it first.")
    with opened_member(archive, entry, name) as file:
        return file.read(entry.file_size + 1)
