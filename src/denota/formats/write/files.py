"""Write a command's results, and lose no file by it."""

import gzip
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from denota.errors import DenotaError, UsageError
from denota.kb.folder import belongs_to_kb
from denota.support.files import replacing
from denota.support.homes import data_folder


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Before any work is done."""
    wanted, read = [path for path in outputs if path], [path for path in inputs if path]
    if len({path.resolve() for path in wanted}) < len(wanted):
        raise UsageError("Two outputs have the same file. Give each its own.")
    for path in wanted:
        if path.is_dir() or not path.parent.is_dir():
            raise DenotaError(f"Cannot write {path}: it must be a file in a folder that exists.")
        if path.is_file() and any(other.is_file() and path.samefile(other) for other in read):
            raise UsageError(f"{path} is also an input, and would be overwritten. Choose another output.")
        if belongs_to_kb(path.resolve(), data_folder().resolve()):
            raise UsageError(f"{path} is one of a KB's own files. Choose another output.")
        if path.exists() and not os.access(path, os.W_OK):
            raise DenotaError(f"{path} is read-only, so it is left alone. Choose another output.")


@contextmanager
def output(
    path: Path | None, format_name: str, destination: Callable[[Path], Path] | None = None
) -> Iterator[TextIO]:
    """Standard output, or a file that appears only when it is complete. `destination` is as for `replacing`."""
    from denota.formats.write.formats import EXCEL_MARK

    with _opened(path, destination) as stream:
        # Not in a pipe, whose reader would take the mark for part of the first column's name.
        if format_name == "csv" and stream.seekable() and not stream.isatty() and not stream.tell():
            stream.write(EXCEL_MARK)
        yield stream
        stream.flush()


@contextmanager
def built_apart(path: Path | None, destination: Callable[[Path], Path] | None = None) -> Iterator[Path]:
    """For a library that writes a binary file by name: a place in a temporary folder, sent on if the block ends well."""
    if path is None and sys.stdout.isatty():
        raise UsageError("A terminal cannot show this format. Give a file with -o.")
    with tempfile.TemporaryDirectory() as folder:
        yield (built := Path(folder, "built"))
        with (
            built.open("rb") as source,
            _binary(path, destination) if path else nullcontext(sys.stdout.buffer) as out,
        ):
            shutil.copyfileobj(source, out)
            out.flush()


@contextmanager
def _opened(path: Path | None, destination: Callable[[Path], Path] | None) -> Iterator[TextIO]:
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
        yield sys.stdout
    else:
        with (
            _binary(path, destination) as file,
            io.TextIOWrapper(file, "utf-8", "replace", newline="") as text,
        ):
            yield text


@contextmanager
def _binary(
    path: Path, destination: Callable[[Path], Path] | None
) -> Iterator[io.BufferedWriter | gzip.GzipFile]:
    if path.exists() and not path.is_file():  # /dev/null, or a pipe
        with path.open("wb") as device:
            yield device
        return
    with replacing(path.resolve(), destination) as temporary, temporary.open("wb") as file:
        if path.suffix.lower() == ".gz":
            # With no name or time in it, the same text gives the same bytes.
            with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
                yield packed
        else:
            yield file
