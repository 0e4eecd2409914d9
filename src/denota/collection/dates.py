"""A document's date, as far as it can be told."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache

from denota.languages import all_languages
from denota.read.extracted import iso_date
from denota.text.dates import date_fields, year_of
from denota.text.normalize import fold

_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")
_CLOCK = re.compile(r"\d\d?[:h]\d\d\S*")


def date_of(fields: Mapping[str, object]) -> tuple[str | None, str | None]:
    """2024-03-31, 2024-03 or 2024, and what was given if some of that is lost."""
    for given in date_fields(fields):
        if text := str(given if given is not None else "").strip()[:100]:
            whole = _whole(text)
            year = year_of(text)
            return whole or (str(year) if year else None), None if whole else text
    return None, None


def _whole(text: str) -> str | None:
    if found := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC).date().isoformat()
    if (found := _YEAR_FIRST.match(text)) and (found[2] or len(found[0]) == 8):
        return iso_date(f"{found[1]}-{found[3]}-{found[4]}")
    if found := _YEAR_LAST.match(text):
        one, other, year = found.groups()
        readings = {iso_date(f"{year}-{one}-{other}"), iso_date(f"{year}-{other}-{one}")} - {None}
        return readings.pop() if len(readings) == 1 else None
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return iso_date(f"{found[2]}-{found[1]}")
    return iso_date(text.removesuffix(".0")) or _in_words(text)


def _in_words(text: str) -> str | None:
    words = fold(_CLOCK.sub(" ", text)).split()
    # The last, since a weekday comes first, and Spanish shortens martes as it does marzo.
    months = [_months()[word] for word in words if word in _months()][-1:]
    days = [found[1] for word in words if (found := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th|o)?", word))]
    year = year_of(text)
    return iso_date("-".join(map(str, [year, *months, *days[:1]]))) if year and months else None


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        fold(name): number
        for language in all_languages()
        for locale in language.locales
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=locale).items()
    }
