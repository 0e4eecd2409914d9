"""Keep users' text as text wherever it is written."""

import json
import re
from typing import Any

_WEB_URL = re.compile(r"https?://[^\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", re.I)
# Lone surrogates cannot be encoded, and some readers break lines at the others.
_ESCAPED_IN_JSON = re.compile("[\ud800-\udfff\x7f-\x9f\u2028\u2029]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def without_controls(text: str) -> str:
    """Control characters would be commands to a terminal. Each becomes one character, to keep offsets."""
    return _CONTROL.sub(lambda found: " " if found[0] == "\r" else "\ufffd", text)


def web_url(url: str | None) -> str | None:
    """Only these may become links: `javascript:` and its kin may not."""
    return url if url and _WEB_URL.fullmatch(url) else None


def to_json(value: Any) -> str:
    return _ESCAPED_IN_JSON.sub(
        lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False)
    )


def xml_text(text: str) -> str:
    """XML cannot hold these characters, or a terminal would obey them. One stands in for each, so offsets hold."""
    return _NOT_IN_XML.sub("\ufffd", text)
