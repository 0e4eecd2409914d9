"""The position of an article's subject, from coordinate templates and infobox fields."""

import html
import math
import re
from collections.abc import Iterator

from denota.build.sources.wikipedia.markup import any_of, field_key, template_arguments, template_name
from denota.build.sources.wikipedia.wikitext import Page
from denota.text.languages import language

Position = tuple[float, float]

_TEMPLATES = ("coord", "coords", "coordinates", "coor", "coor d*", "coor at d*", "coor title d*")
_INNER_TEMPLATE = re.compile(r"\{\{[^{}]{1,400}+\}\}")
_IN_TITLE = re.compile(r"t[ií]t(?:le|ulo)|display\s*+=\s*+(?:t|it|ti)\b", re.I)
_OTHER_GLOBE = re.compile(r"globe\s*+[:=]\s*+(?!earth)\w", re.I)
# How the names of the fields for degrees, minutes, seconds and hemisphere end.
_FIELD_ENDINGS = (
    ("d", "g", "deg", "degrees", ""),
    ("m", "min", "minutes"),
    ("s", "sec", "seconds"),
    ("ns", "ew", "p", "dir", "direction"),
)
_TOKEN = re.compile(r"-?\d++(?:[.,]\d++)?|[^\W\d_ºª]++")
_PARAMETERS = re.compile(r"_?[a-z]{3,10}:.*|<[^<>]*+>", re.S)
_MINUS = str.maketrans("−–‐", "---")
_COMPASS = {"n": "n", "s": "s", "e": "e", "w": "w", "north": "n", "south": "s", "east": "e", "west": "w"}
_LONGEST = 100


class Positions:
    def __init__(self, lang: str) -> None:
        wiki = language(lang).wiki
        self._template = any_of([*_TEMPLATES, *wiki.position_templates])
        self._compass = _COMPASS | wiki.compass
        self._both_fields = [
            field_key(name) for name in ("coordinates", "coords", "coor", *wiki.position_fields)
        ]
        self._axis_fields = [
            [[field_key(stem) + ending for ending in endings for stem in stems] for endings in _FIELD_ENDINGS]
            for stems in (
                ("lat", "latitude", *wiki.latitude_fields),
                ("lon", "long", "longitude", *wiki.longitude_fields),
            )
        ]

    def of(self, page: Page, infobox: str, fields: dict[str, str]) -> Position | None:
        for template in self._own_templates(page, infobox):
            if _OTHER_GLOBE.search(template):
                return None
            values = template_arguments(template)[0]
            # Some take the whole position as their first argument, and a caption after it.
            if position := self._pair(" ".join(values)) or self._pair("".join(values[:1])):
                return position
        if not fields or _OTHER_GLOBE.search(infobox):
            return None
        lat, lon = (
            self._tokens(" ".join(next(filter(None, map(fields.get, names)), "") for names in parts))
            for parts in self._axis_fields
        )
        written = (self._pair(fields[name]) for name in self._both_fields if name in fields)
        return _on_earth(lat, lon) or next(filter(None, written), None)

    def _own_templates(self, page: Page, infobox: str) -> Iterator[str]:
        """Any other is of something that the article only mentions."""
        yield from (
            box for name, box in page.templates if self._template.match(name) and _IN_TITLE.search(box)
        )
        yield from (
            box for box in _INNER_TEMPLATE.findall(infobox) if self._template.match(template_name(box))
        )

    def _tokens(self, written: str) -> list[str]:
        text = _PARAMETERS.sub("", html.unescape(written[:_LONGEST]).lower()).translate(_MINUS)
        return [self._compass.get(token, token) for token in _TOKEN.findall(text)]

    def _pair(self, written: str) -> Position | None:
        tokens = self._tokens(written)
        if len(tokens) == 2:
            return _on_earth(tokens[:1], tokens[1:])
        if tokens and tokens[0] in ("n", "s"):
            middle = next((at for at, token in enumerate(tokens) if token in ("e", "w")), 0)
        else:
            middle = next((at + 1 for at, token in enumerate(tokens) if token in ("n", "s")), 0)
        return _on_earth(tokens[:middle], tokens[middle:])


def _on_earth(lat_tokens: list[str], lon_tokens: list[str]) -> Position | None:
    try:
        lat, lon = _degrees(lat_tokens, "n", "s"), _degrees(lon_tokens, "e", "w")
    except ValueError:
        return None
    return (round(lat, 5), round(lon, 5)) if abs(lat) <= 90 and abs(lon) <= 180 else None


def _degrees(tokens: list[str], positive: str, negative: str) -> float:
    """Raises ValueError unless the tokens are one to three numbers, with or without their hemisphere."""
    whole, *parts = (float(token.replace(",", ".")) for token in tokens if token not in (positive, negative))
    if len(parts) > 2 or not all(0 <= part <= 60 for part in parts):
        raise ValueError(tokens)
    size = abs(whole) + sum(part / 60.0**step for step, part in enumerate(parts, 1))
    return -size if negative in tokens else math.copysign(size, whole)
