"""Names as catalogues head their entries: `Silva, José da (1901-1970)`."""

import re
from typing import NamedTuple

from denota.names.numbers import roman
from denota.names.tables import tables
from denota.names.vocabulary import shipped_vocabulary
from denota.text.dates import Life, life_in
from denota.text.normalize import name_key

_DATES_START = re.compile(r"[(\[]|(?<=,)|(?<=\D )(?=\d{4} ?[-–—])")
_ASIDE = re.compile(r" ?\([^()]*\)")
_NUMBERED = re.compile(r".* [IVX]+")
_INITIALS = re.compile(r"\w(?:\. ?\w)*\.?")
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
    """`King, Martin Luther, Jr.` as `Martin Luther King Jr.`. It goes by the shape, which `Paris, Texas` has too."""
    if "," not in name:
        return None
    head, *parts = (" ".join(part.split()) for part in _ASIDE.sub("", read_heading(name).name).split(","))
    suffixes = list(filter(_is_suffix, parts))
    rest, *further = [part for part in parts if part and part not in suffixes and not _is_title(part)] or [""]
    words = rest.split()
    if not head or not words or len(head.split()) + len(words) > _MOST_WORDS or any(map(str.isdigit, rest)):
        return None
    # `Henry, Prince of Wales` and `Pedro I, Imperador do Brasil` are in their order. `Pombal, Marquês de` is not.
    is_styled = (_NUMBERED.fullmatch(head) or "of" in words) and not words[-1].islower()
    if is_styled or (words[0].islower() and not name.islower() and words[-1] not in tables().particles):
        return None
    # A rank may follow a given name, but `Lima, Quito, Cali` is a list.
    if any(map(str.istitle, further)) and not shipped_vocabulary().word(name_key(words[0])).is_given_name:
        return None
    joint = "" if rest.endswith(("'", "’")) else " "
    return " ".join([f"{rest}{joint}{head}", *suffixes])


def _is_suffix(part: str) -> bool:
    key, known = name_key(part), tables()
    if _INITIALS.fullmatch(part):
        return key == "md"
    return key in known.generations or key in known.letters_after_names or bool(roman(key))


def _is_title(part: str) -> bool:
    return not _INITIALS.fullmatch(part) and name_key(part) in tables().titles
