"""The keys of many names at once, in a fraction of the time that they take one by one."""

import re
from collections.abc import Sequence
from functools import cache

from denota.text.normalize import fold, name_key

_APART = "\n"
_DROPPED = bytes(code for code in range(128) if not fold(chr(code)) and chr(code) != _APART)
_NOT_ASCII = re.compile(r"([^\x00-\x7f])")


def name_keys(names: Sequence[str]) -> list[str]:
    """What a character gives to a key does not depend on its neighbours, so the names can be joined."""
    joined = _APART.join(names).encode("utf-8", "surrogatepass").lower().translate(None, _DROPPED)
    pieces = _NOT_ASCII.split(joined.decode("utf-8", "surrogatepass"))
    pieces[1::2] = map(_letters, pieces[1::2])
    if len(keys := "".join(pieces).split(_APART)) != len(names):
        return list(map(name_key, names))
    return [key or name_key(name) for key, name in zip(keys, names, strict=True)]


@cache
def _letters(character: str) -> str:
    return fold(character).replace(" ", "")
