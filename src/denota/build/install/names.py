"""The names that an archive may be installed under."""

import re

from denota.errors import DenotaError, UsageError
from denota.kb.catalog.naming import BUILT_IN_NAMES
from denota.kb.folder import Manifest
from denota.text.languages import language_codes

_NAME = re.compile(r"\w(?:[\w.-]{0,62}\w)?")
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.I)


def is_plain(name: str) -> bool:
    """Whether it names a file in a folder, and nothing else, on any system."""
    return bool(_NAME.fullmatch(name)) and not is_device(name) and len(name.encode()) <= 200


def is_device(name: str) -> bool:
    """On Windows."""
    return bool(_DEVICE.fullmatch(name.partition(".")[0].rstrip()))


def check_name(name: str) -> None:
    # Some disks do not tell `EN` from `en`.
    if name.lower() in BUILT_IN_NAMES or (name.lower() in language_codes() and not name.islower()):
        raise UsageError(f"The name {name!r} is reserved. Give another with --name.")
    if not is_plain(name):
        raise UsageError(
            f"{name!r} cannot be a KB's name. Give --name with up to 64 letters and digits, "
            "and between them . - or _"
        )


def check_name_suits(name: str, manifest: Manifest) -> None:
    is_its_wiki = manifest.lang == name and any(layer.url_prefix for layer in manifest.layers)
    if name in language_codes() and not is_its_wiki:
        raise DenotaError(
            f"The name {name!r} is for that language's Wikipedia, which the default KB then uses, "
            "and this archive holds something else. Give another with --name."
        )
