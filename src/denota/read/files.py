"""A file that is one document, by its kind."""

from importlib import import_module

from denota.documents import Document
from denota.errors import DenotaError, require_extra
from denota.read.kinds import Kind

# Each module has a `read_` function of its name, and is imported only when it is needed.
_MODULES = {
    Kind.HTML: "html",
    Kind.MARKDOWN: "markdown",
    Kind.MAIL: "mail",
    Kind.SUBTITLES: "subtitles",
    Kind.PDF: "pdf",
    Kind.RTF: "rtf",
    Kind.WORD: "word",
    Kind.ODT: "odt",
}


def read_document(kind: Kind, data: bytes, name: str) -> Document:
    if kind == Kind.PDF:
        require_extra("documents", "pypdfium2")
    module = _MODULES[kind]
    read = getattr(import_module(f"denota.read.{module}"), f"read_{module}")
    try:
        document: Document = read(data, name)
    except DenotaError:
        raise
    except Exception as error:  # These parsers have no one kind of error for bad input.
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise DenotaError(f"{name} is damaged, or is not what it seems to be ({cause}).") from error
    if not document.text and kind != Kind.MAIL:
        raise DenotaError(f"{name} has no text to read. It may hold only pictures or scripts.")
    return document
