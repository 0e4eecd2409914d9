"""The ways in which a name may be shortened. They only propose: the model says whether it was."""

from collections.abc import Iterator
from enum import IntEnum

from denota.cluster.sense import Sense
from denota.languages import all_particles

_LONGEST = 8


class Form(IntEnum):
    SAME = 0
    ENDS = 1  # Inês Okafor, of Inês Pereira Okafor
    INITIALS = 2  # I. P. Okafor
    TAIL = 3
    HEAD = 4
    MIDDLE = 5
    ACRONYM = 6


def short_forms(sense: Sense) -> dict[str, Form]:
    """As keys. An acronym's is in capitals."""
    forms = {form.replace(" ", ""): kind for form, kind in _forms(sense.name.split(), sense.type)}
    forms.pop(sense.key, None)
    return forms


def keys_as_short_form(sense: Sense) -> list[str]:
    return [sense.key, *[sense.key.upper()] * sense.acronym]


def _forms(words: list[str], entity_type: str) -> Iterator[tuple[str, Form]]:
    particles = all_particles()
    content = [at for at, word in enumerate(words) if word not in particles]
    if not 1 < len(content) <= _LONGEST:
        return
    initials = [words[at][0] for at in content]
    if entity_type != "PER":
        yield "".join(initials).upper(), Form.ACRONYM
    if entity_type in ("PER", "ORG"):
        yield from ((" ".join(words[: at + 1]), Form.HEAD) for at in content[:-1])
        yield from ((" ".join(words[at:]), Form.TAIL) for at in content[1:])
    if entity_type == "PER":
        first, last = words[0], words[-1]
        yield from ((words[at], Form.MIDDLE) for at in content[1:-1] if len(words[at]) > 2)
        for start in initials[:1], initials[:-1], [first, *initials[1:-1]]:
            yield " ".join([*start, last]), Form.INITIALS
        yield f"{first} {last}", Form.ENDS
