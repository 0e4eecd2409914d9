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
    is_title = unquote(mention.url or "").replace("_", " ").endswith(f"/{mention.entity}")
    return mention.entity, mention.cluster, mention.url if is_title else None


def entity_marks(url: str | None, ids: Sequence[str]) -> list[str]:
    """What is the same entity wherever it turns up. A title is not, but its page's address is."""
    address = unquote(url or "").replace("_", " ")
    return [url or each if address.endswith(f"/{each}") else each for each in ids]


def spelling(mention: Mention) -> str:
    return as_name(mention.text)


def as_name(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_NAME]


def fullest(spellings: Counter[str]) -> str:
    """Unless that is a rare one."""
    least = spellings.most_common(1)[0][1] / 10
    usual = [name for name, count in spellings.items() if count >= least]
    return max(usual, key=lambda name: (len(name.split()), not name.isupper(), spellings[name]))
