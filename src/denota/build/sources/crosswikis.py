"""The Crosswikis dictionary of anchors from the web."""

import re
from collections.abc import Iterator

from denota.build.sources.records import SideName

ENTRY = re.compile(r"^([^\t\n]{1,120})\t([01](?:\.\d+)?|\d(?:\.\d+)?e-\d+) (\S+)(.*)", re.M)
_COUNTS = re.compile(r" (?:W|Wx|w|w'):\d+/(\d{1,12})")
# Most of the dictionary is the long tail of anchors such as "here".
_LEAST_PROBABILITY = 0.005
_SCALE = 200


def read_anchors(lines: bytes, lang: str) -> Iterator[SideName]:
    """A weight is the probability times the anchor's uses, so that spellings merge in proportion."""
    for anchor, probability, title, flags in ENTRY.findall(lines.decode("utf-8", "replace")):
        if float(probability) >= _LEAST_PROBABILITY:
            uses = min(max(sum(map(int, _COUNTS.findall(flags))), 1), 1_000_000)
            yield SideName(
                title.replace("_", " "), anchor.strip(), external=round(float(probability) * uses * _SCALE)
            )
