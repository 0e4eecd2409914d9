"""A language's frames: sentences with slots for names. text/languages/en/frames.toml gives their notation."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from denota.errors import DenotaError
from denota.text.languages import Language

_LAYOUTS = Path(__file__).with_name("layouts.toml")
_TOKEN = re.compile(r">\*|[<>|\[\]]|\{[^{}]+\}|\$[a-z_]+|\$|[^<>|\[\]{$]+|\{")
_SLOT = re.compile(r"([+^]?)([a-z_]+)(\d?)(?:@([A-Z,]+))?((?:\.[a-z]+)*)")
_ESCAPES = {r"\n": "\n", r"\t": "\t", "¦": "|", "‹": "<", "›": ">"}


class Slot(NamedTuple):
    role: str
    number: str  # tells two names of one role apart
    countries: tuple[str, ...]
    path: tuple[str, ...]  # from the role's name to another: its region, its surname
    with_article: bool
    in_capitals: bool


class Choice(NamedTuple):
    options: tuple["Pattern", ...]
    by_gender: bool = False
    repeated: bool = False


class Phrase(NamedTuple):
    name: str


class LikeWord(NamedTuple):
    """An ordinary word that is used as this one is, and that is also a name."""

    word: str


Pattern = tuple[str | range | Slot | Choice | Phrase | LikeWord, ...]


@dataclass(frozen=True)
class Frames:
    frames: dict[str, list[str]]  # by group
    phrases: dict[str, str] = field(default_factory=dict)
    fixed: dict[str, str] = field(default_factory=dict)  # phrases that stay the same all through a frame
    names: dict[str, dict[str, str]] = field(default_factory=dict)  # made from parts, by type and role
    people: list[str] = field(default_factory=lambda: ["en_US"])  # Faker's locales
    attention: dict[str, float] = field(default_factory=dict)  # that a country gets, where most get 1
    by_district: list[str] = field(default_factory=list)  # countries whose towns are told apart by district
    prepositions: str = ""  # after which a place has its article
    articles: dict[str, str] = field(default_factory=dict)  # each with its places
    country_articles: dict[str, str] = field(default_factory=dict)  # of the other countries, by their ending
    sounds: list[list[str]] = field(default_factory=list)  # a word, what it becomes, and before which letters
    club_words: str = ""
    firm_words: str = ""
    sport_words: str = ""


@cache
def frames_of(lang: Language) -> Frames | None:
    path = lang.folder / "frames.toml"
    if not path.exists():
        return None
    try:
        data: dict[str, Any] = tomllib.loads(path.read_text("utf-8-sig"))
        for table, shared in tomllib.loads(_LAYOUTS.read_text("utf-8")).items():
            data[table] = shared | data.get(table, {})
        data["frames"] = {group: lines.strip().splitlines() for group, lines in data["frames"].items()}
        return Frames(**data)
    except (ValueError, TypeError, AttributeError) as error:
        raise DenotaError(f"{path} cannot be read as frames: {error}.") from error


@cache
def parsed(frame: str) -> Pattern:
    try:
        options, _ = _options(iter(_TOKEN.findall(frame.strip("\n").replace("\n", "|"))), ("",))
    except ValueError as error:
        raise DenotaError(f"The frame {frame!r} has {error}.") from error
    return options[0] if len(options) == 1 else (Choice(options),)


def _options(tokens: Iterator[str], ends: tuple[str, ...]) -> tuple[tuple[Pattern, ...], str]:
    """The alternatives up to one of `ends`, and which one it was."""
    options: list[Pattern] = [()]
    while (token := next(tokens, "")) not in ends:
        if token in ("", ">", ">*", "]", "{"):
            raise ValueError("a bracket without its partner")
        if token == "|":
            options.append(())
        elif token in "<[":
            inner, end = _options(tokens, (">", ">*") if token == "<" else ("]",))
            options[-1] += (Choice(inner, by_gender=token == "[", repeated=end == ">*"),)
        else:
            options[-1] += (_leaf(token),)
    return tuple(options), token


def _leaf(token: str) -> str | range | Slot | Phrase | LikeWord:
    if token.startswith("$") and token != "$":
        return Phrase(token[1:])
    if not token.startswith("{"):
        for escape, sign in _ESCAPES.items():
            token = token.replace(escape, sign)
        return token
    if token.startswith("{~"):
        return LikeWord(token[2:-1])
    if numbers := re.fullmatch(r"\{(\d+)-(\d+)\}", token):
        return range(int(numbers[1]), int(numbers[2]) + 1)
    if not (slot := _SLOT.fullmatch(token[1:-1])):
        raise ValueError(f"the faulty slot {token}")
    sign, role, number, countries, path = slot.groups("")
    codes, steps = tuple(filter(None, countries.split(","))), tuple(path.split(".")[1:])
    return Slot(role, number, codes, steps, with_article=sign == "+", in_capitals=sign == "^")
