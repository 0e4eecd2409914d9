"""Put a self-contained page together from the files under web/."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from denota.support.safe import to_json

WEB = Path(__file__).parent.parent / "web"
_SLOT = re.compile(r"\{\{(digest|style|script|data|photos)\}\}")


def assemble(template: str, styles: Sequence[str], scripts: Sequence[str], data: Mapping[str, Any]) -> str:
    """Files are named by their paths under web/. The scripts become one module, in the order given.

    The template's slots, as page.html has them, are {{style}}, {{script}}, {{digest}} (the script's SHA-256, for the
    Content-Security-Policy) and {{data}}, which dom.js reads as `boot`. With map.js, `boot.world` is the outline.
    {{photos}} lets that policy load images from Wikimedia, if `data` has `photos`.
    """
    script = "\n".join(map(read_asset, scripts))
    if "map.js" in scripts:
        data = {**data, "world": read_asset("world.txt").replace("\n", "")}
    slots = {
        "digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "style": "\n".join(map(read_asset, styles)),
        "script": script,
        "photos": " https://*.wikimedia.org" if data.get("photos") else "",
        "data": to_json(data).replace("<", "\\u003c"),
    }
    # In one pass, so that no slot is ever looked for in users' text.
    return _SLOT.sub(lambda found: slots[found[1]], read_asset(template))


def read_asset(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")
