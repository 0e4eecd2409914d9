"""What goes into a linker, and what comes out."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from operator import attrgetter
from typing import Any, NamedTuple, cast

from denota.errors import DenotaError, UnsupportedLanguage
from denota.kb.schema import TYPES, Entity
from denota.support.safe import to_json
from denota.text.languages import language_code
from denota.text.normalize import fold, without_surrogates

MAX_CHARACTERS = 10_000_000
"""The longest document: about three times War and Peace."""
MAX_NAME_CHARACTERS = 1000
OCR_PAGES = "ocr_pages"
"""The field that lists those of a document's pages whose text is from OCR."""
_DRIFT = 500  # how far offsets in another unit may be from the name

# What other recognisers and corpora call the same types.
_TYPE_NAMES = {
    **{name: name for name in TYPES},
    **dict.fromkeys(["PERSON", "PEOPLE", "PESSOA", "PERSONA"], "PER"),
    **dict.fromkeys(
        [
            "ORGANIZATION",
            "ORGANISATION",
            "COMPANY",
            "ORGANIZACAO",
            "ORGANIZACION",
            "EMPRESA",
            "CORPORATION",
            "GROUP",
        ],
        "ORG",
    ),
    **dict.fromkeys(["LOCATION", "PLACE", "GPE", "FAC", "LOCAL", "LUGAR"], "LOC"),
    **dict.fromkeys(
        ["NORP", "EVENT", "PRODUCT", "WORK_OF_ART", "CREATIVE_WORK", "LAW", "LANGUAGE", "OTHER"], "MISC"
    ),
}


def standard_type(label: str) -> str | None:
    return _TYPE_NAMES.get(fold(label).upper().replace(" ", "_"))


def id_text(document_id: Any) -> str:
    """A document's id as a table has it."""
    return without_surrogates(document_id) if isinstance(document_id, str) else to_json(document_id)


@dataclass(frozen=True, slots=True)
class Span:
    """Code points into the text as given, with the end excluded."""

    start: int
    end: int
    type: str | None = None
    # Of each type, for a span whose type is a guess. What they lack of 1 is the chance that it is no name.
    probabilities: Mapping[str, float] | None = field(default=None, hash=False)


SpanLike = Span | tuple[int, int] | tuple[int, int, str | None]


def ocr_pages(extra: Mapping[str, Any]) -> set[int]:
    """Users' own field of that name may hold anything."""
    pages = extra.get(OCR_PAGES)
    return {each for each in pages if type(each) is int} if isinstance(pages, list) else set()


class Position(NamedTuple):
    """The page, or the time in a recording, of the text from `start` on."""

    start: int
    page: int | None = None
    time: str | None = None


@dataclass(frozen=True, slots=True, init=False)
class Document:
    """With `spans`, exactly those are linked. Without, names are recognised first."""

    text: str
    id: Any
    lang: str | None
    spans: Sequence[Span] | None
    near: str | None
    extra: Mapping[str, Any]
    positions: Sequence[Position] = field(repr=False)  # in the text's order
    marked: Sequence[Span] = field(repr=False)  # names that stand, among those that are found

    def __init__(
        self,
        text: str,
        id: Any = None,
        lang: str | None = None,
        spans: Iterable[SpanLike] | None = None,
        near: str | None = None,
        extra: Mapping[str, Any] | None = None,
        positions: Sequence[Position] = (),
        marked: Iterable[SpanLike] = (),
    ) -> None:
        code = None if lang is None else language_code(str(lang))
        given = None if spans is None else [_as_span(span) for span in spans]
        values = (
            text,
            id,
            code,
            given,
            near,
            {} if extra is None else extra,
            positions,
            [*map(_as_span, marked)],
        )
        for name, value in zip(self.__slots__, values, strict=True):
            object.__setattr__(self, name, value)
        if not isinstance(self.text, str):
            raise DenotaError("`text` is missing, or is not a string.")
        if len(self.text) > MAX_CHARACTERS:
            raise DenotaError(
                f"the text has {len(self.text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
                "Split it into chapters or articles."
            )
        for span in *(self.spans or ()), *self.marked:
            self._check(span)

    def position_at(self, offset: int) -> Position:
        after = bisect_right(self.positions, offset, key=attrgetter("start"))
        return self.positions[after - 1] if after else Position(0)

    def _check(self, span: Span) -> None:
        name = f"mention {span.start}–{span.end}"
        if span.end > len(self.text):
            raise DenotaError(
                f"{name} ends past the text ({len(self.text)} characters). Offsets count code points, not bytes."
            )
        if not 0 <= span.start < span.end:
            raise DenotaError(f"{name} is empty or negative. Offsets start at 0, and the end is excluded.")
        if span.end - span.start > MAX_NAME_CHARACTERS:
            raise DenotaError(f"{name} is longer than a name can be ({MAX_NAME_CHARACTERS} characters).")
        if span.type not in (None, *TYPES):
            raise DenotaError(f"{name} has the type {span.type!r}. Use {', '.join(TYPES)}, or leave it out.")
        chances = span.probabilities or {}
        if not (
            chances.keys() <= set(TYPES)
            and all(each >= 0 for each in chances.values())
            and sum(chances.values()) < 1.01
        ):
            raise DenotaError(
                f"{name} needs probabilities for some of {', '.join(TYPES)} that add up to at most 1."
            )

    @classmethod
    def from_dict(cls, value: Any) -> "Document":
        if not isinstance(value, dict):
            raise DenotaError('a document must be a JSON object, such as {"text": "…"}.')
        extra = dict(value)
        mentions, near = extra.pop("mentions", None), extra.get("near")
        if mentions is not None and not isinstance(mentions, list):
            raise DenotaError("`mentions` must be a list.")
        spans = None if mentions is None else [_span(mention) for mention in mentions]
        document = cls(
            text=extra.pop("text", None),
            id=extra.pop("id", None),
            lang=extra.pop("lang", None) or None,
            spans=spans,
            near=",".join(map(str, near)) if isinstance(near, list) else str(near) if near else None,
            extra=extra,
            positions=_positions(spans or [], mentions or []),
        )
        for span, mention in zip(document.spans or (), mentions or (), strict=True):
            if isinstance(mention, dict):
                _check_place(document.text, span, mention.get("text"))
        return document


def _check_place(text: str, span: Span, name: Any) -> None:
    """Offsets in bytes or UTF-16 units, or with the end included, would silently link other words."""
    there = text[span.start : span.end]
    if not isinstance(name, str) or not name or fold(name) == fold(there):
        return
    # A name that is nowhere near, or is part of the span, is the user's own label for it.
    nearby = text[max(span.start - _DRIFT, 0) : span.end + _DRIFT]
    if (
        name not in there
        and name in nearby
        and abs(len(name) - len(there)) <= 1 + len(name.encode(errors="replace")) - len(name)
    ):
        raise DenotaError(
            f"mention {span.start}–{span.end} is {there!r}, but its `text` is {name!r}. "
            "Offsets count code points from 0, and the end is excluded."
        )


def _span(mention: Any) -> Span:
    if isinstance(mention, dict):
        return _as_span((mention.get("start"), mention.get("end"), mention.get("type")))
    return _as_span(mention)


def _as_span(given: Any) -> Span:
    if isinstance(given, Span):
        if type(given.start) is type(given.end) is int:
            return given
        return replace(given, start=_offset(given.start), end=_offset(given.end))
    parts = [] if isinstance(given, str | Mapping) or not isinstance(given, Iterable) else list(given)
    if len(parts) not in (2, 3):
        raise DenotaError(
            f"each mention needs whole numbers as `start` and `end`, and may have a type. {given!r:.60} is not that."
        )
    start, end, label = [*parts, None][:3]
    return Span(_offset(start), _offset(end), (standard_type(str(label)) or label) if label else None)


def _offset(value: Any) -> int:
    # NumPy has integers of its own, and data frames turn whole numbers into floats.
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise DenotaError("each mention needs whole numbers as `start` and `end`.")
    return int(cast(int, value))


def _positions(spans: list[Span], mentions: list[Any]) -> list[Position]:
    """So that what was linked once keeps its pages and times when it is linked again."""
    found = []
    for span, mention in zip(spans, mentions, strict=True):
        page, time = (mention.get("page"), mention.get("time")) if isinstance(mention, dict) else (None, None)
        found.append(
            Position(span.start, page if type(page) is int else None, time if type(time) is str else None)
        )
    return sorted(found, key=attrgetter("start"))


@dataclass(frozen=True, slots=True)
class Candidate:
    entity: str
    name: str
    probability: float
    outside: bool = False


@dataclass(frozen=True, slots=True)
class Reason:
    """One kind of evidence, and how far it moved the winner ahead of the runner-up, in the ranker's units."""

    evidence: str
    weight: float
    detail: str


@dataclass(frozen=True, slots=True)
class Explanation:
    """`summary` and `because` are for people, and `reasons` has the numbers."""

    summary: str
    reasons: tuple[Reason, ...] = ()
    because: tuple[str, ...] = ()  # at most three, the weightiest first


@dataclass(frozen=True, slots=True)
class Mention:
    """`entity` is None for a NIL: a name that the KB does not have."""

    start: int
    end: int
    text: str
    type: str
    entity: str | None
    confidence: float
    cluster: str | None = None
    ids: tuple[str, ...] | None = None  # in every layer that has the entity, and in Wikidata
    name: str | None = None
    url: str | None = None
    qid: str | None = None
    lat: float | None = None
    lon: float | None = None
    region: str | None = None
    country: str | None = None
    candidates: tuple[Candidate, ...] | None = None
    explanation: Explanation | None = None
    page: int | None = None  # from 1
    time: str | None = None  # in a recording, as in 00:01:02.500
    ocr: bool | None = None  # True if its page was read by OCR
    correction: int | None = None  # the number of the user's row that decided it
    kind: str | None = None
    country_code: str | None = None
    repeated: bool | None = None  # True if an earlier document of its collection has its passage

    @classmethod
    def from_dict(cls, value: Mapping[str, Any]) -> "Mention":
        nested: dict[str, Any] = {"ids": tuple(value["ids"])} if "ids" in value else {}
        if "candidates" in value:
            nested["candidates"] = tuple(Candidate(**each) for each in value["candidates"])
        if why := value.get("explanation"):
            nested["explanation"] = Explanation(
                why["summary"],
                tuple(Reason(**each) for each in why["reasons"]),
                tuple(why.get("because", ())),
            )
        return cls(**{**value, **nested})

    def to_dict(self) -> dict[str, Any]:
        values = zip(_MENTION_FIELDS, _mention_values(self), strict=True)
        plain = {name: value for name, value in values if value is not None or name == "entity"}
        for name in "ids", "candidates", "explanation":
            if name in plain:
                plain[name] = _plain(plain[name])
        return plain


_MENTION_FIELDS = [each.name for each in fields(Mention)]
_mention_values = attrgetter(*_MENTION_FIELDS)


def _plain(value: Any) -> Any:
    if isinstance(value, Candidate | Reason | Explanation):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


@dataclass(frozen=True, slots=True)
class LinkedDocument:
    id: Any
    lang: str
    text: str
    mentions: tuple[Mention, ...]
    extra: Mapping[str, Any] = field(default_factory=dict)
    # All that the KB has of each linked entity, by id.
    entities: Mapping[str, Entity] = field(default_factory=dict, compare=False, repr=False)
    error: str | None = None  # why it was not linked, when the rest of its batch was
    # How a notebook shows it.
    view: Callable[["LinkedDocument"], str] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def refused(cls, document: Document, error: UnsupportedLanguage) -> "LinkedDocument":
        return cls(document.id, error.code, document.text, (), document.extra, error=str(error))

    def to_dict(self) -> dict[str, Any]:
        mentions = [mention.to_dict() for mention in self.mentions]
        plain = {"id": self.id, "lang": self.lang, "text": self.text, **self.extra, "mentions": mentions}
        return plain | {"error": self.error} if self.error else plain

    def _repr_html_(self) -> str | None:
        return self.view(self) if self.view else None

    @classmethod
    def from_dict(cls, value: Mapping[str, Any]) -> "LinkedDocument":
        extra = dict(value)
        mentions = tuple(map(Mention.from_dict, extra.pop("mentions")))
        return cls(extra.pop("id"), extra.pop("lang"), extra.pop("text"), mentions, extra)
