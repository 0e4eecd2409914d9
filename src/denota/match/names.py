"""A cell as the words of a name."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from denota.languages import all_languages
from denota.text.dates import Life
from denota.text.headings import read_heading
from denota.text.normalize import fold

LONGEST_NAME = 300
"""A longer cell is no name."""
_MOST_WORDS = 16
# A firm keeps its own country's form in any language's table. Each is without its stops and spaces.
_LEGAL_FORMS = """
    incorporated corporation corp company limited llc llp lllp pllc lp plc pty pte pvt sdn bhd berhad tbk
    ag gmbh kg kgaa ev se nv bv ab as asa aps oy oyj hf sa sas sarl spa srl sro spzoo doo dd kk zrt nyrt
    sl slu sau sab sac sadecv sabdecv sderl sderldecv decv eirl eireli lda ltda sgps unipessoal epp
    pjsc ojsc cjsc jsc oao ooo zao pao
"""
_LONGEST_FORM = 7  # words, as in S. de R.L. de C.V.
_SUFFIXES = {
    "jr": "jr",
    "junior": "jr",
    "filho": "jr",
    "hijo": "jr",
    "sr": "sr",
    "ii": "ii",
    "iii": "iii",
    "iv": "iv",
}
_BRANCH = re.compile(
    r"(?:#|\b(?:store|branch|unit|loja|filial|tienda|sucursal|no|nr|n[º°]))[ .#]{0,3}(\d+)\b", re.I
)
_ASIDE = re.compile(r"\s*(?:[(\[]([^()\[\]]*)[)\]]?|(?:,| [-–—/]| d/?b/?a) (.*))\s*$", re.I)


class Words(NamedTuple):
    """Of one name, folded."""

    core: tuple[str, ...]
    small: int  # particles, articles and conjunctions, which are left out
    initials: str  # with those
    legal_form: str
    suffix: str  # as in Jr.
    branch: str  # a store's number
    life: Life | None
    in_capitals: bool

    @property
    def key(self) -> str:
        return "".join(self.core)


@cache
def legal_forms() -> frozenset[str]:
    listed = frozenset(_LEGAL_FORMS.split()).union(*(lang.legal_forms for lang in all_languages()))
    return listed - {"group"}  # A group is not always its firm, so the model weighs that word.


@cache
def small_words() -> frozenset[str]:
    return frozenset().union(
        *(lang.particles | lang.articles | lang.conjunctions for lang in all_languages())
    )


@lru_cache(20_000)
def words_of(name: str) -> Words:
    name, life = read_heading(name)
    if branch := _BRANCH.search(name):
        name = name[: branch.start()] + name[branch.end() :]
    words = fold(name).split()[:_MOST_WORDS]
    legal_form = _take_legal_form(words, name)
    suffix = _SUFFIXES[words.pop()] if len(words) > 2 and words[-1] in _SUFFIXES else ""
    # A single letter between two words may be a conjunction or an initial, and only a stop tells.
    small = small_words()
    core = [
        word
        for at, word in enumerate(words)
        if word not in small
        or (
            len(word) == 1 and (f"{word.upper()}." in name or not 0 < at < len(words) - 1 or word not in "ey")
        )
    ]
    if len(core) < 2 and len(words) == 2 and words[0] != "the":
        core = words  # Al Gore, Le Monde
    core = core or words or ([branch[1]] if branch else [])
    return Words(
        tuple(core),
        len(words) - len(core),
        "".join([word[0] for word in words]),
        legal_form,
        suffix,
        branch[1].lstrip("0") if branch else "",
        life,
        name.isupper(),
    )


def _take_legal_form(words: list[str], name: str) -> str:
    """Takes each legal form off the end of `words`, and returns the one that stood last."""
    taken = ""
    while size := _words_of_legal_form(words):
        form = "".join(words[-size:])
        # As in Eduardo Sá.
        is_surname = size == 1 and len(form) == 2 and form != "co" and name.rstrip()[-2:].istitle()
        if is_surname or all(len(word) == 1 for word in words):
            break
        taken = taken or form
        del words[-size:]
    return taken


def _words_of_legal_form(words: list[str]) -> int:
    """How many of the last words spell one. The first word never does."""
    forms, sizes = legal_forms(), range(min(_LONGEST_FORM, len(words) - 1), 0, -1)
    return next((size for size in sizes if "".join(words[-size:]) in forms), 0)


def without_aside(name: str) -> tuple[str, str] | None:
    """`Paris, Texas` and `Mercury (band)` as the name and what is said of it."""
    found = _ASIDE.search(name)
    if not found or not fold(head := name[: found.start()]):
        return None
    aside = found[1] or found[2] or ""
    return None if fold(aside).replace(" ", "") in legal_forms() else (head, aside)
