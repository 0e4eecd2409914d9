"""A file that is one document, by its kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from denota.documents import Document
from denota.errors import DenotaError, require_extra
from denota.formats.read.containers.kinds import FileKind
from denota.formats.read.paged.ocr import Ocr
from denota.formats.read.pending import Textless

# Module and function, so that only the reader in use is imported.
_READERS = {
    FileKind.HTML: ("html", "read_html"),
    FileKind.MARKDOWN: ("markdown", "read_markdown"),
    FileKind.SUBTITLES: ("subtitles", "read_subtitles"),
    FileKind.RTF: ("rtf", "read_rtf"),
    FileKind.WORD: ("word", "read_word"),
    FileKind.WORD_2003: ("word", "read_word_2003"),
    FileKind.ODT: ("odt", "read_odt"),
    FileKind.PDF: ("paged.pdf", "read_pdf"),
    FileKind.PICTURE: ("paged.picture", "read_picture"),
}


def read_document(kind: FileKind, data: bytes, name: str, ocr: Ocr) -> Document:
    module, function = _READERS[kind]
    if is_paged := kind in (FileKind.PDF, FileKind.PICTURE):
        require_extra("documents", "pypdfium2", "PIL")
    read = getattr(import_module(f"denota.formats.read.{module}"), function)
    with blaming_the_file(name):
        document: Document = read(data, name, ocr) if is_paged else read(data, name)
    if not document.text:
        raise Textless(f"{name} has no text to read. It may hold only pictures or scripts.")
    return document


@contextmanager
def blaming_the_file(name: str) -> Iterator[None]:
    """These parsers have no one kind of error for bad input."""
    try:
        yield
    except DenotaError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        raise DenotaError(f"{name} is damaged, or is not what it seems to be ({cause}).") from error
