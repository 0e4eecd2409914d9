"""A KB as one ZIP file. Whoever made it is not trusted, so nothing in it is used before it is checked."""

import hashlib
import json
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from denota.build.install.names import is_device, is_plain
from denota.errors import DenotaError
from denota.kb.folder import ADDITIONS_FILE, MANIFEST, MODELS_FOLDER, TABLES_NAME
from denota.support.files import sync
from denota.support.progress import Progress

ARCHIVE_FORMAT = 1
SUFFIX = ".denota"
CONTENTS, LICENCES = "denota-archive.json", "LICENCES.txt"
# A model is named after the folders of the KBs that it was trained on, and those may have any name.
_MODEL_NAME = re.compile(r"""\w[^\x00-\x1f\x7f-\x9f/\\:*?"<>|]{0,200}\.npz""")
# Tables shrink to about half. Only a tiny KB's, which are mostly zeros, shrink by much more.
_LARGEST_RATIO, _ALWAYS_ALLOWED = 100, 64 << 20
_MOST_FILES = 10_000
_LARGEST_IN_MEMORY = {CONTENTS: 8 << 20, MANIFEST: 8 << 20, ADDITIONS_FILE: 1 << 30}
# With the others, Python expands a block whole, however large it turns out.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)

Checked = dict[str, Any]
"""A file's size and SHA-256, as a manifest lists them."""


class Unsound(Exception):
    """Says what is wrong with an archive."""


def is_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as container:
            return CONTENTS in container.namelist()
    except (OSError, *_READ_ERRORS):
        return False


def copy_checked(source: IO[bytes], target: IO[bytes], advance: Callable[[int], None]) -> Checked:
    digest, size = hashlib.sha256(), 0
    while block := source.read(1 << 20):
        target.write(block)
        digest.update(block)
        size += len(block)
        advance(len(block))
    return {"size": size, "sha256": digest.hexdigest()}


def counting(task: str, total: int, progress: Progress) -> Callable[[int], None]:
    done = 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress.update(task, done / max(total, done))

    return advance


@contextmanager
def open_archive(path: Path) -> Iterator["Archive"]:
    with path.open("rb") as file:
        try:
            archive = Archive(zipfile.ZipFile(file), path.stat().st_size)
        except (*_READ_ERRORS, OSError, KeyError, TypeError) as error:
            raise Unsound("it is cut short, damaged, or not from `denota pack`") from error
        yield archive


class Archive:
    def __init__(self, container: zipfile.ZipFile, packed_size: int) -> None:
        self._container = container
        members = container.infolist()
        self.size = sum(member.file_size for member in members)
        if len(members) > _MOST_FILES or self.size > max(_LARGEST_RATIO * packed_size, _ALWAYS_ALLOWED):
            raise Unsound("it expands to far more than a KB would")
        for member in members:
            _check_member(member, packed_size)
        with container.open(CONTENTS) as file:
            contents = json.loads(file.read(_LARGEST_IN_MEMORY[CONTENTS]))
        if contents["format"] > ARCHIVE_FORMAT:
            raise DenotaError("The archive is from a newer Denota. Upgrade to install it.")
        self.files: dict[str, Checked] = dict(contents["files"])
        self._check_list([member for member in members if member.filename != CONTENTS], len(members))

    def _check_list(self, members: list[zipfile.ZipInfo], count: int) -> None:
        if len({member.filename.casefold() for member in members}) + 1 != count:
            raise Unsound("it has a file twice")
        if strange := [member.filename for member in members if not _is_expected(member.filename)]:
            raise Unsound(f"{strange[0]!r} is no file of a KB")
        sizes = {member.filename: member.file_size for member in members}
        if sizes != {name: file["size"] for name, file in self.files.items()}:
            raise Unsound("its files are not those that it lists")
        if missing := {MANIFEST, LICENCES} - sizes.keys():
            raise Unsound(f"it lacks {min(missing)}")

    def extract(self, folder: Path, progress: Progress) -> None:
        """Into a new folder. `zipfile` gives no more of a member than the size that it states."""
        advance = counting("Verifying and unpacking", self.size, progress)
        for name, expected in self.files.items():
            path = folder / name
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with self._container.open(name) as source, path.open("xb") as target:
                    found = copy_checked(source, target, advance)
            except (*_READ_ERRORS, FileExistsError, NotADirectoryError) as error:
                raise Unsound(f"{name} is damaged") from error
            if found != expected:
                raise Unsound(f"{name} does not match its checksum")
            sync(path)


def _check_member(member: zipfile.ZipInfo, packed_size: int) -> None:
    name = member.filename
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
        raise Unsound(f"{name!r} is a link, or otherwise no plain file")
    if member.compress_type not in _METHODS or not 0 <= member.header_offset < packed_size:
        raise Unsound(f"{name!r} is not stored as `denota pack` stores it")
    if member.file_size > _LARGEST_IN_MEMORY.get(name, member.file_size):
        raise Unsound(f"{name!r} is far too large")


def _is_expected(name: str) -> bool:
    first, *rest = name.split("/")
    if first == MODELS_FOLDER:
        return len(rest) == 1 and is_model_name(rest[0])
    if TABLES_NAME.fullmatch(first):
        return len(rest) in (1, 2) and all(map(is_plain, rest))
    return name in (MANIFEST, LICENCES, ADDITIONS_FILE)


def is_model_name(name: str) -> bool:
    return bool(_MODEL_NAME.fullmatch(name)) and not is_device(name) and len(name.encode()) < 230
