"""Whether two documents are versions of one. In doubt they are not, since only replacing a text can lose it."""

import re
from collections.abc import Mapping
from itertools import pairwise

from denota.text.dates import DATE_FIELDS
from denota.text.normalize import fold

# Fields that say who wrote a text, or which one it is.
_IDENTIFYING = re.compile(
    r"\b(?:id|url|link|subject|author|autora?|from|sender|speaker|source|fonte|fuente"
    r"|user(?:name)?|usuario|utilizador|account|handle|name|nome|nombre)\b"
)
_WORD = re.compile(r"[^\W\d_]{2,}")


def is_edited_text(old: str, new: str, *, in_same_file: bool, of_same_day: bool | None) -> bool:
    """By their pairs of adjacent words. Added text counts for nothing, and so does cutting up to half.

    `of_same_day` is None where the dates do not say.
    """
    before, after = (set(pairwise(["", *fold(text).split(), ""])) for text in (old, new))
    size = max(min(len(before), len(after)), len(before) / 2)
    changed = size - len(before & after)
    if in_same_file and of_same_day is not False:
        return changed <= size / 2
    if of_same_day:
        return changed <= size / 3
    if in_same_file or of_same_day is None:
        # Forms and minutes share most of their words, so a long text may change by only a tenth.
        return changed <= min(size / 3, 4 + size / 10)
    return before == after


def are_one_row(old: Mapping[str, object], new: Mapping[str, object], *, in_same_file: bool) -> bool:
    """Of the fields of two rows with one text and date. Counts and times may change, and in one file so may notes."""
    for name in (old.keys() & new.keys()) - {"unread"}:
        before, after = (fold(str(fields[name] or "")) for fields in (old, new))
        if before and after and before != after and name.strip().lower() not in DATE_FIELDS:
            if _IDENTIFYING.search(fold(name)) and not fold(name).endswith(("count", "s")):
                return False
            if not in_same_file and _WORD.findall(before) != _WORD.findall(after):
                return False
    return True
