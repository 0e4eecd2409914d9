"""Python's values as the cells of a table."""

import math
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime
from decimal import Decimal
from itertools import count
from typing import Any

from denota.support.cells import join_items
from denota.support.safe import to_json
from denota.text.normalize import without_surrogates

Cell = str | bool | int | float | date | None


# Excel would show more than 11 digits before the point with an exponent.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]*[1-9])?")


def is_plain_number(text: str) -> bool:
    """Whether Excel, which has 15 digits, keeps it as it is written. `12.5` is one, and `007` and `1.10` are not."""
    return _PLAIN_NUMBER.fullmatch(text) is not None and f"{float(text):.15g}" == text


def flat(value: Any) -> Any:
    """A list of strings as an entity file has it, and anything else that nests as JSON."""
    if not isinstance(value, list | tuple | dict):
        return value
    is_items = not isinstance(value, dict) and all(isinstance(item, str) for item in value)
    return join_items(value) if is_items else to_json(value)


def typed(value: Any) -> Cell:
    """For a format whose cells have types. What it has no type for is text."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(value)
    if isinstance(value, Decimal) and value.is_finite() and Decimal(str(float(value))) == value:
        return float(value)
    if isinstance(value, date):
        return value.isoformat() if isinstance(value, datetime) and value.tzinfo else value
    return without_surrogates(value if isinstance(value, str) else str(flat(value)))


def distinct(names: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """For a format that knows a column by its name. A second `city` becomes `city_2`."""
    names = list(names)
    taken = set(map(key, names))
    numbers: dict[str, count[int]] = {}
    found = []
    for name in names:
        if key(name) in numbers:
            numbered = (f"{name}_{number}" for number in numbers[key(name)])
            found.append(next(each for each in numbered if key(each) not in taken))
            taken.add(key(found[-1]))
        else:
            numbers[key(name)] = count(2)
            found.append(name)
    return found
