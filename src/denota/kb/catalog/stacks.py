"""Which of the user's KBs a document is linked against, by its language."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from denota.documents import Document
from denota.kb.built import BuiltKb, blaming_damage
from denota.kb.catalog.installed import WIKIPEDIAS_TO_GET
from denota.kb.catalog.naming import Address, KbNames, addresses, distinct, with_wikipedias
from denota.kb.catalog.opening import Stack, open_part
from denota.kb.catalog.placed import StackedKb
from denota.text.detection import supported_language
from denota.text.languages import language_codes
from denota.text.normalize import CleanText


class Stacks:
    """A `Stack` for each language. The named KBs are opened at once, and a Wikipedia of the default's when needed.

    With `by_language`, a named KB that has a language serves only that one.
    """

    def __init__(self, names: KbNames, *, by_language: bool = False) -> None:
        given = addresses(names)
        self.names = [each.portable for each in given]
        # Absolute, because the working folder may change before a language is opened.
        self._named = [replace(each, folder=each.folder.absolute()) for each in given]
        self._parts: dict[Path, StackedKb] = {
            each.folder.resolve(): open_part(each) for each in distinct(given)
        }
        self.parts = [self._part(each) for each in distinct(self._named)]
        self.wikipedias = {code: wiki for each in given for code, wiki in each.wikipedias().items()}
        self._by_layers: dict[tuple[Address, ...], Stack] = {}
        self._by_language: dict[str, Stack] = {}
        self._opening = threading.Lock()

        self._own_language = {each: self._part(each).lang if by_language else None for each in self._named}
        langs = sorted(dict.fromkeys(self._own_language.values()), key=lambda lang: lang is None)
        self.as_named = {lang: self._stack(self._named_for(lang)) for lang in langs}
        """Without the default's Wikipedias. None is for any other language."""
        self.lang = self._likeliest_language()
        """Of a text that does not tell its own."""

    def for_language(self, lang: str) -> Stack:
        if lang not in self._by_language:
            wikipedia = [self.wikipedias[lang]] if lang in self.wikipedias else self._well_known_for(lang)
            with self._opening:
                self._by_language[lang] = self._stack(with_wikipedias(self._named_for(lang), wikipedia))
        return self._by_language[lang]

    def each(self, first: str | None = None) -> Iterator[Stack]:
        """Enough of them to hold every entity. Each is opened only when it is reached."""
        seen = set()
        langs = [first, *sorted(self.languages, key=lambda each: each != self.lang)]
        without_wikipedia = next((each for each in language_codes() if self.lacks_wikipedia(each)), None)
        for lang in filter(None, [*langs, without_wikipedia]):
            if (stack := self.for_language(lang)) not in seen:
                seen.add(stack)
                yield stack

    @property
    def languages(self) -> list[str]:
        """Those that have KBs of their own, or else the likeliest."""
        return list(dict.fromkeys(filter(None, [*self.as_named, *self.wikipedias]))) or [self.lang]

    def language_of(self, document: Document) -> str:
        """Raises for a text in none of Denota's languages."""
        return document.lang or supported_language(CleanText(document.text).text, default=self.lang)

    def lacks_wikipedia(self, lang: str) -> bool:
        """Whether `denota get` would bring this language the first wiki among its layers."""
        return lang in WIKIPEDIAS_TO_GET and lang not in self.wikipedias and bool(self._well_known_for(lang))

    def _well_known_for(self, lang: str) -> list[Address]:
        """Not beside a wiki of the user's in that language, which has the same people under its own titles."""
        has_wiki = any(part.lang == lang and part.built.manifest.counts.get("links") for part in self.parts)
        return [] if has_wiki else [known for each in self._named for known in each.well_known()]

    def blaming_damage(self) -> AbstractContextManager[None]:
        def opened_by_then() -> Iterator[BuiltKb]:
            yield from [folder for part in list(self._parts.values()) for folder in part.folders]

        return blaming_damage(opened_by_then())

    def _named_for(self, lang: str | None) -> list[Address]:
        """That language's and those of none. Where that leaves no KB, the first one's language's."""
        fitting = [each for each in self._named if self._own_language[each] in (lang, None)]
        return fitting or self._named_for(self._own_language[self._named[0]])

    def _likeliest_language(self) -> str:
        if self.wikipedias and not any(part.lang for part in self.parts):
            return "en" if "en" in self.wikipedias else next(iter(self.wikipedias))
        return next(iter(self.as_named.values())).kb.lang or "en"

    def _stack(self, kbs: list[Address]) -> Stack:
        layers = tuple(distinct(kbs))
        if layers not in self._by_layers:
            self._by_layers[layers] = Stack(layers, self._part)
        return self._by_layers[layers]

    def _part(self, address: Address) -> StackedKb:
        """Every language reads the same opened files."""
        folder = address.folder.resolve()
        if folder not in self._parts:
            self._parts[folder] = open_part(address)
        return replace(self._parts[folder], address=address)
