"""The spans that are names in the KB, whatever the recogniser made of them."""

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import FULL_NAME, WHOLE_NAME, NameKind
from denota.names.abbreviations import spelt_out
from denota.pipeline.recognize.alternatives import Runs, all_of
from denota.pipeline.recognize.meanings import Meanings, kinds_of, meanings_of
from denota.pipeline.recognize.phrases import outermost
from denota.pipeline.tables import Tokens, Trait, has
from denota.support.arrays import Array, over_ranges, owners, ranges
from denota.support.cancel import checkpoint
from denota.support.columns import column, distinct
from denota.text.languages import Language
from denota.text.lexicon import GIVEN_NAME
from denota.text.normalize import name_key

_LONGEST, _LONGEST_ABBREVIATED = 10, 5
_MOST_SURNAMES, _MOST_GIVEN_NAMES = 3, 6
_SIGNS = Trait.HYPHEN | Trait.DASH | Trait.AMPERSAND | Trait.STOP | Trait.SLASH | Trait.COMMA | Trait.COLON
_BEFORE_CODE = Trait.COMMA | Trait.SLASH | Trait.HYPHEN | Trait.DASH | Trait.OPENING
_SHORT_NAME = int(NameKind.ABBREVIATION | NameKind.CODE)


class KnownNames:
    def __init__(self, kb: KnowledgeBase, tokens: Tokens, is_caseless: Array) -> None:
        """`is_caseless` marks the tokens of sentences whose capitals say nothing."""
        self._kb, self._tokens, self._is_caseless = kb, tokens, is_caseless
        self._is_capitalised = tokens.are(Trait.CAPITALISED)
        # The writer chose a capital there.
        self._is_marked = self._is_capitalised & (tokens.position > 0) & ~is_caseless

    def find(self, is_settled: Array) -> Runs:
        """The longest from each word on, but for those within another. None starts or ends after a settled token."""
        tokens, beginnings = self._tokens, self._beginnings()
        first, last, keys = self._tried(beginnings[~np.roll(is_settled, 1)[beginnings]], is_settled)
        meanings = meanings_of(self._kb, keys.tolist())
        is_name = self._reads_as_name(first, last, meanings)
        order = np.lexsort((-last[is_name], first[is_name]))
        first, last = first[is_name][order], last[is_name][order]
        # The text may as well have the name without its article, or two names and a comma.
        hides_others = ~tokens.any_within(first, last, Trait.COMMA) & ~self._is_article(first)
        kept = last > np.append(-1, np.maximum.accumulate(np.where(hides_others, last, -1)))[:-1]
        return all_of((first[kept], last[kept]), self._abbreviated(beginnings))

    def _beginnings(self) -> Array:
        tokens = self._tokens
        could_begin = (self._is_capitalised | self._is_caseless) | (
            tokens.are(Trait.UNUSUAL) & ~tokens.are(Trait.PLAIN)
        )
        rows = (could_begin & tokens.are(Trait.WORD) & ~tokens.are(Trait.ADDRESS)).nonzero()[0]
        is_small = (
            has(tokens.traits[rows], Trait.STOP_WORD) & ~self._is_marked[rows] & ~self._is_article(rows)
        )
        return rows[~is_small | self._is_code(rows)]

    def _is_article(self, rows: Array) -> Array:
        """One with a capital, before another capital."""
        is_article = has(self._tokens.traits[rows], Trait.ARTICLE) & self._is_capitalised[rows]
        return np.asarray(is_article & self._tokens.is_beside(rows, 1, Trait.CAPITALISED))

    def _is_code(self, rows: Array) -> Array:
        """Whether each is written as a region's short form after a town."""
        tokens = self._tokens
        traits, length = tokens.traits[rows], tokens.words.length[tokens.word[rows]]
        is_short = (has(traits, Trait.UPPER_CASE) & (length > 1) & (length <= 4)) | has(
            traits, Trait.ABBREVIATED
        )
        follows_name = tokens.is_beside(rows, -1, _BEFORE_CODE) & tokens.is_beside(
            rows, -2, Trait.CAPITALISED
        )
        return np.asarray(is_short & follows_name)

    def _tried(self, first: Array, is_settled: Array) -> tuple[Array, Array, Array]:
        """The spans from those tokens on with whose keys some name of the KB starts, and those keys."""
        tokens = self._tokens
        is_sign, is_word = tokens.are(_SIGNS), tokens.are(Trait.WORD | Trait.POSSESSIVE)
        is_small = tokens.are(Trait.STOP_WORD) & tokens.are(Trait.LOWER_CASE)
        own_keys, may_end = np.where(is_sign, "", tokens.keys), ~(is_sign | is_small | is_settled)
        keys = tokens.keys[first]
        found = [(first, first, keys)]
        for step in range(1, _LONGEST):
            checkpoint()
            last = np.minimum(first + step, len(tokens) - 1)
            fits = (tokens.remaining[first] >= step) & (is_sign[last] | is_word[last])
            first, last, keys = first[fits], last[fits], keys[fits] + own_keys[last[fits]]
            asked, place = distinct(keys[may_end[last]].tolist())
            goes_on = np.ones(len(first), bool)
            goes_on[may_end[last]] = column(self._kb.has_prefix, asked)[place]
            first, last, keys = first[goes_on], last[goes_on], keys[goes_on]
            if not len(first):
                break
            found.append((first[may_end[last]], last[may_end[last]], keys[may_end[last]]))
        first, last, keys = map(np.concatenate, zip(*found, strict=True))
        is_whole = ~is_settled[last]
        return first[is_whole], last[is_whole], keys[is_whole]

    def _reads_as_name(self, first: Array, last: Array, meanings: Meanings) -> Array:
        tokens, is_word = self._tokens, first == last
        traits, is_whole = tokens.traits[first], meanings.kinds & WHOLE_NAME > 0
        is_piece = is_word & meanings.is_listed & has(traits, Trait.TITLE_CASE) & self._is_marked[first]
        has_letters = tokens.are(Trait.LETTERED | Trait.UPPER_CASE | Trait.LOWER_CASE)
        is_telling = over_ranges(
            np.logical_or, has_letters & ~tokens.are(Trait.CALENDAR | Trait.STOP_WORD), first, last
        )
        is_telling &= tokens.end[last] - tokens.start[first] >= 3 - has(traits, Trait.UPPER_CASE)
        is_own, is_capitalised = (
            is_piece | meanings.in_own_list,
            self._is_capitalised[first] & ~self._is_caseless[first],
        )
        as_word = np.where(
            is_capitalised,
            ~has(traits, Trait.ORDINARY) | is_own | (meanings.is_well_known & (tokens.position[first] > 0)),
            has(traits, Trait.UNUSUAL) & (is_own | meanings.is_well_known),
        )
        reads = (is_whole | is_piece) & is_telling & (~is_word | as_word)
        ends_as_name = has(tokens.traits[last], Trait.CAPITALISED | Trait.NUMBER)
        is_usual = is_capitalised & ends_as_name & ~tokens.any_within(first, last, Trait.COMMA)
        if len(odd := (reads & ~is_word & ~is_usual).nonzero()[0]):
            reads[odd] = self._is_written_as_name(first[odd], last[odd], meanings.where(odd))
        return np.asarray(reads | (is_word & (meanings.kinds & _SHORT_NAME > 0) & self._is_code(first)))

    def _is_written_as_name(self, first: Array, last: Array, meanings: Meanings) -> Array:
        """Of several words that have a comma, or do not start and end with capitals. Keys hide how the KB spells them."""
        tokens = self._tokens
        written = tokens.written(tokens.start[first], tokens.end[last])
        raised = [_as_title(each, tokens.lang) for each in written]
        as_written, as_raised = (
            kinds_of(self._kb.spelled_each([name.replace("’", "'") for name in each]), len(each)) & WHOLE_NAME
            > 0
            for each in (written, raised)
        )
        is_capitalised, is_caseless = self._is_capitalised[first], self._is_caseless[first]
        is_unusual, has_comma = (
            tokens.any_within(first, last, each) for each in (Trait.UNUSUAL, Trait.COMMA)
        )
        return np.select(
            [has(tokens.traits[last], Trait.POSSESSIVE), has_comma, meanings.in_own_list, as_raised],
            [
                as_written | as_raised,
                (as_written | as_raised) & ~meanings.is_place,  # A town and its region are two names.
                is_capitalised | is_caseless | is_unusual,
                is_unusual | (is_caseless & (is_capitalised | meanings.is_well_known)),
            ],
            # Only its type tells a name with ordinary words from an article on a concept.
            as_written & is_capitalised & ~has(tokens.traits[first], Trait.ORDINARY) & meanings.has_type,
        )

    def _abbreviated(self, beginnings: Array) -> Runs:
        """Those that open with a short form, and are known as they are spelt out."""
        tokens = self._tokens
        first = beginnings[
            has(tokens.traits[beginnings], Trait.SHORT_FORM) & self._is_capitalised[beginnings]
        ]
        if not len(first):
            return first, first
        options = np.minimum(tokens.remaining[first], _LONGEST_ABBREVIATED - 1)
        first, last = first.repeat(options), ranges(first + 1, options)
        fits = self._is_capitalised[last] & over_ranges(
            np.logical_and, tokens.are(Trait.LETTERED), first, last
        )
        first, last = first[fits], last[fits]
        readings = [
            spelt_out(each, tokens.lang) for each in tokens.written(tokens.start[first], tokens.end[last])
        ]
        is_known = self._are_full_names([name_key("".join(words)) for own in readings for words in own])
        known = owners(column(len, readings, np.intp))[is_known]
        return _longest(first[known], last[known])

    def _are_full_names(self, keys: list[str]) -> Array:
        return np.asarray(kinds_of(self._kb.named_each(keys), len(keys)) & FULL_NAME > 0)

    def inverted(self) -> Runs:
        """`Surname, Given`: one that the KB has, or one with a given name that a mark sets off, as in an index."""
        tokens = self._tokens
        comma = tokens.are(Trait.COMMA).nonzero()[0]
        comma = comma[
            tokens.is_beside(comma, -1, Trait.CAPITALISED) & tokens.is_beside(comma, 1, Trait.CAPITALISED)
        ]
        if not len(comma):
            return comma, comma
        first = comma - self._reach(comma, -1, _MOST_SURNAMES, Trait.CAPITALISED)
        options = self._reach(comma, 1, _MOST_GIVEN_NAMES, Trait.CAPITALISED | Trait.JOINER)
        end, lists = comma + options, tokens.words.lists[tokens.word]
        is_entry = (lists[comma + 1] & GIVEN_NAME > 0) & ~tokens.is_beside(end, 1, Trait.WORD)
        opens = (tokens.position[first] == 0) | tokens.is_beside(first, -1, Trait.CLAUSE_END)
        is_entry &= self._is_capitalised[end] & (opens | ((options == 1) & (lists[first] & GIVEN_NAME == 0)))
        row, last = owners(options), ranges(comma + 1, options)
        keys = np.where(tokens.are(Trait.WORD), tokens.keys, "")
        natural = (
            over_ranges(np.add, keys, comma[row] + 1, last) + over_ranges(np.add, keys, first, comma - 1)[row]
        )
        is_known = self._are_full_names(natural.tolist())
        is_entry[row[is_known]] = False
        return all_of(_longest(first[row[is_known]], last[is_known]), (first[is_entry], end[is_entry]))

    def _reach(self, rows: Array, direction: int, most: int, any_of: Trait) -> Array:
        """How many tokens in a row on one side of each have such a trait."""
        holds = [self._tokens.is_beside(rows, direction * step, any_of) for step in range(1, most + 1)]
        return np.asarray(np.logical_and.accumulate(holds).sum(axis=0))


def _as_title(name: str, lang: Language) -> str:
    first, *rest = name.lower().split()
    small = lang.stop_words, lang.particles
    return " ".join(
        [
            first.capitalize(),
            *(word if any(word in each for each in small) else word.capitalize() for word in rest),
        ]
    )


def _longest(first: Array, last: Array) -> Runs:
    order = np.lexsort((-last, first))
    kept = order[outermost(last[order])]
    return first[kept], last[kept]
