"""Years, as texts and catalogues write them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_YEAR = re.compile(r"(?<![\d.,])(?:1\d{3}|20\d\d)(?!\d|[.,]\d{3})")
_ABOUT = r"(?:(?:c|ca|circa|approximately|aprox|fl|active)\.?[ ]?)?"
_DAY = r"(?:\d\d?[/.]\d\d?[/.])?"
_DATE = rf"{_ABOUT}{_DAY}(\d{{3,4}})(?:[/.-]\d\d[/.-]\d\d)?[ ]?\??"
_UNKNOWN = r"(?:[?.… ]*+|\d\d[?.\d-]{2}\??)"
LIFE = re.compile(
    rf"""(?: {_DATE} [ ]?[-–—][ ]? (?:{_DATE}|{_UNKNOWN})
    | [?.… ]*+ [-–—][ ]? {_DATE}
    | (?:b|born|n|nasc|nac|\*)\.?[ ]? {_DATE}
    | (?:d|died|m|f|†)\.?[ ]? {_DATE}
    | (?:fl|active)\.?[ ]? {_DATE} )""",
    re.X | re.I,
)
"""`1901-1970`, `ca. 1850-`, `-1912`, `b. 1901`, `m. 1970` and `fl. 1920`."""
_ACTIVE_YEARS = 30
DATE_FIELDS = ("date", "data", "fecha", "year", "ano", "año")


class Life(NamedTuple):
    """Of a person or a body. One end may be unknown."""

    born: int | None
    died: int | None

    def holds(self, year: int) -> bool:
        return (self.born or year) <= year <= (self.died or year)

    def __str__(self) -> str:
        return f"{self.born or ''}-{self.died or ''}"


def life_in(text: str) -> Life | None:
    """If the text is just life dates."""
    if not (found := LIFE.fullmatch(text.strip(" ()[]"))):
        return None
    start, end, only_end, born, died, active = (int(year) if year else None for year in found.groups())
    if active:
        return Life(active - _ACTIVE_YEARS, active + _ACTIVE_YEARS)
    life = Life(start or born, end or only_end or died)
    return None if life.born and life.died and life.born > life.died else life


def year_of(date: object) -> int | None:
    """Of a date in any notation that has its year in full."""
    text = str(date)[:100]
    found = re.match(r"(?:1\d{3}|20\d\d)(?=[01]\d[0-3]\d(?!\d))", text) or _YEAR.search(
        text.replace(".", "/")
    )
    return int(found[0]) if found else None


def years_in(text: str) -> list[int]:
    return [int(year) for year in _YEAR.findall(text)]


def date_fields(fields: Mapping[str, object]) -> list[object]:
    """Whole dates come before years, whatever the order of the columns."""
    named = {str(name).strip().lower(): value for name, value in fields.items()}
    return [named[name] for name in DATE_FIELDS if name in named]


def document_year(fields: Mapping[str, object]) -> int | None:
    return next(filter(None, map(year_of, date_fields(fields))), None)
