"""What tells one entity's mentions from another's, and what to call a NIL."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from denota.documents import Mention

Key = tuple[str | None, str | None, str | None]
"""An entity, a cluster, and the page whose title the entity is."""

_LONGEST_NAME = 200


def key_of(mention: Mention) -> Key:
    """A title means something else in each wiki. Any other id is one entity in every language."""
    return mention.entity, mention.cluster, mention.url if _is_title(mention.entity, mention.url) else None


def entity_marks(url: str | None, ids: Sequence[str]) -> list[str]:
    """What is the same entity wherever it turns up. A title is not, but its page's address is."""
    return [url if url and _is_title(each, url) else each for each in ids]


def _is_title(entity_id: str | None, url: str | None) -> bool:
    return unquote(url or "").replace("_", " ").endswith(f"/{entity_id}")


def spelling(mention: Mention) -> str:
    return as_name(mention.text)


def as_name(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_NAME]


def fullest(spellings: Counter[str]) -> str:
    """Unless that is a rare one."""
    least = spellings.most_common(1)[0][1] / 10
    usual = [name for name, count in spellings.items() if count >= least]
    return max(usual, key=lambda name: (len(name.split()), not name.isupper(), spellings[name]))
