"""The one parser of names. Its tags come from tables and from each word's place, so a model weighs what they mean."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from denota.names.headings import natural_order, read_heading
from denota.names.numbers import leading_number, number, roman
from denota.names.parts import LAST_OF_CORE, Gender, ParsedName, Part, Tag
from denota.names.tables import form_key, tables
from denota.names.vocabulary import NameWord, shipped_vocabulary
from denota.text.languages import Language
from denota.text.normalize import fold

LONGEST_NAME = 300
"""A longer text is no name."""
_MOST_WORDS = 24
_LONGEST_FORM = 7  # words, as in S. de R.L. de C.V.
_CYRILLIC_OR_GREEK = re.compile("[\u0370-\u052f\u1f00-\u1fff]+")
_TOKEN = re.compile(r"([^\W_]+(?:['’‘`ʻʼ][^\W_]+)*)(\.?)")
_NICKNAME = re.compile(r"""(?<=\S) (?:["“«‘']([^"“”«»‘’']{2,30})["”»’']|\((\w{2,20})\))(?= \w)""")
_DIGIT = re.compile(r"\d")
_SECOND_NAME = re.compile(r"[ (\[,].* ")  # There is room for one, after words such as "trading as".
_BRANCH = re.compile(
    r"(?<=\S) ?(?:#|\b(?:store|branch|unit|loja|filial|tienda|sucursal|suc))[ .#]{0,3}(\d+)\b", re.I
)
_NUMBER_SIGN = re.compile(r"\b(?:no|nr|num|n\.?[º°])\.? ?(?=\d)", re.I)


class _Token(NamedTuple):
    written: str
    word: str
    has_stop: bool
    known: NameWord
    in_legal_form: str  # its `form_key`
    as_word: Part | None  # where no table has it, so that its place in a body's name changes nothing


@lru_cache(6000)
def parse(name: str, entity_type: str | None = None, lang: Language | None = None) -> ParsedName:
    """The type only settles what could be read two ways: General in `General Motors`, or Sá in `EDUARDO SA`.

    With a language, only its own articles are taken for such, so that an English text keeps `Los Angeles` whole.
    """
    text, life, branches, care_of, trading_names = _in_latin(name[:LONGEST_NAME]), None, [], [], []
    has_digits = _DIGIT.search(text)
    if has_digits:
        text, life = read_heading(text)
    if _SECOND_NAME.search(text):
        text, *care_of = tables().care_of.split(text, maxsplit=1)
        text, *trading_names = tables().trading_as.split(text)
    if has_digits:
        branches = [Part(each, Tag.BRANCH, each.lstrip("0")) for each in _BRANCH.findall(text)]
        text = _NUMBER_SIGN.sub("", _BRANCH.sub("", text))
    parts, entity_type = _person_or_other(text, entity_type, lang)
    parts += branches
    core = [part for part in parts if part.tag <= LAST_OF_CORE]
    if not core:  # The Who
        parts = core = [Part(part.word, Tag.WORD, part.word) for part in parts]
    return ParsedName(
        tuple(parts),
        tuple(core),
        entity_type,
        _gender(parts) if entity_type == "PER" else Gender.UNKNOWN,
        life,
        tuple([each.strip(" ,()[]") for each in trading_names]),
        care_of[0].strip(" ,()[]") if care_of else None,
        name.isupper(),
    )


def _in_latin(name: str) -> str:
    if name.isascii():
        return name
    return _CYRILLIC_OR_GREEK.sub(lambda found: anyascii(found[0]), unicodedata.normalize("NFC", name))


@lru_cache(10_000)
def _token(written: str, stop: str) -> _Token:
    word = written.lower() if written.isascii() and written.isalpha() else fold(written).replace(" ", "")
    known, is_listed = shipped_vocabulary().word(word), word in tables().generic or word in tables().particles
    is_plain = len(word) > 1 and not (is_listed or known.place or number(word) or roman(word))
    return _Token(
        written, word, bool(stop), known, form_key(word), Part(word, Tag.WORD, word) if is_plain else None
    )


def _tokens(text: str) -> list[_Token]:
    return [token for found in _TOKEN.findall(text)[:_MOST_WORDS] if (token := _token(*found)).word]


def _person_or_other(
    text: str, entity_type: str | None, lang: Language | None
) -> tuple[list[Part], str | None]:
    """The parts, and the type that they suggest where none was given."""
    tokens = _tokens(text)
    before, after = (
        ([], []) if entity_type == "LOC" or len(tokens) < 2 else _take_legal_forms(tokens, entity_type)
    )
    if before or after:
        return [*before, *_of_body_or_place(tokens, lang), *after], entity_type or "ORG"
    if entity_type in (None, "PER"):
        nicknames = [fold(quoted or bracketed) for quoted, bracketed in _NICKNAME.findall(text)]
        plain = _NICKNAME.sub("", text) if nicknames else text
        personal = _tokens(natural_order(plain) or plain) if nicknames or "," in plain else tokens
        if entity_type or _reads_as_person(personal):
            return _of_person(personal) + [Part(each, Tag.NICKNAME, each) for each in nicknames], "PER"
    parts = _of_body_or_place(tokens, lang)
    return parts, entity_type or _type_by_head(parts)


def _reads_as_person(tokens: list[_Token]) -> bool:
    known = tables()
    if len(tokens) < 2 or [
        each for each in tokens if each.word in known.generic and each.known.personal < 0.3
    ]:
        return False
    first, *_ = [each for each in tokens[:-1] if each.word not in known.titles] or tokens
    return (
        tokens[0].word in known.forms_of_address
        or (first.known.is_given_name and not first.known.place)
        or (len(first.word) == 1 and first.has_stop and len(tokens[-1].word) > 1)
        or (len(tokens) > 2 and tokens[-1].word in known.generations)
    )


def _type_by_head(parts: list[Part]) -> str | None:
    known = tables()
    generic = [part for part in parts if part.word in known.generic]
    if any(part.tag == Tag.LINE or part.word in known.body_heads for part in generic):
        return "ORG"
    return "LOC" if any(part.tag == Tag.HEAD for part in generic) else None


def _take_legal_forms(tokens: list[_Token], entity_type: str | None) -> tuple[list[Part], list[Part]]:
    """Takes them off both ends of `tokens`."""
    after: list[Part] = []
    while size := _form_size(tokens, entity_type, at_end=True):
        after.insert(0, _as_form(tokens[-size:]))
        del tokens[-size:]
        if (
            len(tokens) > 2
            and tokens[-1].word in tables().particles
            and _form_size(tokens[:-1], entity_type, at_end=True)
        ):
            tokens.pop()  # GmbH and Co.
    if size := _form_size(tokens, entity_type, at_end=False):
        form = _as_form(tokens[:size])
        if form.meaning in tables().leading_forms or size > 2:
            del tokens[:size]
            return [form], after
    return [], after


def _form_size(tokens: list[_Token], entity_type: str | None, *, at_end: bool) -> int:
    """How many words at that end spell a legal form. One word is always left."""
    known, key, longest = tables(), "", 0
    edge = tokens[:0:-1] if at_end else tokens[:-1]
    for size, token in enumerate(edge[:_LONGEST_FORM], 1):
        key = token.in_legal_form + key if at_end else key + token.in_legal_form
        if key in known.legal_forms:
            is_word = entity_type == "PER" or (size == 1 and token.written.istitle() and len(token.word) > 1)
            if not (is_word and key in known.forms_that_are_words):
                longest = size
    is_acronym = longest and all(len(token.word) == 1 for token in tokens)
    return 0 if is_acronym else longest


def _as_form(tokens: list[_Token]) -> Part:
    key = "".join([token.in_legal_form for token in tokens])
    return Part("".join([token.word for token in tokens]), Tag.LEGAL_FORM, tables().legal_forms[key])


def _is_particle(tokens: list[_Token], at: int) -> bool:
    """A single letter may be a conjunction or an initial, and only a stop tells. Al Gore and Le Monde have none."""
    token = tokens[at]
    if token.word not in tables().particles or (at == len(tokens) - 1 > 0 and token.written.istitle()):
        return False
    if len(token.word) == 1:
        return token.word in "ey" and not token.has_stop and 0 < at < len(tokens) - 1
    return at > 0 or len(tokens) > 2


def _of_person(tokens: list[_Token]) -> list[Part]:
    known, titles, suffixes = tables(), list[Part](), list[Part]()
    while len(tokens) > 1 and _is_title(tokens):
        titles.append(Part(tokens[0].word, Tag.TITLE, tokens[0].word))
        tokens = tokens[1:]
    while len(tokens) > 2 and tokens[-1].word in known.letters_after_names:
        suffixes.insert(0, Part(tokens[-1].word, Tag.TITLE, tokens[-1].word))
        tokens = tokens[:-1]
    if len(tokens) > 1 and (generation := _generation(tokens)):
        suffixes.insert(0, Part(tokens[-1].word, Tag.GENERATION, generation))
        tokens = tokens[:-1]
    tags = _given_names_and_surnames(tokens)
    return [
        *titles,
        *(Part(each.word, tag, each.word) for each, tag in zip(tokens, tags, strict=True)),
        *suffixes,
    ]


def _is_title(tokens: list[_Token]) -> bool:
    """Of the first. Don in `Don Johnson` and D. in `D. Smith` are none."""
    word, known = tokens[0].word, tables()
    is_name = len(word) == 1 or (len(tokens) == 2 and tokens[0].known.male + tokens[0].known.female > 0)
    return word in known.forms_of_address or (word in known.titles and not is_name)


def _generation(tokens: list[_Token]) -> str | None:
    """Of the last. After one word, Neto is a surname."""
    last = tokens[-1]
    if last.word in tables().generations:
        return tables().generations[last.word] if len(tokens) > 2 or len(last.word) <= 3 else None
    is_initial = len(last.word) == 1 and last.has_stop
    return None if is_initial or last.word in tables().east_asian_surnames else roman(last.word)


def _given_names_and_surnames(tokens: list[_Token]) -> list[Tag]:
    """Given names run from the first word for as long as they are known ones, and leave at least one surname."""
    known, tags = tables(), []
    is_family_first = (
        len(tokens) > 1
        and tokens[0].word in known.east_asian_surnames
        and tokens[-1].word not in known.east_asian_surnames
        and not tokens[0].known.male + tokens[0].known.female
    )
    for at, token in enumerate(tokens):
        if _is_particle(tokens, at):
            tag = Tag.PARTICLE
        elif token.word in known.generic and token.known.personal < 0.3:
            tag = known.generic[token.word]
        elif token.word.isdigit():
            tag = Tag.NUMBER
        elif is_family_first:
            tag = Tag.GIVEN if at else Tag.SURNAME
        else:
            may_be_given = at == 0 or len(token.word) == 1 or token.known.is_given_name
            is_given = may_be_given and at < len(tokens) - 1 and Tag.SURNAME not in tags
            tag = Tag.GIVEN if is_given else Tag.SURNAME
        tags.append(tag)
    return tags


def _of_body_or_place(tokens: list[_Token], lang: Language | None) -> list[Part]:
    parts, at = [], 0
    if len(tokens) > 1 and _is_article(tokens, lang):
        parts.append(Part(tokens[0].word, Tag.ARTICLE, tokens[0].word))
        at = 1
    while at < len(tokens):
        token, size = tokens[at], 1
        if token.as_word:
            parts.append(token.as_word)
            at += 1
            continue
        tag, meaning = tables().generic.get(token.word, Tag.WORD), token.word
        if value := _numeral(tokens, at):
            tag, meaning = Tag.NUMBER, value
        elif _is_particle(tokens, at) and not (at == len(tokens) - 1 and number(token.word)):
            tag = Tag.PARTICLE
        elif number(token.word):
            tag, (size, meaning) = Tag.NUMBER, leading_number([each.word for each in tokens[at:]])
        elif tag == Tag.WORD and token.known.place and at:
            tag = Tag.PLACE
        parts.append(Part("".join([each.word for each in tokens[at : at + size]]), tag, meaning))
        at += size
    return parts


def _is_article(tokens: list[_Token], lang: Language | None) -> bool:
    first = tokens[0]
    if first.has_stop:
        return False
    return first.word in lang.articles if lang else first.word == "the"


def _numeral(tokens: list[_Token], at: int) -> str | None:
    """A Roman one, or the last letter of `Fund B`."""
    token = tokens[at]
    if len(token.word) == 1:
        is_alone = at == len(tokens) - 1 > 0 and len(tokens[at - 1].word) > 1 and token.word.isalpha()
        return roman(token.word) or token.word if is_alone else None
    return (
        roman(token.word) if token.word not in ("xi", "vi") or (at and not token.written.istitle()) else None
    )


def _gender(parts: list[Part]) -> Gender:
    for word, tag, _ in parts:
        if tag == Tag.TITLE and (gender := tables().titles.get(word)):
            return gender
        if tag == Tag.GIVEN:
            known = shipped_vocabulary().word(word)
            return Gender(round(known.female - known.male))
    return Gender.UNKNOWN
