"""Made-up lists, built as a user's are, and the evidence on their entries' namesakes in a wiki and in another list."""

import gzip
import random
import re
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from denota.build.builder import build
from denota.build.options import BuildOptions
from denota.build.sources.entries import as_record
from denota.build.sources.records import Source, batched
from denota.kb.additions import Entry
from denota.kb.align.candidates import NamesakePair, candidates
from denota.kb.align.evidence import evidence
from denota.kb.built import BuiltKb
from denota.kb.layer import Layer
from denota.kb.schema import type_code
from denota.support.arrays import Array
from denota.support.progress import Progress
from denota.train.joining.entries import EntryMaker, MadeUp

# By the type of a page.
_SHARES = {"PER": 0.45, "ORG": 0.3, "LOC": 0.1, "MISC": 0.08, None: 0.07}
_HELD_OUT_ONE_IN = 5
_IN_BOTH_LISTS = 0.2
# Two lists of one user are about the same people far more often than a list and a wiki are.
_NAMESAKES_AMONG_LISTS = 0.25


class Examples(NamedTuple):
    against: str  # articles, link targets or another list
    evidence: dict[str, Array]
    labels: Array
    weights: Array


def examples(wiki: Layer, data: Path, pages: int, *, held_out: bool) -> Iterator[Examples]:
    """The held-out ones are of other pages."""
    chance = random.Random(f"{wiki.stems} {held_out}")
    maker = EntryMaker(wiki, short_descriptions(data, wiki.stems), chance)
    sources = _drawn(wiki, pages, chance, held_out=held_out)
    made = [each for row in sources for each in maker.rows_for(row)]
    shared = chance.sample(sources, round(_IN_BOTH_LISTS * len(sources)))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        own = _built(
            [each.entry | {"id": str(at)} for at, each in enumerate(made)], wiki, Path(folder, "own")
        )
        second = _built(
            [maker.own_entry(row) | {"id": str(row)} for row in shared], wiki, Path(folder, "second")
        )

        def labelled(
            against: str, layer: Layer, source_of: Callable[[int], int], rarer: float = 1.0
        ) -> Examples:
            pairs = [each for each in candidates(own, range(len(own)), layer) if not _qids_differ(each)]
            rows = [made[int(own.id(each.entry.row))] for each in pairs]
            labels = [
                row.is_same and row.source == source_of(pair.other.row)
                for row, pair in zip(rows, pairs, strict=True)
            ]
            weights = [row.weight * (1 if row.is_same else rarer) for row in rows]
            kept = np.array(
                [not _is_copy(row, pair, wiki) for row, pair in zip(rows, pairs, strict=True)]
            ) | (layer is not wiki)
            return _where(
                Examples(against, evidence(pairs, layer), np.array(labels), np.array(weights)), kept
            )

        articles = labelled("articles", wiki, lambda row: row)
        yield articles
        yield _as_link_targets(articles, np.random.default_rng(chance.getrandbits(32)))
        yield labelled("another list", second, lambda row: int(second.id(row)), _NAMESAKES_AMONG_LISTS)


def _drawn(wiki: Layer, count: int, chance: random.Random, *, held_out: bool) -> list[int]:
    """Articles, the much linked ones oftener."""
    facts, numbers = wiki.facts(np.arange(len(wiki))), np.random.default_rng(chance.getrandbits(32))
    drawn: list[int] = []
    for kind, share in _SHARES.items():
        rows = ((facts["type"] == type_code(kind)) & (facts["length"] > 0)).nonzero()[0]
        rows = rows[(numbers.gumbel(size=len(rows)) + np.log1p(facts["links"][rows]) / 2).argsort()[::-1]]
        is_held_out = [zlib.crc32(each.encode()) % _HELD_OUT_ONE_IN == 0 for each in wiki.titles(rows)]
        drawn += rows[np.array(is_held_out, bool) == held_out][: round(share * count)].tolist()
    chance.shuffle(drawn)
    return drawn


def _built(entries: Sequence[Entry], wiki: Layer, folder: Path) -> Layer:
    source = Source("made up", lambda: batched(map(as_record, entries), len(entries)), layer="list")
    build([source], folder, BuildOptions(lang=wiki.stems), Progress())
    return BuiltKb(folder).layers[0]


def _qids_differ(pair: NamesakePair) -> bool:
    return len({pair.entry.card.get("qid"), pair.other.card.get("qid")} - {None}) > 1


def _is_copy(made: MadeUp, pair: NamesakePair, wiki: Layer) -> bool:
    """Whether the other may be the source again. The samples have some articles twice, and lack many redirects."""
    if not made.is_same or pair.other.row == made.source:
        return False
    text = pair.other.card.get("description", "")[:60]
    return not text or text == wiki.card(made.source).get("description", "")[:60]


def _as_link_targets(articles: Examples, numbers: np.random.Generator) -> Examples:
    """The same pairs with the articles' text hidden, and mostly their types, since a real link target has no known truth."""
    table = articles.evidence
    kept = (table["name_is_its_title"] > 0) | (table["name_bearers"] > 1) | (table["name_link_share"] > 0)
    is_untyped = numbers.random(len(kept)) < 0.7
    unknown = np.full(len(kept), np.nan, np.float32)
    hidden = {
        "body_cosine": unknown,
        "body_terms": np.zeros_like(unknown),
        "years_apart": unknown,
        "its_type": np.where(is_untyped, 0, table["its_type"]),
        "same_type": np.where(is_untyped, np.nan, table["same_type"]),
    }
    # Millions of names are the title of some page that nothing links to, and few of those pages are on anyone's list.
    weights = articles.weights * np.where(articles.labels & (table["links"] == 0), 0.15, 1)
    return _where(Examples("link targets", table | hidden, articles.labels, weights), kept)


def _where(found: Examples, kept: Array) -> Examples:
    table = {name: column[kept] for name, column in found.evidence.items()}
    return Examples(found.against, table, found.labels[kept], found.weights[kept])


def short_descriptions(data: Path, lang: str) -> dict[str, str]:
    """By title. A KB keeps none of them for a page whose text it has."""

    def rows(table: str, pattern: str) -> list[tuple[str, str]]:
        path = next((data / "wiki-tables" / f"{lang}wiki").glob(f"*-{table}.sql.gz"))
        return re.findall(pattern, gzip.decompress(path.read_bytes()).decode("utf-8", "replace"))

    described = rows("page_props", r"\((\d+),'wikibase-shortdesc','([^']*)'")
    titles = dict(rows("page", r"\((\d+),0,'([^']*)'")) if described else {}
    return {titles[page].replace("_", " "): text for page, text in described if page in titles}
