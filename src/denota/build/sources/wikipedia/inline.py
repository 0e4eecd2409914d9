"""The text that a template shows in a sentence."""

import re

from denota.build.sources.wikipedia import markup
from denota.text.languages import language

# Those that wikis copy from each other. See `text_templates` in text/languages/en/language.toml.
_SHARED = {
    **dict.fromkeys(["nowrap", "nobr", "nobreak", "small", "smaller", "big", "larger", "nobold"], "{1}"),
    **dict.fromkeys(["noitalic", "smallcaps", "small caps", "sc", "em", "strong", "abbr", "tooltip"], "{1}"),
    **dict.fromkeys(["formatnum", "nts", "sic", "lang-*"], "{1}"),
    **dict.fromkeys(["flag", "flagcountry", "flagu", "flag country"], "{name|1}"),
    **dict.fromkeys(["ill", "interlanguage link", "interlanguage link multi"], "{lt|1}"),
    **dict.fromkeys(["lang", "langx"], "{text|2}"),
    **dict.fromkeys(["transl", "transliteration", "tlit"], "{3|2}"),
    **dict.fromkeys(["convert", "cvt"], "{1} {2}"),
    **dict.fromkeys(["snd", "spnd", "spaced ndash", "spaced en dash"], " – "),
    "nihongo": "{1|3|2}",
    "nbsp": " ",
    "ndash": "–",
    "mdash": "—",
    "'s": "’s",
}
_SLOT = re.compile(r"\{([\w|]+)(?:\?([^{}]*))?\}")
_DEEPEST = 3


class InlineTemplates:
    def __init__(self, lang: str) -> None:
        self._forms = _SHARED | language(lang).wiki.text_templates

    def text(self, name: str, template: str, depth: int = 1) -> str:
        form = self._forms.get(name)
        if form is None and "-" in name:
            form = self._forms.get(name.partition("-")[0] + "-*")
        if form is None or depth > _DEEPEST:
            return ""
        positional, named = markup.template_arguments(template)
        arguments = {str(at): value for at, value in enumerate(positional, 1)} | named

        def fill(slot: re.Match[str]) -> str:
            value = next(filter(None, map(arguments.get, slot[1].split("|"))), "")
            return slot[2] if value and slot[2] else value

        shown = self.expand(_SLOT.sub(fill, form), depth + 1)
        return shown.strip() if "{" in form else shown

    def expand(self, wikitext: str, depth: int = 1) -> str:
        """Every template gives way to its text, if it has any."""
        if "{{" not in wikitext:
            return wikitext
        return markup.replace_blocks(
            wikitext, markup.TEMPLATES, lambda block: self.text(markup.template_name(block), block, depth)
        )
