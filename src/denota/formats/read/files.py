"""A file that is one document, by its kind."""

from importlib import import_module

from denota.documents import Document
from denota.errors import DenotaError, require_extra
from denota.formats.read.kinds import FileKind

# Each module has a `read_` function of its name, and is imported only when it is needed.
_MODULES = {
    FileKind.HTML: "html",
    FileKind.MARKDOWN: "markdown",
    FileKind.MAIL: "mail",
    FileKind.SUBTITLES: "subtitles",
    FileKind.PDF: "pdf",
    FileKind.RTF: "rtf",
    FileKind.WORD: "word",
    FileKind.ODT: "odt",
}


def read_document(kind: FileKind, data: bytes, name: str) -> Document:
    if kind == FileKind.PDF:
        require_extra("documents", "pypdfium2")
    module = _MODULES[kind]
    read = getattr(import_module(f"denota.formats.read.{module}"), f"read_{module}")
    try:
        document: Document = read(data, name)
    except DenotaError:
        raise
    except Exception as error:  # These parsers have no one kind of error for bad input.
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise DenotaError(f"{name} is damaged, or is not what it seems to be ({cause}).") from error
    if not document.text and kind != FileKind.MAIL:
        raise DenotaError(f"{name} has no text to read. It may hold only pictures or scripts.")
    return document
