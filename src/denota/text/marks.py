"""What stands in a text and is no part of its words: markup, footnote signs, codes and broken lines."""

import html
import re
import unicodedata
from html.entities import html5

ACCENTS = "\u0300-\u036f"
_PICTOGRAPHS = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d\U000e0020-\U000e007f"
_INVISIBLE = "\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_SPACES = "\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000"
_LINE_ENDS = "\r\v\f\x85\u2028\u2029"
_HYPHENS = "\u2010\u2011"
_OLD_HYPHENS = "¬⸗"  # as OCR and transcribers give those at the ends of lines
_LIGATURES = "\ufb00-\ufb06"
_RAISED = "⁰¹²³⁴-⁹"
_SIGNS = rf"{_PICTOGRAPHS}{_INVISIBLE}{_SPACES}{_LINE_ENDS}{_HYPHENS}{_LIGATURES}{_RAISED}&\x1b*_~`\[\]†‡™®"
_TARGET = r"""(?: \( (?:[^\s()]|\([^\s()]{0,200}+\)){0,2000}+ (?:[ ]"[^"\n]{0,200}+")? \) | \[[a-z][a-z\d _-]{1,40}+\] )"""
_LINK_START = rf"!?\[(?=[^\[\]]{{0,300}}+\]{_TARGET})"
_NOTE = r"(?: \d{1,3}(?:[,–-][ ]?\d{1,3}){0,9} | \^\w{1,20} | (?:not[ae]|nb?)[ ]\d{1,3} | [a-z](?!\]\w) )"

# A letter of Latin-1, or a quotation mark or dash, in UTF-8 that was read as Windows-1252 or as Latin-1: Ã© for é.
_LATER_BYTES = {chr(byte): byte for byte in range(0x80, 0xC0)} | {
    bytes([byte]).decode("cp1252", "ignore") or chr(byte): byte for byte in range(0x80, 0xA0)
}
# Words in capitals end in Ã too, as AMANHÃ does, so before a closing mark it must follow a small letter.
_MISREAD = f"""(?:(?<![A-Z])Ã|Ã(?![”’»…–—\u00a0™®]))[{"".join(_LATER_BYTES)}]|â[€\x80][“”˜™œ\x93\x94\x98\x99\x9c\x9d]"""

# What OCR puts for a letter inside a word: G1asgow, Lisb0a, FIorida.
_MISSCANNED = r"[01](?:(?<=[A-Za-z][a-z].)(?=[a-z]++\b)|(?<=\b[A-Z].)(?=[a-z]{3,}+\b))|I(?<=\b[BCFGP]I)(?=[aeiou][a-z]{2})"

ANY_MARK = re.compile(f"[{_SIGNS}{ACCENTS}]|{_MISREAD}|{_MISSCANNED}|[-{_OLD_HYPHENS}][ \t]{{0,3}}\n")
MARK = re.compile(
    rf"""
    (?=[{_SIGNS}{_OLD_HYPHENS}Ãâ01I!-]|.[{ACCENTS}])(?:
      (?P<misread> {_MISREAD} )
    | (?P<misscanned> {_MISSCANNED} )
    | (?P<broken_word> (?<=[^\W\d_]|[{ACCENTS}]) [-\u00ad{_HYPHENS}{_OLD_HYPHENS}]
        [ \t]{{0,3}}+ (?:\r\n?|\n) [ \t]{{0,40}}+ -? (?=[^\W\d_]) )
    | (?P<line_end> \r\n | [{_LINE_ENDS}] )
    | (?P<entity> &(?:amp;(?=(?:amp|quot|nbsp|\#\d{{2,5}});))?
        (?P<name>\#[0-9]{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|\w{{2,31}}+); )
    | (?P<footnote> (?:
        (?: \[{_NOTE}\] | \[\[{_NOTE}\]\] ) (?:(?=\(){_TARGET})?
        | (?<!\d)(?<!\b[a-z])(?<!\b[a-z]{{2}}) [{_RAISED}]++ (?:[,˒][{_RAISED}]++)*+  # but km² stays
        | [†‡™®] )++ )
    | (?P<between_links> \]{_TARGET} [ ]? {_LINK_START} )
    | (?P<unseen>
        [{_INVISIBLE}]++
        | \x1b (?: \[[0-?]{{0,64}}+[@-~] | \][^\a\x1b]{{0,2000}}+(?:\a|\x1b\\) | \([A-Z] )  # a terminal's codes
        | {_LINK_START} | \]{_TARGET}
        | (?<![\w*~]) (?:[*_]|~~){{1,4}}+ (?=[^\s*_])  # Emphasis hugs a word from outside: snake_case has none.
        | (?<=[^\s*_]) (?:[*_]|~~){{1,4}}+ (?![\w*])
        | (?<![^\n]) ```\w*+
        | (?<![\w`]) `(?=[^`\n]{{1,200}}+`) | (?<=[^\s`]) `(?![\w`]) )
    | (?P<space> [{_PICTOGRAPHS}]++ | [{_SPACES}] )
    | (?P<hyphen> [{_HYPHENS}] )
    | (?P<ligature> [{_LIGATURES}] )
    | (?P<accented> [^\r\n][{ACCENTS}]{{1,8}} )
    )""",
    re.X,
)
_FIXED = {"line_end": "\n", "between_links": "\t", "unseen": "", "space": " ", "hyphen": "-"}
# "Stratford-upon-Avon" and "London-based" have their hyphens wherever the line ends.
_COMPOUND_END = re.compile(
    r"[^\W\d_]{1,4}-[A-ZÀ-Þ]|(?:based|born|bound|backed|owned|led|run|made|built|style|area|era|speaking)\b"
)


def plain(mark: re.Match[str]) -> str:
    """What a match of `MARK` reads as."""
    text, (start, end) = mark.string, mark.span()
    match mark.lastgroup:
        case "broken_word":
            return "-" if _is_true_hyphen(mark) else ""
        case "misread":
            return bytes([ord(mark[0][0]), *map(_LATER_BYTES.__getitem__, mark[0][1:])]).decode()
        case "misscanned":
            is_between_consonants = not set(text[start - 1] + text[end]) & set("aeiouy")
            return "o" if mark[0] == "0" else "i" if is_between_consonants else "l"
        case "entity":
            # `unescape` alone would also read the start of an unknown name, as in "&notice;".
            is_known = mark["name"][0] == "#" or mark["name"] + ";" in html5
            return MARK.sub(plain, html.unescape(f"&{mark['name']};")) if is_known else mark[0]
        case "footnote":
            return " " if start and not text[start - 1].isspace() and text[end : end + 1].isalnum() else ""
        case "ligature":
            return unicodedata.normalize("NFKC", mark[0])
        case "accented":
            return unicodedata.normalize("NFC", mark[0])
        case kind:
            return _FIXED[str(kind)]


def _is_true_hyphen(mark: re.Match[str]) -> bool:
    """Whether the word has it too where no line ends there."""
    text, (start, end) = mark.string, mark.span()
    if mark[0][0] == "\u00ad":
        return False
    if mark[0][-1] == "-":  # Portuguese repeats such a hyphen on the next line.
        return True
    before, after = text[max(start - 2, 0) : start], text[end : end + 3]
    if before.isupper():
        return not (after.isupper() and after.isalpha())
    return after[0].isupper() or bool(_COMPOUND_END.match(text, end))
