"""What `denota link` wrote as JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from denota.documents import LinkedDocument, Mention
from denota.errors import DenotaError
from denota.formats.read.decoding import NotText
from denota.formats.read.jsonl import numbered_lines, parse_line
from denota.kb.schema import TYPES

_NUMBERS = {
    "start": int,
    "end": int,
    "page": int,
    "correction": int,
    "confidence": int | float,
    "lat": int | float,
    "lon": int | float,
}
_OTHERS = {"ocr": bool, "ids": list, "candidates": list, "explanation": dict}
_NEEDED = ("start", "end", "text", "type", "confidence")
_ADVICE = "Give a file that `denota link` wrote as JSON Lines."


def read_linked(path: Path) -> Iterator[LinkedDocument]:
    try:
        for number, line in numbered_lines(path):
            yield _parsed(line, f"{path}, line {number}")
    except NotText:
        raise DenotaError(f"{path} is not text. {_ADVICE}") from None


def _parsed(line: str, where: str) -> LinkedDocument:
    try:
        return _document(parse_line(line))
    except DenotaError as error:
        raise DenotaError(f"{where}: {error} {_ADVICE}") from None


def _document(value: Any) -> LinkedDocument:
    for name, kind in {"text": str, "mentions": list, "lang": str}.items():
        if not isinstance(value, dict) or not isinstance(value.get(name), kind):
            raise DenotaError(f"this is no linked document, since it lacks `{name}`.")
    extra = dict(value)
    key, lang, text = extra.pop("id", None), extra.pop("lang"), extra.pop("text")
    return LinkedDocument(
        key, lang, text, tuple(_mention(each, text) for each in extra.pop("mentions")), extra
    )


def _mention(value: Any, text: str) -> Mention:
    given = (
        {name: each for name, each in value.items() if each is not None} if isinstance(value, dict) else {}
    )
    if missing := [name for name in _NEEDED if name not in given]:
        raise DenotaError(f"a mention lacks `{missing[-1]}`.")
    for name, each in given.items():
        if name not in Mention.__dataclass_fields__:
            raise DenotaError(f"a mention has the unknown field `{name}`.")
        if _NUMBERS.get(name) is int and isinstance(each, float) and each.is_integer():
            given[name] = int(each)  # as a data frame leaves it
        elif not isinstance(each, (_NUMBERS | _OTHERS).get(name, str)):
            raise DenotaError(f"a mention's `{name}` cannot be {each!r:.50}.")
    try:
        mention = Mention.from_dict({"entity": None, **given})
    except (KeyError, TypeError):
        raise DenotaError(
            "a mention's `candidates` or `explanation` has other fields than Denota's."
        ) from None
    if mention.type not in TYPES or not all(isinstance(each, str) for each in mention.ids or ()):
        raise DenotaError(f"a mention's `type` must be one of {', '.join(TYPES)}, and its `ids` strings.")
    if not 0 <= mention.start < mention.end <= len(text) or text[mention.start : mention.end] != mention.text:
        raise DenotaError(
            f"{mention.text!r:.50} is not at {mention.start}–{mention.end}, as if the text was edited."
        )
    return mention
