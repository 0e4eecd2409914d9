"""Look entities up by name in several languages' layers at once."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import Entity
from denota.kb.search import search
from denota.text.normalize import name_key


def search_all(kbs: Sequence[KnowledgeBase], name: str, limit: int) -> list[Entity]:
    """They take turns. A misspelling is supposed only where none has the name or its start."""
    key = name_key(name)
    knowing = [kb for kb in kbs if any(kb.keys_starting(key))] or kbs
    lists = [search(kb, name, limit) for kb in sorted(knowing, key=lambda kb: not len(kb.named(key)))]
    found: dict[tuple[str, str | None], Entity] = {}
    for entity in filter(None, chain.from_iterable(zip_longest(*lists))):
        found.setdefault((entity.id, entity.url), entity)
    # A place that one language has an article on is not listed again as the bare gazetteer has it.
    joined = {other for entity in found.values() for other in entity.ids[1:]}
    return [entity for entity in found.values() if len(lists) == 1 or entity.id not in joined][:limit]
