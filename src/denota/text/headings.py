"""Names as catalogues head their entries: `Silva, José da (1901-1970)`."""

import re
from typing import NamedTuple

from denota.languages import all_languages
from denota.text.dates import Life, life_in
from denota.text.normalize import fold

_DATES_START = re.compile(r"[(\[]|(?<=,)|(?<=\D )(?=\d{4} ?[-–—])")
_ASIDE = re.compile(r" ?\([^()]*\)")
_SUFFIX = re.compile(r"(?i:[js]r|j[uú]nior|filho|neto|sobrinho|hijo|esq|ph\.? ?d|m\.?d)\.?|[IVX]{2,4}\.?")
_NUMBERED = re.compile(r".* [IVX]+")
_MOST_WORDS = 7


class Heading(NamedTuple):
    name: str  # without the dates
    life: Life | None


def read_heading(heading: str) -> Heading:
    if any(map(str.isdigit, heading)):
        for start in _DATES_START.finditer(heading):
            name = heading[: start.start()].rstrip(" ,")
            # A calling may follow, as in `1889-1970, político`.
            dates = re.split(r"[,)\]]", heading[start.end() :])[0]
            if name and (life := life_in(dates.removesuffix("."))):
                return Heading(name, life)
    return Heading(heading, None)


def natural_order(name: str) -> str | None:
    """`King, Martin Luther, Jr.` as `Martin Luther King Jr.`, if it has the shape of an inverted name."""
    head, *parts = (part.strip() for part in _ASIDE.sub("", name).split(","))
    suffixes = [part for part in parts if _SUFFIX.fullmatch(part)]
    rest = next((part for part in parts if part and part not in suffixes and not _is_title(part)), "")
    words = rest.split()
    if not head or not words or len(head.split()) + len(words) > _MOST_WORDS or any(map(str.isdigit, rest)):
        return None
    # `Henry, Prince of Wales` and `Pedro I, Imperador do Brasil` are in their order. `Pombal, Marquês de` is not.
    is_styled = (_NUMBERED.fullmatch(head) or "of" in words) and not words[-1].islower()
    if is_styled or (words[0].islower() and not name.islower() and not _is_particle(words[-1])):
        return None
    joint = "" if rest.endswith(("'", "’")) else " "
    return " ".join([f"{rest}{joint}{head}", *suffixes])


def _is_title(part: str) -> bool:
    return any(fold(part) in lang.honorifics for lang in all_languages()) and len(fold(part)) > 1


def _is_particle(word: str) -> bool:
    return any(word in lang.particles for lang in all_languages())
