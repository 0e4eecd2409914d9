"""Typed cells as text."""

import json
import math
from datetime import date, datetime, time
from typing import Any


def cell_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "TRUE" if value else "FALSE"
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < 1e21:
            return str(int(value))
        case float():
            return f"{value:.15g}"  # all that a spreadsheet shows
        case datetime() if value.time() == time() and not value.tzinfo:
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="replace")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=cell_text)
    return str(value)
