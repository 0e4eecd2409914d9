"""What the CRF sees of each token."""

import re
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from denota.text.languages import Language
from denota.text.lexicon import GIVEN_NAME, Lexicon, Roles, Word
from denota.text.normalize import name_key
from denota.text.tokens import Sentence, is_address

# More would save little, since rare words come in bursts, and each takes 1 KB.
_CACHED_WORDS = 12_000
_LONGEST_WORD = 40
_LONGEST_PLACE = 4
_LONGEST_RUN = 10
_LONGEST_TITLE = 7
_REPEATS = re.compile(r"(.)\1+")
_PLAIN_FORMS = str.maketrans("“”«»‘’`—123456789\0", '""""\'\'\'–000000000?')
_SIGNS_IN_NAMES = frozenset([b"-", b"&", b"."])
_PLAIN_ROW = (b"plain",)

BETWEEN = b"\0"
Row = tuple[bytes, ...]
"""Bundles of features, in which `BETWEEN` parts them. A word's bundles are made once, and scored once in a batch."""
_bundle = BETWEEN.join

_UNKNOWN_NAME = _bundle([b"s=Xx", b"c=X0", b"role=X"])


def features_in(row: Row) -> list[bytes]:
    return _bundle(row).split(BETWEEN)


class Token(NamedTuple):
    """A word's bundle of features, and those that it lends to its neighbours."""

    lower: bytes
    shape: bytes
    key: str
    capital: bool
    name_like: bool  # capitalised here, or nearly everywhere else
    joins: bool  # may stand between the capitalised words of a name
    plain: bool  # an ordinary word in lower case
    known: Word
    own: bytes
    for_next: bytes
    for_previous: bytes
    for_second_next: bytes
    for_second_previous: bytes
    role: bytes  # its likeliest in names, or else its shape, or itself if it joins


class _Classes(dict[int, str]):
    """For `str.translate`: each character as X, x, 0 or itself."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        return self.setdefault(
            code,
            "X" if letter.isupper() else "x" if letter.isalpha() else "0" if letter.isdigit() else letter,
        )


_CLASSES = _Classes()


@lru_cache(5000)
def _shape(classes: str) -> bytes:
    return _REPEATS.sub(r"\1\1" if len(classes) < 4 else r"\1", classes)[:6].encode("utf-8", "replace")


@cache
def _in_lists(case: bytes, lists: int) -> Row:
    return tuple(b"list=%s%d" % (case, bit) for bit in range(lists.bit_length()) if lists >> bit & 1)


@cache
def _likeness(case: bytes, steps: tuple[int, ...]) -> Row:
    return tuple(
        b"%s=%s%d" % (kind, case, step) for kind, step in zip((b"per", b"org", b"loc"), steps, strict=True)
    )


@lru_cache(5000)
def _role_features(case: bytes, roles: Roles) -> tuple[Row, bytes]:
    """All the roles that a word may take, and the likeliest."""
    if not roles:
        return (b"role=" + case,), case + b"?"
    likeliest = max(roles)
    own = [b"role=%s%d %d" % (case, role, step) for role, step in enumerate(roles) if step or not role]
    return tuple(own), b"%s%d%d" % (case, roles.index(likeliest), likeliest > 4)


@cache
def _usage(opens: bool, also_inside: bool, also_lower: bool, style: bytes, capitals: int) -> bytes:
    """How far a word's capital can be trusted, given how its sentence and its document are written."""
    in_document = b"use=%d%d%d%s" % (opens, also_inside, also_lower, style)
    return _bundle([in_document, b"case=%d%s%d" % (opens, style, capitals)])


def _lent(side: bytes, features: Row) -> bytes:
    return side + (BETWEEN + side).join(features)


class Featurizer:
    def __init__(self, lang: Language, lexicon: Lexicon) -> None:
        self.lang = lang
        self.lexicon = lexicon
        self.token = lru_cache(_CACHED_WORDS)(self._token)
        classes = {b"title": lang.honorifics, b"firm": lang.legal_forms, b"date": lang.calendar}
        self._word_classes = {
            word: tuple(name for name, words in classes.items() if word in words)
            for word in chain(*classes.values())
        }
        self._joiners = lang.particles | lang.articles | {"-", "&"}
        self._prepositions = {joined: apart.split()[0] for apart, joined in lang.contractions.items()}
        self._edge = self._token("<edge>")

    def _token(self, word: str) -> Token:
        word = word[:_LONGEST_WORD]
        text = word.lower().translate(_PLAIN_FORMS)
        lower, shape = (
            text.encode("utf-8", "replace"),
            _shape(word.translate(_PLAIN_FORMS).translate(_CLASSES)),
        )
        key = text if word.isascii() and word.isalpha() else name_key(word)
        known, capital = self.lexicon.word(word), word[0].isupper()
        case = b"X" if capital else b"x"
        itself, shaped, middle, fine = (
            b"w=" + lower,
            b"s=" + shape,
            b"k2=%d" % known.middle,
            b"k3=%d" % known.fine,
        )
        coarse = b"k1=%d" % known.coarse
        own: Row = itself, shaped, middle, b"c=%s%d" % (case, known.capitals), b"e3=" + case + lower[-3:]
        near: Row = itself, shaped, middle, fine
        plain = known.is_ordinary and not capital
        joins = text in self._joiners
        role = lower if joins else shape
        if not plain:
            own += coarse, fine, b"a=%s%d" % (shape, known.acronym)
            own += b"b3=" + lower[:3], b"b4=" + lower[:4], b"e2=" + lower[-2:], b"e4=" + lower[-4:]
            in_lists = _in_lists(case, self.lexicon.lists(key))
            roles = self.lexicon.roles(word) if word[0].isalpha() else ()
            # Roles say all that likeness does, and more.
            own += in_lists if roles else (*in_lists, *_likeness(case, known[-3:]))
            if is_address(word):
                own += b"address", b"address=" + case
            elif word[0].isalpha():
                in_roles, role = _role_features(case, roles)
                own += in_roles
        if capital:
            shared = self._word_classes.get(key) or self._word_classes.get(text, ())
            own += shared
            near += b"c=%d" % known.capitals, *shared, b"role=" + role
            if not roles:
                near += b"t=%d%d%d" % known[-3:], *in_lists
        return Token(
            lower,
            shape,
            key,
            capital,
            capital or known.is_name,
            joins,
            plain,
            known,
            _bundle(own),
            _lent(b"<", near),
            _lent(b">", near),
            _lent(b"{", (itself, coarse)),
            _lent(b"}", (itself, coarse)),
            role,
        )

    @staticmethod
    def casing(words: list[str], tokens: list[Token]) -> bytes:
        """How a sentence is written, if its capitals say nothing: it has none, only those, or a headline's."""
        capitals = [token.capital for token in tokens].count(True)
        if not capitals:
            return b"lower"
        if capitals < 3:
            return b"upper" if len(words) > 2 and capitals > 1 and "".join(words).isupper() else b""
        if "".join(words).isupper():
            return b"upper"
        if 3 * capitals < len(words):
            return b""
        ordinary = [token.capital for token in tokens if token.known.is_ordinary and len(token.lower) > 3]
        return b"title" if len(ordinary) > 2 and sum(ordinary) > 0.8 * len(ordinary) else b""

    def sentence(self, sentence: Sentence, inner_words: Container[str]) -> tuple[list[int], list[Row]]:
        """The tokens that the CRF reads, and their features. One token stands for each run of plain ones."""
        words = sentence.words
        if "-" in words:
            # A hyphen joins words, and the same sign between spaces parts them.
            starts = [*sentence.starts, -1]
            words = [
                "–" if word == "-" and starts[at + 1] != starts[at] + 1 else word
                for at, word in enumerate(words)
            ]
        tokens = list(map(self.token, words))
        if style := self.casing(words, tokens):
            tokens = [
                self.token(_usual_case(word, token.known, style))
                for word, token in zip(words, tokens, strict=True)
            ]
        padded = [self._edge, self._edge, *tokens, self._edge, self._edge]
        rows: list[Row] = []
        for at, (far_before, before, token, after, far_after) in enumerate(
            zip(padded, padded[1:], tokens, padded[3:], padded[4:], strict=False)
        ):
            if token.name_like or (before.capital and (after.capital or far_after.capital)):
                row: Row = (
                    token.own,
                    before.for_next,
                    after.for_previous,
                    far_before.for_second_next,
                    far_after.for_second_previous,
                    b"sss=%s %s %s" % (before.shape, token.shape, after.shape),
                    b"<ww=%s %s" % (before.lower, token.lower),
                    b">ww=%s %s" % (token.lower, after.lower),
                    b"{ww=%s %s" % (far_before.lower, before.lower),
                    b"}ww=%s %s" % (after.lower, far_after.lower),
                    b"<wr=%s %s" % (before.lower, token.role),
                    b">rw=%s %s" % (token.role, after.lower),
                    b"{rrr=%s %s %s" % (far_before.role, before.role, token.role),
                    b"}rrr=%s %s %s" % (token.role, after.role, far_after.role),
                    _usage(
                        at == 0,
                        words[at] in inner_words,
                        words[at].lower() in inner_words,
                        style,
                        token.known.capitals,
                    ),
                )
            elif style or before.capital or after.capital or far_after.capital or not token.plain:
                row = token.own, before.for_next, after.for_previous
            else:
                # Most words are ordinary ones among others, and so no part of a name.
                row = _PLAIN_ROW
            rows.append(row)
        if not style or any(token.capital for token in tokens):
            self._mark_runs(tokens, rows)
        self._mark_titles(tokens, rows)
        if "," in words[1:4]:
            self._mark_inversion(tokens, rows, words.index(",", 1))
        read = [
            at
            for at, row in enumerate(rows)
            if row is not _PLAIN_ROW or not at or rows[at - 1] is not _PLAIN_ROW
        ]
        return read, [rows[at] for at in read]

    def context(self, words: list[str], first: int, last: int) -> Row:
        """The features of a capitalised word that nothing is known of, in the place of these."""
        preceding = self._without_article(words[max(first - 3, 0) : first])
        far_before, before = [self._edge, self._edge, *map(self._neighbour, preceding[-2:])][-2:]
        after, far_after = [*map(self._neighbour, words[last + 1 : last + 3]), self._edge, self._edge][:2]
        return (
            _UNKNOWN_NAME,
            before.for_next,
            after.for_previous,
            far_before.for_second_next,
            far_after.for_second_previous,
            b"sss=%s Xx %s" % (before.shape, after.shape),
            b"{ww=%s %s" % (far_before.lower, before.lower),
            b"}ww=%s %s" % (after.lower, far_after.lower),
        )

    def _without_article(self, words: list[str]) -> list[str]:
        """Where any name may have one, it only hides the words that tell: `viajou para o Porto`."""
        if not words or not self.lang.places_take_articles:
            return words
        last = words[-1].lower()
        return (
            words[:-1]
            if last in self.lang.articles
            else [*words[:-1], self._prepositions.get(last, words[-1])]
        )

    def _neighbour(self, word: str) -> Token:
        token = self.token(word)
        return self.token(word.lower()) if token.capital and token.known.is_ordinary else token

    def _mark_inversion(self, tokens: list[Token], rows: list[Row], comma: int) -> None:
        """`Darwin, Charles` opens an entry of an index, and is not like `Steve, Rod and Ann` in a sentence."""
        around = tokens[0], *tokens[comma - 1 : comma + 2 : 2]
        if len(around) == 3 and all(token.capital for token in around):
            given = (bool(self.lexicon.lists(token.key) & GIVEN_NAME) for token in around[::2])
            is_prose = any(token.plain and token.lower.isalpha() for token in tokens[comma + 2 : comma + 6])
            rows[comma] += (b"inverted=%d%d" % tuple(given), b"inverted=%d" % is_prose)

    def _mark_titles(self, tokens: list[Token], rows: list[Row]) -> None:
        """Tell the words of the longest known names of several words where they stand in them."""
        reached = 0
        for first in [at for at, token in enumerate(tokens) if token.name_like]:
            key, found = tokens[first].key, None
            for last in range(first + 1, min(first + _LONGEST_TITLE, len(tokens))):
                token = tokens[last]
                if token.lower in _SIGNS_IN_NAMES:
                    continue
                key += token.key
                if token.joins:
                    continue
                if not token.key.isalnum() or (token.plain and tokens[first].capital):
                    break
                if last > reached and (kind := self.lexicon.title(key)):
                    found = last, kind
                if not token.name_like:
                    break
            if found:
                reached, kind = found
                written = tokens[first].capital + tokens[reached].capital
                for at in range(first, reached + 1):
                    if rows[at] is _PLAIN_ROW:
                        rows[at] = (tokens[at].own,)
                    rows[at] += (b"title=%d%d%d %d" % (at == first, at == reached, written, kind),)

    def _mark_runs(self, tokens: list[Token], rows: list[Row]) -> None:
        """Tell each word of a capitalised run about the run's two ends, and about known places within it."""
        capitals = [at for at, token in enumerate(tokens) if token.capital]
        first = 0
        for number, at in enumerate(capitals):
            key = tokens[at].key
            for last in range(at + 1, min(at + _LONGEST_PLACE, len(tokens))):
                key += tokens[last].key
                if tokens[last].capital and (lists := self.lexicon.lists(key)):
                    for inside in range(at, last + 1):
                        rows[inside] += (b"place=%d%d" % (inside == at, lists.bit_length()),)
            following = capitals[number + 1] if number + 1 < len(capitals) else len(tokens) + 3
            joined = following - at <= 3 and all(token.joins for token in tokens[at + 1 : following])
            if not joined or following - capitals[first] > _LONGEST_RUN:
                self._mark_run(tokens, rows, capitals[first], at)
                first = number + 1

    @staticmethod
    def _mark_run(tokens: list[Token], rows: list[Row], first: int, last: int) -> None:
        if first == last:
            return
        head, tail = tokens[first], tokens[last]
        before = tokens[first - 1].lower if first else b""
        after = tokens[last + 1].lower if last + 1 < len(tokens) else b""
        whole = b" ".join([token.lower for token in tokens[first : last + 1]])
        past_particle = False
        for at in range(first, last + 1):
            past_particle |= not tokens[at].capital
            role = b"%d%d%d" % (at == first, tokens[at].capital, past_particle)
            rows[at] += (
                b"head%s=%s" % (role, head.lower),
                b"tail%s=%s" % (role, tail.lower),
                b"hk%s=%d" % (role, head.known.middle),
                b"tk%s=%d" % (role, tail.known.middle),
                b"run%d=%s" % (at == first, whole),
                b"ends%s=%s %s" % (role, head.role, tail.role),
                b"before%d=%s" % (past_particle, before),
                b"after=" + after,
            )


def inner_words(sentences: Sequence[Sentence]) -> set[str]:
    """How a document writes its words where no sentence start forces a capital."""
    return set().union(*(sentence.words[1:] for sentence in sentences))


def _usual_case(word: str, known: Word, style: bytes) -> str:
    if style == b"lower":
        return word if not known.is_name else word.upper() if known.acronym else word.title()
    if known.is_ordinary or not word[0].isalpha():
        return word.lower()
    return word if style == b"title" or known.acronym or "." in word else word.title()
