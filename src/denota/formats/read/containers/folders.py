"""The files that a user means by a path."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from denota.errors import DenotaError
from denota.formats.read.containers.opening import STDIN
from denota.formats.read.own_outputs import is_own_output


def files_in(path: Path) -> list[Path]:
    """A folder's files in name order, without hidden ones, or else the file itself."""
    if path != STDIN and path.is_dir():
        if files := list(_walk(path, set())):
            return files
        raise DenotaError(f"The folder {path} has no files.")
    if path != STDIN and not path.exists():
        raise DenotaError(f"There is no file {path}. To link a sentence, use --text.")
    return [path]


def _walk(folder: Path, above: set[Path]) -> Iterator[Path]:
    """Unlike `rglob`, it follows links, and does not pass over what it cannot read."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):  # Office keeps the second kind beside an open file.
            continue
        if not path.is_dir():
            if path.is_file() or not path.exists():
                yield path
        elif path.resolve() not in (within := above | {folder.resolve()}):
            yield from _walk(path, within)


def input_files(
    paths: Iterable[Path], outputs: Iterable[Path], note: Callable[[str], None], no_texts: Iterable[Path] = ()
) -> list[Path]:
    """Denota's own outputs are left out of a folder that has anything else, or its documents would count twice.

    So are `no_texts`, which the command reads for another purpose.
    """
    written, left_out = ({path.resolve() for path in each} for each in (outputs, no_texts))
    files = []
    for path in paths:
        inside = files_in(path)
        if inside != [path]:
            inside = [
                file
                for file in inside
                if not (file.resolve() in left_out or _is_being_written(file, written))
            ]
            if len(earlier := set(filter(is_own_output, inside))) < len(inside):
                for file in sorted(earlier):
                    note(f"{file} is an output of Denota, so it is left out. Name it to have it read.")
                inside = [file for file in inside if file not in earlier]
        files += inside
    return files


def _is_being_written(file: Path, outputs: set[Path]) -> bool:
    with suppress(OSError, ValueError):
        status = file.stat()
        is_stdout = os.path.samestat(status, os.fstat(sys.stdout.fileno()))
        return is_stdout or (not status.st_size and file.resolve() in outputs)
    return False
