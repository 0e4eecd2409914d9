"""A document's date, as far as it can be told."""

import re
from calendar import monthrange
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from denota.formats.read.extracted import iso_date
from denota.text.dates import date_fields, year_of
from denota.text.languages import all_languages
from denota.text.normalize import fold

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?)[-/. ](\d\d?)[-/. ](\d{4})(?!\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
# With hours alone, it has the ten digits of a Unix time. Those start with 19 only from 2030.
_COMPACT = re.compile(r"(?!1[0-8]\d{8}(?!\d))([12]\d{3})(\d\d)(\d\d)(?:[0-2]\d(?:[0-5]\d){0,2})?(?!\d)")
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")
_CLOCK = re.compile(
    r"(?<![\d/-])\d\d?(?:(?:[:.]\d\d){0,2} ?(?:[ap]\.? ?m|h|hrs?|horas?|o.clock)\b|[:h]\d\d[^\s,]*)", re.I
)
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th|o)?")
_BETWEEN_PARTS = ("de", "del", "of", "the")


class Date(NamedTuple):
    iso: str | None  # 2024-03-31, 2024-03 or 2024
    unclear: str | None = None  # what was given, if some of that is lost


def date_of(fields: Mapping[str, object], day_first: bool | None = None) -> Date:
    """From the field that says most. `day_first` is how its column has 03/04/2024, if that is known."""
    dates = (_date(text, day_first) for text in _texts(fields))
    return max(dates, key=lambda date: len(date.iso or ""), default=Date(None))


def day_orders(fields: Mapping[str, object]) -> set[bool]:
    """The values of `day_first` that its date allows: both for 03/04/2024, and none for 2024-04-03."""
    for text in _texts(fields):
        if found := _YEAR_LAST.search(_CLOCK.sub(" ", text)):
            return {day_first for day_first in (True, False) if _year_last(found, day_first)}
    return set()


def widest_start(date: str) -> str:
    """A period from 2024-01-01 holds all of 2024's start, and so what is dated by that year alone."""
    return date.removesuffix("-01").removesuffix("-01")


def widest_end(date: str) -> str:
    """2024-12-31 ends 2024, and 2024-02-29 ends 2024-02."""
    year, month, day = [*map(int, date.split("-")), 0, 0][:3]
    if day and day < monthrange(year, month)[1]:
        return date
    return date[:4] if month == 12 else date[:7]


def _texts(fields: Mapping[str, object]) -> Iterator[str]:
    return filter(None, (str(each).strip()[:100] for each in date_fields(fields) if each is not None))


def _date(text: str, day_first: bool | None) -> Date:
    if whole := _whole(text, day_first):
        return Date(whole)
    year = year_of(text)
    return Date(str(year) if year else None, text)


def _whole(text: str, day_first: bool | None) -> str | None:
    if (found := _COMPACT.match(text)) and (date := iso_date("-".join(found.groups()))):
        return date
    if found := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), UTC).date().isoformat()
    if found := _YEAR_FIRST.search(text):
        return iso_date(f"{found[1]}-{found[3]}-{found[4]}")
    text = _CLOCK.sub(" ", text).strip()
    if found := _YEAR_LAST.search(text):
        readings = {_year_last(found, True), _year_last(found, False)} - {None}
        if len(readings) == 2:
            return None if day_first is None else _year_last(found, day_first)
        return next(iter(readings), None)
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return iso_date(f"{found[2]}-{found[1]}")
    return iso_date(text.removesuffix(".0")) or _in_words(text)


def _year_last(found: re.Match[str], day_first: bool) -> str | None:
    one, other, year = found.groups()
    return iso_date(f"{year}-{other}-{one}" if day_first else f"{year}-{one}-{other}")


def _in_words(text: str) -> str | None:
    words = [word for word in fold(text).split() if word not in _BETWEEN_PARTS]
    # The last, since a weekday comes first, and Spanish shortens martes as it does marzo.
    at = max((at for at, word in enumerate(words) if word in _months()), default=None)
    if at is None or not (year := year_of(text)):
        return None
    # The day stands beside its month. Any other number is an hour, or an issue's.
    beside = [*words[at + 1 : at + 2], *words[max(at - 1, 0) : at]]
    days = [found[1] for found in map(_DAY.fullmatch, beside) if found]
    return iso_date("-".join(map(str, [year, _months()[words[at]], *days[:1]])))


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
