"""ELEVANT's benchmarks, whose labels nest and may be optional: its own JSON Lines, and its simple ones."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from denota.documents import Document, Span
from denota.errors import DenotaError

_QID = re.compile(r"(?:https?://(?:www\.)?wikidata\.org/(?:entity|wiki)/)?(Q\d+)")
_ARTICLE = re.compile(r"https?://[^/]*(?:wikipedia\.org/wiki|dbpedia\.org/resource)/(.+)")
_NIL = re.compile(r"|NIL|<NIL>|Unknown\d*|.*/notInWiki/.*")
_NO_ENTITY = ("QUANTITY", "DATETIME", "<NO_MAPPING>")


@dataclass(frozen=True, slots=True)
class NestedLabel:
    start: int
    end: int
    entity: str | None  # a Wikidata id or a title, and None for a NIL
    name: str
    outermost: int  # where the label stands that this is an alternative to, or else its own place
    optional: bool  # no link to it is wrong
    wanted: bool  # leaving it unlinked is wrong

    @property
    def qid(self) -> str | None:
        return self.entity if _QID.fullmatch(self.entity or "") else None


@dataclass(frozen=True)
class Benchmark:
    """Every name from `start` to `end` is labelled."""

    start: int
    end: int
    labels: list[NestedLabel]


def is_elevant(line: Any) -> bool:
    return (
        isinstance(line, dict) and "mentions" not in line and ("labels" in line or "evaluation_span" in line)
    )


def read_benchmark(line: dict[str, Any], text: str) -> Benchmark:
    labels = [] if line.get("labels") is None else line["labels"]
    if not isinstance(labels, list) or not all(isinstance(label, dict) for label in labels):
        raise DenotaError("`labels` must be a list of objects, as in ELEVANT's benchmarks.")
    start, end = _offsets(line.get("evaluation_span") or [0, len(text)], "`evaluation_span`")
    if not 0 <= start <= end <= len(text):
        raise DenotaError(f"`evaluation_span` {start}–{end} is not within the text ({len(text)} characters).")
    read = [_label(label, at, outermost, text) for at, (label, outermost) in enumerate(_outermost(labels))]
    _check_edges(read, text)
    return Benchmark(start, end, read)


def _check_edges(labels: list[NestedLabel], text: str) -> None:
    """A label holds no copy of its words, so only their edges show that the text has shifted under it."""

    def cuts_word(at: int) -> bool:
        return at > 0 and text[at - 1].isalpha() and text[at : at + 1].islower()

    cutting = [label for label in labels if cuts_word(label.start) or cuts_word(label.end)]
    if len(cutting) > max(1, len(labels) // 3):
        raise DenotaError(
            f"{len(cutting)} of its {len(labels)} labels cut a word, such as "
            f"{text[cutting[0].start : cutting[0].end]!r}. Offsets count code points of the text as it is, "
            "from 0, and the end is excluded."
        )


def _offsets(pair: Any, what: str) -> tuple[int, int]:
    # Data frames turn whole numbers into floats.
    if not (
        isinstance(pair, list)
        and len(pair) == 2
        and all(type(each) in (int, float) and each % 1 == 0 for each in pair)
    ):
        raise DenotaError(f"{what} must be two whole numbers: its start and its end.")
    return int(pair[0]), int(pair[1])


def _outermost(labels: list[dict[str, Any]]) -> list[tuple[dict[str, Any], int]]:
    """Each label, with the place of its last ancestor."""
    places = {label["id"]: at for at, label in enumerate(labels) if label.get("id") is not None}
    tops = {at: at for at, label in enumerate(labels) if label.get("parent") is None}
    for at in range(len(labels)):
        path = set()
        while at not in tops:
            parent = labels[at]["parent"]
            if parent not in places or at in path:
                raise DenotaError(
                    f"the `parent` {parent!r} is no other label's `id`, or is its own ancestor."
                )
            path.add(at)
            at = places[parent]
        tops |= dict.fromkeys(path, tops[at])
    return [(label, tops[at]) for at, label in enumerate(labels)]


def _label(label: dict[str, Any], at: int, outermost: int, text: str) -> NestedLabel:
    start, end = _offsets(
        label.get("span", [label.get("start_char"), label.get("end_char")]), "a label's `span`"
    )
    Document(text, spans=[Span(start, end)])  # It checks the offsets.
    if "entity_id" not in label and "entity_reference" not in label:
        raise DenotaError(f"the label at {start}–{end} needs `entity_id` or `entity_reference`.")
    reference = str(label.get("entity_id", label.get("entity_reference")) or "").strip()
    is_no_entity = reference in _NO_ENTITY or label.get("type") in _NO_ENTITY
    entity = None if is_no_entity else _entity(reference)
    optional = is_no_entity or (
        entity is not None and (_is_set(label, "optional") or _is_set(label, "coref"))
    )
    wanted = entity is not None and at == outermost and not optional and not _is_set(label, "desc")
    return NestedLabel(
        start, end, entity, str(label.get("name") or entity or ""), outermost, optional, wanted
    )


def _is_set(label: dict[str, Any], flag: str) -> bool:
    if label.get(flag) not in (None, True, False):
        raise DenotaError(f"a label's `{flag}` must be true or false, and is {label[flag]!r}.")
    return bool(label.get(flag))


def _entity(reference: str) -> str | None:
    if _NIL.fullmatch(reference):
        return None
    if qid := _QID.fullmatch(reference):
        return qid[1]
    article = _ARTICLE.fullmatch(reference)
    return unquote(article[1]).replace("_", " ") if article else reference
