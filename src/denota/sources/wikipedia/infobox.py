"""An article's type, position, population and area, from its templates and categories."""

import fnmatch
import html
import re
from collections.abc import Iterable

from denota.languages import language
from denota.sources.records import Record
from denota.sources.wikipedia.markup import template_arguments
from denota.sources.wikipedia.wikitext import Page

_NUMBER = re.compile(r"\d{1,12}(?:[.,]\d{1,12}|\s\d{3}(?!\d)){0,6}")
_NUMBER_TEMPLATE = re.compile(
    r"\{\{\s*+(?:fmtn|formatnum|nts|número|unidad)\s*+[|:]([^{}|]*+)[^{}]*+\}\}", re.I
)
_OTHER_TEMPLATE = re.compile(r"\{\{[^{}]*+\}\}")
_COORD = re.compile(r"\{\{\s*+coord\s*+\|[^{}]{1,400}+\}\}", re.I)
# Degrees, minutes, seconds and hemisphere, for the latitude and then the longitude.
_POSITION_FIELDS = (
    ("latd latm lats latns", "longd longm longs longew"),
    ("latg latm lats latp", "long lonm lons lonp"),
    ("latitude", "longitude"),
)
_HEMISPHERES = {"N": 1, "S": -1, "E": 1, "L": 1, "W": -1, "O": -1}


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(pattern) for pattern in patterns) or "(?!)", re.I)


class Infoboxes:
    def __init__(self, lang: str) -> None:
        self._wiki = wiki = language(lang).wiki
        self._types: dict[str, re.Pattern[str]] = {
            name: _any_of(patterns) for name, patterns in wiki.infoboxes.items()
        }
        self._disambiguation = _any_of(wiki.disambiguation_templates)
        self._person_category = _any_of(wiki.person_categories)

    def is_disambiguation(self, page: Page) -> bool:
        return any(self._disambiguation.match(name) for name, _ in page.templates)

    def describe(self, record: Record, page: Page) -> None:
        prefix = self._wiki.infobox_prefix
        name, box = next(((name, box) for name, box in page.templates if name.startswith(prefix)), ("", ""))
        fields = {key: value for key, value in template_arguments(box)[1].items() if value}
        record.lat, record.lon = _position(page, box, fields) or (None, None)
        record.population = self._amount(fields, dict.fromkeys(self._wiki.population_fields, 1), whole=True)
        record.area = self._amount(fields, self._wiki.area_fields, whole=False)
        record.type = self._type(name.removeprefix(prefix), fields, page)

    def _type(self, kind: str, fields: dict[str, str], page: Page) -> str | None:
        for name, pattern in self._types.items():
            if pattern.match(kind):
                return name
        born = any(field in fields for field in self._wiki.person_fields)
        if born or any(self._person_category.match(category) for category in page.categories):
            return "PER"
        return "ORG" if kind in self._wiki.person_or_band else None

    def _amount(self, fields: dict[str, str], units: dict[str, float], *, whole: bool) -> float | None:
        for field, unit in units.items():
            number = parse_number(fields.get(field, ""), self._wiki.decimal_mark, whole=whole)
            if number is not None:
                return number * unit
        return None


def parse_number(value: str, decimal_mark: str, *, whole: bool) -> float | None:
    """Editors write both raw numbers and their language's own form. `whole` says that 41.200 is no fraction."""
    value = _OTHER_TEMPLATE.sub(" ", _NUMBER_TEMPLATE.sub(r"\1", html.unescape(value[:300])))
    found = _NUMBER.search(value)
    if not found:
        return None
    number = "".join(found[0].split())
    *groups, last = re.split("[.,]", number)
    marks = re.findall("[.,]", number)
    if not marks:
        return float(last)
    lone_mark_groups = len(last) == 3 and (whole or marks[0] not in (".", decimal_mark))
    grouping = marks[-1] == marks[0] if len(marks) > 1 else lone_mark_groups
    return float("".join(groups) + ("" if grouping else ".") + last)


def _position(page: Page, infobox: str, fields: dict[str, str]) -> tuple[float, float] | None:
    titled = [box for name, box in page.templates if name == "coord" and "title" in box]
    for template in [*titled, *_COORD.findall(infobox)]:
        if re.search(r"globe:(?!earth)", template, re.I):
            return None
        values = [value for value in template_arguments(template)[0] if value and ":" not in value]
        middle = next((at + 1 for at, value in enumerate(values) if value.upper() in _HEMISPHERES), 1)
        if position := _on_earth(values[:middle], values[middle:]):
            return position
    for both in _POSITION_FIELDS:
        lat, lon = ([fields[name] for name in names.split() if name in fields] for names in both)
        if both[0].split()[0] in fields and (position := _on_earth(lat, lon)):
            return position
    return None


def _on_earth(lat_parts: list[str], lon_parts: list[str]) -> tuple[float, float] | None:
    try:
        lat, lon = _degrees(lat_parts), _degrees(lon_parts)
    except (ValueError, IndexError):
        return None
    return (round(lat, 5), round(lon, 5)) if abs(lat) <= 90 and abs(lon) <= 180 else None


def _degrees(parts: list[str]) -> float:
    numbers = [float(part.replace(",", ".")) for part in parts if part.upper() not in _HEMISPHERES]
    sign = -1 if parts[0].startswith("-") else _HEMISPHERES.get(parts[-1].upper(), 1)
    return sign * (abs(numbers[0]) + sum(n / 60.0**step for step, n in enumerate(numbers[1:3], 1)))
