"""Manners of writing: each rewrites a text's pieces, and leaves their answers true."""

import re
from collections.abc import Callable
from dataclasses import replace

from denota.text.normalize import fold, name_key
from denota.train.generation.fillers import Filler, Unfilled
from denota.train.generation.scene import Cast
from denota.train.rewrite import unaccented, with_slip

Manner = Callable[[list[Filler], Cast], list[Filler]]

_LEAST_MISTYPED_LETTERS, _LEAST_MISTYPED_SIZE = 7, 20_000


def _each(pieces: list[Filler], change: Callable[[str], str], names: bool, rest: bool) -> list[Filler]:
    return [
        replace(each, text=change(each.text)) if (names if each.type else rest) else each for each in pieces
    ]


def as_written(pieces: list[Filler], cast: Cast) -> list[Filler]:
    return pieces


def in_capitals(pieces: list[Filler], cast: Cast) -> list[Filler]:
    return _each(pieces, str.upper, names=True, rest=True)


def names_in_capitals(pieces: list[Filler], cast: Cast) -> list[Filler]:
    return _each(pieces, str.upper, names=True, rest=False)


def in_lower_case(pieces: list[Filler], cast: Cast) -> list[Filler]:
    return _each(pieces, str.lower, names=True, rest=True)


def in_headline_case(pieces: list[Filler], cast: Cast) -> list[Filler]:
    small = cast.lang.stop_words if cast.chance.random() < 0.7 else frozenset()

    def raised(word: re.Match[str]) -> str:
        return word[0] if word[0] in small and len(word[0]) < 4 else word[0][0].upper() + word[0][1:]

    return _each(pieces, lambda text: re.sub(r"(?<![\w'’])\w+", raised, text), names=False, rest=True)


def without_accents(pieces: list[Filler], cast: Cast) -> list[Filler]:
    return _each(pieces, unaccented, names=True, rest=True)


def unpunctuated(pieces: list[Filler], cast: Cast) -> list[Filler]:
    """As a post reads once its line ends are lost."""
    gap = cast.chance.choice(["  ", "  ", " ", "   ", "\n"])
    return _each(pieces, lambda text: re.sub(r"[.!]$", "", re.sub(r"[.!] |\n+", gap, text)), False, True)


def mistyped(pieces: list[Filler], cast: Cast) -> list[Filler]:
    """One of its longer names of places, into something that names nothing."""
    chance = cast.chance
    places = [
        at
        for at, each in enumerate(pieces)
        if each.type == "LOC"
        and each.answer.entity is not None
        and len(each.text) >= _LEAST_MISTYPED_LETTERS
        and cast.atlas.place(each.row).size >= _LEAST_MISTYPED_SIZE
    ]
    if not places:
        raise Unfilled
    chosen = chance.choice(places)
    name = pieces[chosen].text
    typo = with_slip(name, chance)
    if typo.istitle() != name.istitle() or len(cast.kb.named(name_key(typo))):
        raise Unfilled
    return [replace(each, text=typo) if at == chosen else each for at, each in enumerate(pieces)]


def shortened(pieces: list[Filler], cast: Cast) -> list[Filler]:
    """With the words of places' names in their other forms: St for Saint, and Saint for St."""
    chance, forms, meant_by = cast.chance, cast.lang.short_forms, cast.atlas.meant_by
    stop = "." if chance.random() < 0.65 else ""

    def other_form(word: re.Match[str]) -> str:
        folded = fold(word[0])
        if shorts := [short for short, long in forms.items() if long == folded]:
            short = chance.choice(shorts)
            return short.title() + (stop or "." * (len(short) == 1))
        is_short = word[0].endswith(".") and len(folded) > 1 and folded in forms
        return forms[folded].title() if is_short else word[0]

    written: list[Filler] = []
    for piece in pieces:
        text = piece.text
        if piece.type == "LOC" and " " in text:
            text = re.sub(r"(?<!\S)[^\W\da-z]\w*\.?(?!\S)", other_form, text)
            if meant_by(text) not in (None, meant_by(piece.text), piece.row):
                raise Unfilled
        elif written and written[-1].text.endswith("."):
            text = text.removeprefix(".")
        written.append(replace(piece, text=text))
    if written == pieces:
        raise Unfilled
    return written
