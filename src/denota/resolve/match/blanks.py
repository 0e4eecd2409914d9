"""Cells that only say that there is no name."""

import re
from collections.abc import Collection

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import KINDS, WHOLE_NAME, NameKind, may_be_of
from denota.names.parse import LONGEST_NAME
from denota.support.cells import is_error
from denota.text.normalize import fold

_PLACEHOLDER = re.compile(
    "n ?a|null|none|nan|nil|unknown|tb[ad]|n d|s [nd]|desconhecido|desconocido|na?o consta"
)


def is_blank(cell: str, kb: KnowledgeBase, types: Collection[str] = ()) -> bool:
    """`Nan` and `TBA` are names where the KB has them, for an entity that may be of the types."""
    if len(cell) > LONGEST_NAME or is_error(cell) or not (folded := fold(cell)):
        return True
    return bool(_PLACEHOLDER.fullmatch(folded)) and not _is_name(cell.strip(), kb, types)


def _is_name(cell: str, kb: KnowledgeBase, types: Collection[str]) -> bool:
    """By its spelling, since `n/a` is not Na, and a program's `NaN` or `nan` is not Nan."""
    spellings = [cell.upper(), cell.title()] if cell.isupper() or cell.istitle() else [cell]
    found = kb.spelled_each(spellings)
    found = found.where(found.postings[:, KINDS] & int(WHOLE_NAME | NameKind.CODE) > 0)
    facts = kb.facts(found.entities)
    return bool((may_be_of(facts, types) & ~facts["outside"]).any())
