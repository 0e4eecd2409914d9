"""Handles, e-mail addresses, URLs and file paths: each is one token, and no name."""

import re

_DOMAINS = "com|org|net|edu|gov|int|info|biz|app|dev|xyz|news|[a-z]{2}"
_SUFFIXES = "txt|csv|tsv|json|xml|html?|pdf|docx?|xlsx?|pptx?|jpe?g|png|gif|svg|mp[34]|zip|log|exe|php"
_REST = r"""[^\s<>"|]*[^\s<>"|.,;:!?)\]'’”»]"""  # The sentence's own punctuation is left to it.
_PART = r"\.?[\w~%+$-]++(?:\.[\w~%+-]++)*+"

ADDRESS = rf"""
    (?<!\w) @\w++(?:[.@][a-z\d_]\w*+)*+
    | (?=[\w+-]{{1,64}}+[.@/:]\S) (?:
        (?:[A-Za-z]{{2,10}}+://|(?i:www)\.|mailto:) {_REST}
        | [\w.+-]{{1,64}}+ @ \w[\w-]*+(?:\.[\w-]++)*+
        | (?:[\w-]{{1,64}}+[./]){{1,12}} (?<=\.)(?:{_SUFFIXES})\b
        | (?:[\w-]{{1,64}}+\.){{1,6}} (?: [a-z]{{2,6}}+(?::\d++)?/{_REST} | (?:{_DOMAINS})\b/? )
        | [A-Za-z]:[\\/] (?:{_PART}(?:[ ][\w()]++){{0,2}}[\\/])*+ (?:{_PART})?
        | (?<!/)[ru]/\w{{3,}}+ )
    | (?<![^\s(\["'“=:]) (?: (?:~|\.\.?|/{_PART}) (?:/{_PART})++/? | \\(?:\\{_PART})++ )
"""
"""For a verbose pattern."""

_ADDRESS = re.compile(ADDRESS, re.X)
_BRAND = re.compile(rf"[A-Z][\w-]*+(?:\.(?:{_DOMAINS})){{1,2}}")


def is_address(word: str) -> bool:
    """Of a token. A bare domain with a capital, such as Amazon.com, may be a firm's name."""
    return not word.isalnum() and bool(_ADDRESS.fullmatch(word)) and not _BRAND.fullmatch(word)
