"""Search the names and the texts."""

import re
from functools import cache
from itertools import islice, product

from denota.collection.database import Database, column, value
from denota.collection.entities import IS_NAMED
from denota.collection.explore.shown import PAGE_ROWS, Shown, entities, heading, paged
from denota.text.languages import all_languages
from denota.text.normalize import UNDECOMPOSED_LETTERS, fold

MARKS = "\ufdd0", "\ufdd1"
"""Around each word that a search found. Unicode keeps these two out of texts."""
_MOST_COUNTED, _NAMES_SHOWN, _MOST_SPELLINGS = 10_000, 12, 16
_WORDS = re.compile(r'["“”]([^"“”]+)["“”]|([^\s"“”]+)')
_LETTERS = {**UNDECOMPOSED_LETTERS, "ß": "ss"}
_PLAIN = str.maketrans(_LETTERS)


def search(database: Database, words: str, page: int) -> Shown:
    """Documents that have all the words, the last to be collected first."""
    if not (wanted := _query(database, "texts", words)):
        return paged([], page) | {"entities": [], "entityCount": 0, "count": 0}
    query = """SELECT rowid, snippet(texts, 1, ?, ?, '…', 32) FROM texts WHERE texts MATCH ?
    ORDER BY rowid DESC LIMIT ? OFFSET ?"""
    found = database.execute(query, (*MARKS, wanted, PAGE_ROWS + 1, page * PAGE_ROWS))
    counting = "SELECT count(*) FROM (SELECT 1 FROM texts WHERE texts MATCH ? LIMIT ?)"
    count = value(database, counting, wanted, _MOST_COUNTED)
    named = [] if page else keys_named(database, words)
    return paged([heading(database, key) | {"snippet": snippet} for key, snippet in found], page) | {
        "entities": entities(database, named[:_NAMES_SHOWN]),
        "entityCount": len(named),
        "count": count,
        "isCapped": count == _MOST_COUNTED,
    }


def spans_found(database: Database, document: int, words: str) -> list[tuple[int, int]]:
    """Where a search's words are in a document's text."""
    wanted = _query(database, "texts", words)
    query = "SELECT highlight(texts, 1, ?, ?) FROM texts WHERE texts MATCH ? AND rowid = ?"
    marked = value(database, query, *MARKS, wanted, document) if wanted else None
    edges = [
        found.start() - before for before, found in enumerate(re.finditer("|".join(MARKS), marked or ""))
    ]
    return list(zip(edges[::2], edges[1::2], strict=False))


def keys_named(database: Database, words: str) -> list[int]:
    """By an id, or by any words of their names. Those of which the last is only the start come after."""
    keys = column(database, f"SELECT key FROM entities WHERE id = ? AND {IS_NAMED}", words.strip())
    query = f"""SELECT key FROM entity_words JOIN entities ON key = entity_words.rowid
    WHERE words MATCH ? AND {IS_NAMED} ORDER BY documents DESC, mentions DESC"""
    untitled = " ".join(word for word in words.split() if fold(word) not in _titles())
    for name in dict.fromkeys([words, untitled]):
        for is_begun in False, True:
            if wanted := _query(database, "entity_words", name, last_is_begun=is_begun):
                keys += column(database, query, wanted)
    return list(dict.fromkeys(keys))


@cache
def _titles() -> frozenset[str]:
    """A title is seldom part of a mention."""
    return frozenset(
        fold(word)
        for lang in all_languages()
        for word in (
            *lang.honorifics,
            *lang.kinds.roles.get("nouns", "").split(),
            *lang.kinds.roles.get("before_noun", "").split(),
        )
    )


def _query(database: Database, index: str, words: str, *, last_is_begun: bool = False) -> str:
    """Each phrase is quoted, so that nothing in it is an operator."""
    found = (phrase or word for phrase, word in _WORDS.findall(words.replace("\0", " ")))
    phrases, terms = [each for each in found if any(map(str.isalnum, each))], []
    for number, phrase in enumerate(phrases, 1):
        star = "*" * (last_is_begun and number == len(phrases) and len(phrase) > 1)
        spelt = product(*(_spellings(database, index, word) for word in re.findall(r"\w+|\W+", phrase)))
        terms.append(" OR ".join(f'"{"".join(each)}"{star}' for each in islice(spelt, _MOST_SPELLINGS)))
    return " AND ".join(f"({each})" for each in terms)


def _spellings(database: Database, index: str, word: str) -> list[str]:
    """SQLite drops accents, but not the stroke of ł or ø. So each such letter is tried where some word has it."""
    plain = word.lower().translate(_PLAIN)
    starts: list[list[str]] = [[""], *([] for _ in plain)]  # by how much of the word they spell
    for at, letter in enumerate(plain):
        for start in starts[at]:
            starts[at + 1].append(start + letter)
            for own, letters in _LETTERS.items():
                query = f"SELECT 1 FROM {index} WHERE {index} MATCH ?"
                if plain.startswith(letters, at) and value(database, query, f'"{start}{own}"*'):
                    starts[at + len(letters)].append(start + own)
    return list(dict.fromkeys([word, *starts[-1]]))
