"""Reasons that belong to one mention of a name, and not to the others."""

from denota.pipeline.reasons.case import shortened
from denota.pipeline.shapes import Name, Passage

_LIKELY_RIVAL = 0.15


def _written(passage: Passage, name: Name) -> str:
    return " ".join(passage.text[slice(*passage.only.edges(name))].split())


def short_for(passage: Passage, query: int, name: Name) -> list[str]:
    """A person's short name is linked as the full one, so the other reasons speak of that."""
    full = passage.queries[query].text
    return (
        [f"It is taken as short for “{shortened(full)}”, also in the text"]
        if _written(passage, name) != full
        else []
    )


def doubt(passage: Passage, name: Name) -> str:
    overlapping = (
        each
        for each in passage.names
        if each.start < name.end and name.start < each.end and each[:2] != name[:2]
    )
    rival = max(overlapping, key=lambda each: each.chance, default=None)
    if rival and rival.chance > _LIKELY_RIVAL:
        return f"The name in the text may instead be “{shortened(_written(passage, rival))}”"
    return "It is not sure that just these words are a name"
