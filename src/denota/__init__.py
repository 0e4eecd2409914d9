"""Denota finds the names in a text and says who, what or where they are."""

# Not typing's, whose import would come before the command can catch Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from denota.documents import Document, LinkedDocument, Mention, Span
    from denota.errors import DenotaError
    from denota.linker import Linker
    from denota.resolve.match.answers import Match

__all__ = ["DenotaError", "Document", "LinkedDocument", "Linker", "Match", "Mention", "Span"]
_MODULES = {"DenotaError": "errors", "Linker": "linker", "Match": "resolve.match.answers"}


def __getattr__(name: str) -> "Any":
    """Imports on first use, so that `denota --help` loads no NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'denota' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"denota.{_MODULES.get(name, 'documents')}"), name)
