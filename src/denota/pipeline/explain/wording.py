"""How reasons put names, lists and numbers."""

from collections.abc import Sequence

from denota.kb.schema import Level

KINDS = {"PER": "a person", "ORG": "an organisation", "LOC": "a place", "MISC": "something else"}
AREAS = {Level.DISTRICT: "district", Level.REGION: "region", Level.COUNTRY: "country"}
_LONGEST_QUOTE = 60


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_QUOTE else name[: _LONGEST_QUOTE - 1] + "…"


def listed(names: Sequence[str], most: int = 2) -> str:
    *first, last = list(dict.fromkeys(names))[:most]
    return f"{', '.join(first)} and {last}" if first else last


def about(number: float) -> str:
    """To two figures, as a newspaper would print it."""
    rounded = float(f"{number:.2g}")
    for size, word in (1e9, "billion"), (1e6, "million"):
        if rounded >= size:
            return f"{rounded / size:g} {word}"
    return f"{max(rounded, 1):,.0f}"
