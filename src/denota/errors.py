"""Errors that a user can cause and mend. The command line shows them without a traceback."""

from importlib.util import find_spec


class DenotaError(Exception):
    """Says what was found, the likely cause and the next step."""


class UsageError(DenotaError):
    """An option or argument that can never be right."""


class DamagedKb(DenotaError):
    """No fault of the document in hand, so there is no use in going on to the next."""


class UnsupportedLanguage(DenotaError):
    """A text that is surely in none of Denota's languages."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


def require_extra(extra: str, *modules: str) -> None:
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise DenotaError(
            f"This needs {' and '.join(missing)}, from the '{extra}' extra. "
            f'In your clone of Denota, run: pip install ".[{extra}]"'
        )
