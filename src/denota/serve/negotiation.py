"""Which format a request asks for."""

from collections.abc import Iterable
from contextlib import suppress

import mimeparse
from fastapi import HTTPException


def accepted(accept: str, media_types: Iterable[str]) -> str:
    """The one to answer with. The first is the default."""
    offered = list(media_types)
    with suppress(ValueError):
        # Between equals, mimeparse takes the last.
        if best := mimeparse.best_match(offered[::-1], accept.strip().lower() or "*/*"):
            return str(best)
    raise HTTPException(406, f"Nothing here fits `Accept`. Ask for one of {', '.join(offered)}.")
