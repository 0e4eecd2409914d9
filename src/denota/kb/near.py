"""Where a text comes from, as the user says it."""

import re

import numpy as np

from denota.errors import UsageError
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, Level
from denota.kb.search import lies_in
from denota.text.normalize import name_key

_DEGREES = r"\s*([-+]?\d{1,3}(?:\.\d+)?)\s*"
_COORDINATES = re.compile(f"{_DEGREES}[,; ]{_DEGREES}")


def locate(place: str, kb: KnowledgeBase) -> tuple[float, float]:
    """`LAT,LON`, an entity's id, or a name such as `Paris, Texas`. Of namesakes, the best known is taken."""
    if found := _COORDINATES.fullmatch(place[:100]):
        lat, lon = float(found[1]), float(found[2])
        if abs(lat) > 90 or abs(lon) > 180:
            raise UsageError(f"near: {place!r} is not on Earth. Give the latitude first, as in 38.72,-9.14.")
        return lat, lon
    name, *areas = place.split(",")
    entities = kb.named(name_key(name))[:, ENTITY]
    for area in areas:
        entities = entities[lies_in(kb, kb.ancestors(entities), area)]
    by_id = kb.find(place)
    whole = kb.named(name_key(place))[:, ENTITY].tolist() if areas else []
    facts = kb.facts(np.array([*([] if by_id is None else [by_id]), *entities, *whole], np.int64))
    facts = facts[~np.isnan(facts["lat"])]
    if not len(facts):
        raise UsageError(
            f"near: the KB has no located place called {place!r}. Give LAT,LON, as in 38.72,-9.14."
        )
    # A town is meant sooner than the district that is named after it.
    best = facts[np.argmax(facts["level"] != Level.DISTRICT)] if by_id is None else facts[0]
    return float(best["lat"]), float(best["lon"])
