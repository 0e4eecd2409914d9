"""MediaWiki's rules for what a link points at."""

import html
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

from denota.text.languages import language

_STANDARD_NAMESPACES = "media special talk user project wikipedia file image mediawiki template help category"
_SISTER_PROJECTS = """
w wikt q b n s v voy c d m f mw meta commons species wikidata wiktionary wikisource wikiquote wikibooks wikinews
wikiversity wikivoyage wikispecies wikimedia foundation wmf phab incubator outreach toollabs tools bugzilla
doi hdl arxiv rfc imdbname imdbtitle google iarchive oeis simple nost
"""
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z]+){0,2}")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_SPACES = re.compile("[ _\u00a0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+")
_ILLEGAL = re.compile(r"[<>\[\]{}|\x00-\x1f]|~~~|(^|/)\.\.?(/|$)")
_LONGEST_TITLE = 255
# Most targets need no more than their capital.
_REGULAR = re.compile(r"[A-Za-z0-9][-A-Za-z0-9À-ſ–,.'()]*+(?: [-A-Za-z0-9À-ſ–,.'()]++)*+")


class Titles:
    def __init__(self, lang: str, namespaces: Iterable[str] = ()) -> None:
        wiki = language(lang).wiki
        self.files = _folded(["file", "image", *wiki.file_namespaces])
        self.categories = _folded(["category", *wiki.category_namespaces])
        named = _folded([*_STANDARD_NAMESPACES.split(), *wiki.other_namespaces, *namespaces])
        named |= self.files | self.categories
        self._elsewhere = named | {f"{name} talk" for name in named} | set(_SISTER_PROJECTS.split())
        self._own = {lang, *wiki.own_prefixes}

    def article(self, target: str) -> str | None:
        """The article that a link target names. None for another namespace or wiki, or the same page."""
        if len(target) <= _LONGEST_TITLE // 3 and _REGULAR.fullmatch(target):
            return target[0].upper() + target[1:]
        if "&" in target or "%" in target:
            target = unquote(html.unescape(target))
        if not target.isascii():
            target = _DIRECTION_MARKS.sub("", unicodedata.normalize("NFC", target))
        title = _SPACES.sub(" ", target).strip().removeprefix(":").lstrip()
        for _ in range(3):
            prefix, colon, rest = title.partition(":")
            prefix = prefix.strip()
            if not colon:
                break
            if prefix.lower() in self._own:
                title = rest.lstrip(": ")
            elif prefix.lower() in self._elsewhere or self.is_language(prefix):
                return None
        title = title.partition("#")[0].rstrip()
        if not title or _ILLEGAL.search(title) or len(title.encode()) > _LONGEST_TITLE:
            return None
        first = title[0].upper()
        return first + title[1:] if len(first) == 1 else title

    def is_language(self, prefix: str) -> bool:
        """Editors write language prefixes in lower case, which sets them apart from `Ali: The Film`."""
        if prefix in self._own or prefix in self._elsewhere:
            return False
        return _LANGUAGE_PREFIX.fullmatch(prefix) is not None


def _folded(names: Iterable[str]) -> set[str]:
    return {name.lower() for name in names}
