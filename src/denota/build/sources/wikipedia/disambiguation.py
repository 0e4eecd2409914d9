"""Whether a page with text only lists the meanings of its title."""

import re

from denota.build.sources.wikipedia.markup import any_of
from denota.build.sources.wikipedia.page_types import PageTypes
from denota.build.sources.wikipedia.wikitext import Page
from denota.text.languages import language
from denota.text.normalize import without_qualifier
from denota.text.nouns import one_of

_OPENING = 300
_LONGEST_ENTRY = 250
_MOST_PROSE = 750
_ASIDE = re.compile(r"\([^()]*+\)")


class Disambiguations:
    def __init__(self, lang: str) -> None:
        self._wiki = wiki = language(lang).wiki
        self._page_types = PageTypes(lang)
        self._templates = frozenset(wiki.disambiguation_templates)
        self._template_pattern = any_of(wiki.disambiguation_templates)
        may, does, several = map(one_of, (wiki.may_refer, wiki.refers, wiki.several_meanings))
        self._verb = re.compile(rf"\b(?:(?P<may>{may})|{does})")
        # What may stand between the verb and the list: "to", "a los siguientes".
        self._list_follows = re.compile(
            rf"(?:,? \w{{1,3}}\b)?,? ?(?::|\n|$)|[^.:]{{0,30}}?\b{several}[^.:]{{0,80}}:"
        )
        self._choice_follows = re.compile(rf"[^.:]{{0,100}}: *+(?:\n|$)|[^.:]{{0,30}}?\b{several}")
        self._also = re.compile(rf"\b{one_of(wiki.also_words)}")
        self._statement = re.compile(rf"\w{{3}}\. | {one_of(wiki.kinds.copulas.split())}")

    def is_sure(self, title: str, page: Page) -> bool:
        return (
            title.endswith(self._wiki.disambiguation_suffix)
            or any(name in self._templates for name, _ in page.templates)
            or (self._opens_a_list(title, page.text) and not self._has_a_subject(title, page))
        )

    def is_likely(self, page: Page) -> bool:
        """A template that fits a pattern may do something else, as {{Italic disambiguation}} does."""
        return any(
            self._template_pattern.match(name) and name not in self._wiki.not_disambiguation_templates
            for name, _ in page.templates
        )

    def _opens_a_list(self, title: str, text: str) -> bool:
        opening = _ASIDE.sub("", text[: 2 * _OPENING]).lower()
        for verb in self._verb.finditer(opening, 0, _OPENING):
            before, end = opening[: verb.start()], verb.end()
            if not self._statement.search(before):
                if self._list_follows.match(opening, end) or (
                    verb["may"] and self._choice_follows.match(opening, end)
                ):
                    return True
            elif verb["may"] and self._list_follows.match(opening, end):
                # After a definition, only a verb that is said of the title itself: "Poul may refer to:".
                sentence = opening[:end].rpartition(". ")[2].rpartition("\n")[2].lstrip()
                if sentence.startswith(without_qualifier(title).lower()) or self._also.search(sentence):
                    return True
        return False

    def _has_a_subject(self, title: str, page: Page) -> bool:
        """Articles on broad terms open in the same words, and then go on in paragraphs."""
        prose = sum(len(line) for line in page.text.split("\n") if len(line) > _LONGEST_ENTRY)
        return (
            prose > _MOST_PROSE
            or any(name.startswith(self._wiki.infobox_prefix) for name, _ in page.templates)
            or self._page_types.type_of_sentence(title, page.text) is not None
        )
