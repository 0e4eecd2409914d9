"""What the CRF sees of each token: the words at it and around it, and the features that need several."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from denota.pipeline.recognize.casing import Casing
from denota.pipeline.recognize.phrases import capitalised_runs, firm_ends, known_titles, listed_places
from denota.pipeline.recognize.word_features import STEPS
from denota.pipeline.tables import EDGE, Tokens, Trait, has
from denota.support.arrays import Array, owners, ranges
from denota.support.packing import pairs_among
from denota.text.hashed import joint_hash as feature
from denota.text.hashed import text_hashes

_UNKNOWN_SHAPE = text_hashes(["Xx"])
_LONG_LINE = 6


class Block(NamedTuple):
    """Features of some rows, each of which it has once."""

    rows: Array
    features: list[Array]  # each has one for each of those


class Seen(NamedTuple):
    """All that the CRF sees of some rows."""

    read: Array  # the rows that it tags
    words: list[tuple[Array, Array]]  # for each of `STEPS`: the rows that see a word there, and that word
    blocks: list[Block]


def token_features(written: Tokens, tokens: Tokens, casing: Array, role: Array) -> Seen:
    """`tokens` are the `written` ones as they are usually cased. `role` has the likeliest of each of their words."""
    rows = np.arange(len(tokens))
    around = [tokens.beside(rows, step) for step in STEPS]
    own, before, after, _, far_after = (has(tokens.words.traits, Trait.CAPITALISED)[each] for each in around)
    may_be_name = own | tokens.are(Trait.USUALLY_NAME) | (before & (after | far_after))
    titles = _titles(tokens)
    # Most words are ordinary ones among others, and so no part of a name. One token stands for each run of those.
    is_plain = (
        tokens.are(Trait.PLAIN) & ~(may_be_name | before | after | far_after) & (casing == Casing.USUAL.value)
    )
    is_plain[titles.rows] = False
    is_read = ~is_plain | (tokens.position == 0) | ~np.roll(is_plain, 1)
    near, named = (~is_plain).nonzero()[0], may_be_name.nonzero()[0]
    plain = (is_plain & is_read).nonzero()[0]
    of_named = [
        *_word_pairs(tokens, [each[named] for each in around], role),
        *_usage(written, tokens, named, casing[named]),
        *_layout(tokens, named),
    ]
    return Seen(
        is_read.nonzero()[0],
        [(seeing, each[seeing]) for seeing, each in zip([near] * 3 + [named] * 2, around, strict=True)],
        [
            Block(plain, [feature("plain").repeat(len(plain))]),
            Block(named, of_named),
            titles,
            _runs(tokens, role),
            _firms(tokens, role),
            *_places(tokens),
        ],
    )


def context_features(tokens: Tokens, first: Array, last: Array) -> Seen:
    """Of a capitalised word that nothing is known of, in the place of each span."""
    rows, words = np.arange(len(first)), tokens.words
    around = [tokens.beside(first if step < 0 else last, step) for step in STEPS[1:]]
    before, after, far_before, far_after = around
    capital, unknown = np.ones(len(rows), bool), np.zeros(len(rows), bool)
    features = [
        feature("s", _UNKNOWN_SHAPE.repeat(len(rows))),
        feature("c", capital, unknown),
        feature("role", capital),
        feature("sss", words.shape[before], _UNKNOWN_SHAPE, words.shape[after]),
        feature("{ww", words.lower[far_before], words.lower[before]),
        feature("}ww", words.lower[after], words.lower[far_after]),
        *_layout(tokens, first),
    ]
    return Seen(rows, [(rows[:0], rows[:0]), *((rows, each) for each in around)], [Block(rows, features)])


def _word_pairs(tokens: Tokens, around: list[Array], role: Array) -> list[Array]:
    own, before, after, far_before, far_after = around
    lower, shape = tokens.words.lower, tokens.words.shape
    return [
        feature("sss", shape[before], shape[own], shape[after]),
        feature("<ww", lower[before], lower[own]),
        feature(">ww", lower[own], lower[after]),
        feature("{ww", lower[far_before], lower[before]),
        feature("}ww", lower[after], lower[far_after]),
        feature("<wr", lower[before], role[own]),
        feature(">rw", role[own], lower[after]),
        feature("{rrr", role[far_before], role[before], role[own]),
        feature("}rrr", role[own], role[after], role[far_after]),
    ]


def _usage(written: Tokens, tokens: Tokens, rows: Array, casing: Array) -> list[Array]:
    """How far a word's capital can be trusted, given how its sentence and its document are written."""
    inner, word = written.position > 0, written.word[rows]
    in_document = written.document[inner], written.words.exact[written.word[inner]]
    also_inside, also_lower = (
        pairs_among(written.document[rows], hashes[word], *in_document)
        for hashes in (written.words.exact, written.words.lower)
    )
    opens = tokens.position[rows] == 0
    return [
        feature("use", opens, also_inside, also_lower, casing),
        feature("case", opens, casing, tokens.words.capitals[tokens.word[rows]]),
    ]


def _layout(tokens: Tokens, rows: Array) -> list[Array]:
    """A letter's signature is told by the line before it, and a form's value by its label."""
    lower, everywhere = tokens.words.lower[tokens.word], np.arange(len(tokens))
    opening, size = rows - tokens.position[rows], tokens.position[rows] + tokens.remaining[rows] + 1
    earlier = np.append(-1, np.maximum.accumulate(np.where(tokens.are(Trait.WORD), everywhere, -1)))[opening]
    is_first = (earlier < 0) | (tokens.document[earlier] != tokens.document[rows])
    colon = np.maximum.accumulate(np.where(tokens.are(Trait.COLON), everywhere, -1))[rows]
    has_label = (colon > opening) & (tokens.position[colon] <= _LONG_LINE)
    is_label = (tokens.position[rows] < 2) & (
        tokens.is_beside(rows, 1, Trait.COLON) | tokens.is_beside(rows, 2, Trait.COLON)
    )
    return [
        feature("line", np.where(is_first, EDGE, lower[earlier]), size) * (size < _LONG_LINE),
        feature("label", lower[np.maximum(colon - 1, 0)]) * has_label,
        feature("labels", np.minimum(size, 2 * _LONG_LINE) // 3) * is_label,
    ]


def _within(first: Array, last: Array) -> tuple[Array, Array]:
    """The tokens of some runs, and the run of each."""
    return ranges(first, last + 1 - first), owners(last + 1 - first)


def _titles(tokens: Tokens) -> Block:
    first, last, kind = known_titles(tokens)
    rows, run = _within(first, last)
    is_capitalised = tokens.are(Trait.CAPITALISED).astype(np.intp)
    capitals = is_capitalised[first] + is_capitalised[last]
    # Of titles that cross, the later speaks for the words that they share.
    own = (rows < np.append(first[1:], len(tokens))[run]).nonzero()[0]
    rows, run = rows[own], run[own]
    return Block(rows, [feature("title", rows == first[run], rows == last[run], capitals[run], kind[run])])


def _places(tokens: Tokens) -> Iterator[Block]:
    first, last, lists = listed_places(tokens)
    largest = np.frexp(lists)[1]  # the highest bit
    inside, run = _within(first + 1, last)
    for rows, kind, opens in (first, largest, True), (inside, largest[run], False):
        rows, once = np.unique(rows, return_index=True)
        yield Block(rows, [feature("place", np.array(opens), kind[once])])


def _runs(tokens: Tokens, role: Array) -> Block:
    """Each word of a capitalised run is told about the run's two ends."""
    first, last = capitalised_runs(tokens)
    rows, run = _within(first, last)
    words, is_capitalised = tokens.words, tokens.are(Trait.CAPITALISED)
    head, tail = tokens.word[first[run]], tokens.word[last[run]]
    lower = np.append(0, words.lower[1:])  # with nothing for the edge
    particles = (~is_capitalised).cumsum()
    opens, past_particle = rows == first[run], particles[rows] > particles[first[run]]
    place, cluster = (opens, is_capitalised[rows], past_particle), words.lexicon[:, 3]
    features = [
        feature("head", *place, lower[head]),
        feature("tail", *place, lower[tail]),
        feature("hk", *place, cluster[head]),
        feature("tk", *place, cluster[tail]),
        feature("ends", *place, role[head], role[tail]),
        feature("run", opens, tokens.phrases(first, last)[run]),
        feature("before", past_particle, lower[tokens.beside(first, -1)][run]),
        feature("after", lower[tokens.beside(last, 1)][run]),
    ]
    return Block(rows, features)


def _firms(tokens: Tokens, role: Array) -> Block:
    """A firm's name may hold brackets, numbers and commas, up to its legal form."""
    ends = firm_ends(tokens)
    rows = (ends >= 0).nonzero()[0]
    opens = (ends[rows - 1] != ends[rows]) | (rows == 0)
    is_last, shape = rows == ends[rows], tokens.words.shape
    before, own, after = (tokens.beside(rows, step) for step in (-1, 0, 1))
    joint = np.where(has(tokens.words.traits, Trait.CAPITALISED), shape, tokens.words.lower)
    features = [
        feature("in firm", opens, is_last),
        feature("in firm, by role", opens, is_last, role[own]),
        feature("in firm, after", is_last, joint[before], joint[own]),
        feature("in firm, before", opens, is_last, joint[own], joint[after]),
        feature("in firm, with form", opens, is_last, tokens.words.lower[tokens.word[ends[rows]]]),
    ]
    return Block(rows, features)
