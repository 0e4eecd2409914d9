"""Group the cells that no entity has, as they come. What was seen is kept on disk, so memory does not grow."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz

from denota.cluster.ids import cluster_id
from denota.match.candidates import Cell, readings
from denota.match.matcher import Matcher
from denota.match.names import Words, words_of
from denota.match.vocabulary import skeleton
from denota.models.scorers import sigmoid
from denota.text.normalize import fold

# A false merge costs more than a split.
_SURE = 0.7
_LATEST_IN_BLOCK, _COMPARED, _LEAST_RATIO = 8, 4, 60
_RARE = 0.6
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE names (number INTEGER PRIMARY KEY, marks TEXT UNIQUE, name TEXT, context TEXT, cluster TEXT, leads INTEGER);
    CREATE TABLE blocks (key INTEGER, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID;
"""
_NEIGHBOURS = f"""
    SELECT number, name, context FROM blocks JOIN names USING (number) WHERE key = ? AND leads
    ORDER BY number DESC LIMIT {_LATEST_IN_BLOCK}
"""


@dataclass(frozen=True, slots=True)
class _Newcomer:
    number: int
    marks: str
    name: str
    neighbours: list[tuple[int, str]]


class Duplicates:
    """A newcomer is held against each cluster's fullest name only, so `M. Keller` never bridges Maria and Mario."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._db = matcher, sqlite3.connect("")
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def clusters(self, cells: Sequence[Cell]) -> list[str]:
        named = [(readings(cell.name)[0][0], fold(" ".join(cell.context))) for cell in cells]
        marks = [_marks(words_of(name), context) for name, context in named]
        newcomers = list(
            filter(None, (self._add(each, *pair) for each, pair in zip(marks, named, strict=True)))
        )
        pairs = (
            sorted([each.name, other], key=_fullness) for each in newcomers for _, other in each.neighbours
        )
        table = self._matcher.comparer.table((short, full) for short, full in pairs)
        chances = iter(sigmoid(self._matcher.model.names.score(table)).tolist())
        for newcomer in newcomers:
            self._place(newcomer, list(islice(chances, len(newcomer.neighbours))))
        return [
            self._db.execute("SELECT cluster FROM names WHERE marks = ?", [each]).fetchone()[0]
            for each in marks
        ]

    def _add(self, marks: str, name: str, context: str) -> _Newcomer | None:
        db, words, name = self._db, words_of(name), name.encode(errors="replace").decode()
        added = db.execute(
            "INSERT OR IGNORE INTO names VALUES (NULL, ?, ?, ?, NULL, 1)", [marks, name, context]
        )
        if not added.rowcount or (number := added.lastrowid) is None:
            return None
        keys, own = set(map(hash, self._blocks(words))), " ".join(words.core)
        near = {
            (ratio, earlier, other)
            for earlier, other, its_context in {row for key in keys for row in db.execute(_NEIGHBOURS, [key])}
            if _may_agree(context, its_context) and (ratio := _ratio(own, words_of(other))) >= _LEAST_RATIO
        }
        db.executemany("INSERT INTO blocks VALUES (?, ?)", [(key, number) for key in keys])
        return _Newcomer(number, marks, name, [each[1:] for each in sorted(near, reverse=True)[:_COMPARED]])

    def _blocks(self, words: Words) -> Iterator[str]:
        """Two forms of a name nearly always share one of these."""
        word_of, core = self._matcher.model.vocabulary.word, words.core
        yield skeleton(words.key)
        if len(core) == 1:
            yield from (f"{words.key[:5]}-", f"-{words.key[-5:]}")
        rarest = sorted(core, key=lambda word: (-word_of(word).rarity, word))
        for word in rarest[:3]:
            yield from (f"{word} {other[0]}" for other in rarest[:3] if other != word)
        yield from (skeleton(word) for word in rarest[:1] if word_of(word).rarity > _RARE)

    def _place(self, newcomer: _Newcomer, chances: list[float]) -> None:
        db, cluster, leads = self._db, cluster_id(newcomer.marks), True
        for chance, (number, name) in sorted(zip(chances, newcomer.neighbours, strict=True), reverse=True):
            if chance < _SURE:
                break
            if found := db.execute(
                "SELECT cluster FROM names WHERE number = ? AND leads", [number]
            ).fetchone():
                cluster, leads = found[0], _fullness(newcomer.name) > _fullness(name)
                db.execute("UPDATE names SET leads = ? WHERE number = ?", [not leads, number])
                break
        db.execute(
            "UPDATE names SET cluster = ?, leads = ? WHERE number = ?", [cluster, leads, newcomer.number]
        )


def _marks(words: Words, context: str) -> str:
    """Cells that agree in these are the same without asking the model."""
    return "|".join(filter(None, [words.key, words.suffix, words.branch, str(words.life or ""), context]))


def _fullness(name: str) -> tuple[int, int]:
    """A misspelling with a letter more is no fuller."""
    core = words_of(name).core
    return len(core), sum(len(word) > 2 for word in core)


def _may_agree(context: str, other: str) -> bool:
    one, two = set(context.split()), set(other.split())
    return one <= two or two <= one


def _ratio(own: str, other: Words) -> float:
    return (
        fuzz.token_set_ratio(own, " ".join(other.core)) / 2
        + max(fuzz.token_sort_ratio(own, " ".join(other.core)), fuzz.ratio(own, other.key)) / 2
    )
