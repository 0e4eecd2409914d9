"""Work a page's own style sheets into its elements, as far as they hide text or set it apart."""

import re

import css_inline
from selectolax.lexbor import LexborHTMLParser

_RELEVANT = re.compile(
    r"(?<![\w-])(display|visibility|float|position|(?:margin|padding)(?:-left|-right|-inline(?:-start|-end)?)?)\s*+:([\w\s.%!-]*+)(?![^;}])",
    re.I,
)
_HIDING = re.compile(r"(?:display:\s*none|visibility:\s*(?:hidden|collapse))")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|@(?:import|charset|layer)[^;{}]*+;", re.S)
_FOR_SCREENS = "style:not([media]), style[media=''], style[media*=all], style[media*=screen]"
_NEVER_ON_SCREEN = re.compile(
    r"@(?:media\s+(?:only\s+)?print(?!.*screen)|[\w-]*keyframes|font-face|page)", re.I
)
_MOST_WORK = 200_000_000  # rules times elements


def declarations(style: str) -> dict[str, str]:
    return {
        name.lower(): value.lower().replace("!important", "").strip()
        for name, value in _RELEVANT.findall(style)
    }


def with_styles_inline(page: LexborHTMLParser, source: str) -> LexborHTMLParser:
    """What any screen shows is shown, so a rule for some screens may show an element, and never hides one."""
    rules = [rule for sheet in page.css(_FOR_SCREENS) for rule in _rules(sheet.text())]
    if not rules or len(rules) * source.count("<") > _MOST_WORK:
        return page
    inliner = css_inline.CSSInliner(style_tags="remove", link_tags="remove", extra_css="\n".join(rules))
    return LexborHTMLParser(inliner.inline(source))


def _rules(sheet: str) -> list[str]:
    rules, within = [], list[str]()
    for piece in _COMMENT.sub("", sheet).split("}"):
        *heads, body = piece.split("{")
        within += (head.strip() for head in heads)
        *conditions, selector = within or [""]
        own = [f"{name}:{value}".lower() for name, value in _RELEVANT.findall(body)] if heads else []
        if any(not each.startswith("@layer") for each in conditions):
            own = [each for each in own if not _HIDING.match(each)]
        if (
            own
            and all(each.startswith("@") for each in conditions)
            and not any(map(_NEVER_ON_SCREEN.match, within))
        ):
            rules.append(f"{selector}{{{';'.join(own)}}}")
        del within[-1:]
    return rules
