"""The role that the words beside a person's name give them: "Senator Ann Lee", "Ann Lee, chief executive of Acme,"."""

import re
from functools import cache
from itertools import takewhile

from denota.text.languages import language
from denota.text.nouns import Nouns

_REACH = 90  # characters
_TOKEN = re.compile(r"\w+(?:[-&'’.]\w+)*(?:(?<=\b[A-Za-z]{3})\.(?= [A-Z]| $))?|\S")
_ASIDE = re.compile(r" ?\([^()]*\)")
_CLOSES_APPOSITION = re.compile(r"(?: ?\([^()]*\))? ?(?:[,.;:)–—]|\s*$)")
_UNLISTED_ADJECTIVES = 2


class RoleReader:
    def __init__(self, code: str) -> None:
        lang = language(code)
        roles, words = lang.kinds.roles, lang.wiki.kinds
        listed = " ".join([roles.get("nouns", ""), words.nouns.get("PER", ""), words.trades])
        self._nouns, self._head_comes_last = Nouns(lang, {"PER": listed}), words.head_comes_last
        self._before_noun, self._after_noun, self._links, self._not_roles = (
            frozenset(roles.get(name, "").split())
            for name in ("before_noun", "after_noun", "links", "not_roles")
        )
        self._articles = lang.articles | set(words.indefinite_articles.split())
        self._in_names = self._links | lang.articles
        self._conjunctions = lang.conjunctions

    def role(self, text: str, start: int, end: int, sentence_start: int, sentence_end: int) -> str | None:
        before = text[max(start - _REACH, sentence_start) : start]
        after = text[end : min(end + _REACH, sentence_end)]
        return self._role_before(before, after) or self._role_after(after)

    def _role_before(self, before: str, after: str) -> str | None:
        words = _TOKEN.findall(before)
        if has_comma := words[-1:] == [","]:
            # In "Para o presidente, Lula mente", the name is the subject.
            if not _CLOSES_APPOSITION.match(after):
                return None
            words.pop()
        for noun in reversed(range(len(words))):
            if self._is_noun(words[noun]) and self._end_of_role(words, noun) == len(words):
                first = self._start_of_role(words, noun)
                # Without an article or what they head, "said the director, Ann Lee," may be any word: "In general, Lee,"
                is_plain = (
                    not has_comma or noun < len(words) - 1 or self._is_article(words[first - 1 : first])
                )
                return self._as_role(words, first, noun, len(words)) if is_plain else None
        return None

    def _role_after(self, after: str) -> str | None:
        words = _TOKEN.findall(_ASIDE.sub("", after)) if after.lstrip()[:1] in (",", "(") else []
        if words[:1] != [","]:
            return None
        at = 1 + self._is_article(words[1:2])
        skippable = _UNLISTED_ADJECTIVES if self._head_comes_last and at == 2 else 0
        while at < len(words) - 1 and not self._is_head(words[at], words[at + 1]):
            skippable -= words[at].lower() not in self._before_noun
            if skippable < 0 or not words[at][0].isalpha():
                return None
            at += 1
        if at >= len(words) or not self._is_noun(words[at]):
            return None
        end = self._end_of_role(words, at)
        # In "Lee, the director resigned" it is no apposition, and in "Lee, Senator Ek" or "Lee, the mayor, Bo Ek," not hers.
        following = words[end : end + 2]
        if following and following[0] not in (",", ".", ";", ":", ")", *self._conjunctions):
            return None
        if following[:1] == [","] and "".join(following[1:]).istitle():
            return None
        return self._as_role(words, self._start_of_role(words, at), at, end)

    def _is_head(self, word: str, following: str) -> bool:
        return self._is_noun(word) and not (self._head_comes_last and self._is_noun(following))

    def _is_noun(self, word: str) -> bool:
        word = word.lower()
        parts = [
            each for each in word.split("-") if each not in self._before_noun and each not in self._after_noun
        ]
        return word not in self._not_roles and (word in self._nouns or "-".join(parts) in self._nouns)

    def _is_article(self, words: list[str]) -> bool:
        return "".join(words).lower() in self._articles

    def _start_of_role(self, words: list[str], noun: int) -> int:
        return noun - len(
            list(takewhile(lambda each: each.lower() in self._before_noun, reversed(words[:noun])))
        )

    def _end_of_role(self, words: list[str], noun: int) -> int:
        """After its adjectives, and the name of what it is of: "deputado federal", "ministro da Casa Civil"."""
        end = (
            noun + 1 + len(list(takewhile(lambda each: each.lower() in self._after_noun, words[noun + 1 :])))
        )
        if "".join(words[end : end + 1]) in self._links:
            name = list(takewhile(lambda each: each[0].isupper() or each in self._in_names, words[end:]))
            end += max((at + 1 for at, each in enumerate(name) if each[0].isupper()), default=0)
        return end

    def _as_role(self, words: list[str], first: int, noun: int, end: int) -> str:
        link = next((at for at in range(noun, end) if words[at] in self._links), end)
        own = (each if each.isupper() and len(each) <= 3 else each.lower() for each in words[first:link])
        return " ".join([*own, *words[link:end]])


role_reader = cache(RoleReader)
