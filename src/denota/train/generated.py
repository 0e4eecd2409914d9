"""Fully labelled examples of what the labelled corpora lack, made by filling a language's frames from a KB."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from denota.documents import Document, Span
from denota.kb.space import Space
from denota.text.languages import language
from denota.train.drawing import in_turn, seed_of, seeded
from denota.train.examples import Example, fold_of
from denota.train.generation import manners
from denota.train.generation.fillers import Filler, Unfilled
from denota.train.generation.frames import frames_of
from denota.train.generation.scene import Cast, Scene
from denota.train.views import HeldOut, OwnLinks

Part = Literal["recognizer", "linker"]

_JOINED = 0.2
_GAPS = (" ", " ", " ", "\n", "\n\n")
# A frame gets several draws, or those that are hard to fill would be rare.
_DRAWS, _FRAMES_TRIED = 8, 25
_ANY_TEXT = (manners.as_written,) * 30 + (manners.in_capitals, manners.without_accents)
_IN_PAPERS = (manners.as_written,) * 3 + (manners.names_in_capitals,)
_PLACES = ("plain", "qualified")
_RUNNING_TEXT = ("plain", "plain", "firms", "surnames", "famous", "nameless")


@dataclass(frozen=True)
class SentenceKind:
    name: str
    share: float
    groups: tuple[str, ...]  # of frames
    ways: tuple[manners.Manner, ...] = _ANY_TEXT
    among: str = ""  # what sort of name its first place has
    is_prose: bool = True  # so that other sentences may stand around it
    private_as: str = "private"  # the role that fills the slots of private people


KINDS = (
    SentenceKind("plain place", 12, ("plain",)),
    SentenceKind("dateline", 6, ("datelines",), is_prose=False),
    SentenceKind("town and region", 11, ("qualified",)),
    SentenceKind("town not in the KB", 4, ("lost",)),
    SentenceKind("places in a row", 4, ("series",)),
    SentenceKind("name twice, one meaning", 4, ("repeated",)),
    SentenceKind("name twice, two meanings", 4, ("two_meanings",)),
    SentenceKind("club", 5, ("clubs",)),
    SentenceKind("firm", 5, ("firms",)),
    SentenceKind("surname or given name", 5, ("surnames",)),
    SentenceKind("private namesake", 3, ("doubles",)),
    SentenceKind("famous person", 4.5, ("famous",)),
    SentenceKind("private person", 2, ("private",)),
    SentenceKind("table", 5, ("tables",), is_prose=False),
    SentenceKind("index", 2.5, ("indexes",), is_prose=False),
    SentenceKind("joined names", 2.5, ("routes",)),
    SentenceKind("compound name", 2, _PLACES, among="compound"),
    SentenceKind(
        "post",
        3,
        ("posts",),
        (manners.unpunctuated, manners.unpunctuated, manners.as_written),
        is_prose=False,
    ),
    SentenceKind("page furniture", 2, ("furniture",), is_prose=False),
    SentenceKind(
        "headline",
        3,
        ("headlines",),
        (manners.as_written, manners.in_headline_case, manners.in_capitals),
        is_prose=False,
    ),
    SentenceKind(
        "legal text", 2.5, ("legal",), (manners.as_written, manners.in_capitals, manners.names_in_capitals)
    ),
    SentenceKind(
        "capitals", 2, (*_PLACES, "series", "private"), (manners.in_capitals, manners.names_in_capitals)
    ),
    SentenceKind("lower case", 1, (*_PLACES, "posts"), (manners.in_lower_case,)),
    SentenceKind("typo", 2.5, _PLACES, (manners.mistyped,)),
    SentenceKind("short form", 2.5, _PLACES, (manners.shortened,), among="shortenable"),
    SentenceKind("ordinary word", 3.5, ("ordinary",)),
    SentenceKind("word as a place", 1.5, (*_PLACES, "datelines"), among="wordy"),
    SentenceKind("place with an article", 2, ("plain",), among="articled"),
    SentenceKind("town named like its area", 2, ("plain",), among="eponymous"),
    SentenceKind("region by name and by code", 1, ("coded",), is_prose=False),
    SentenceKind("letters after a name", 1.5, ("lettered",), is_prose=False),
    SentenceKind("other name", 3.5, ("others",)),
    SentenceKind("place named like a person", 2, ("series", "series", "plain"), among="personal"),
    SentenceKind("firm's registered name", 7, ("registered",), _IN_PAPERS),
    SentenceKind("employer", 7, ("employers",)),
    SentenceKind("person's full name", 3.5, ("full_names",)),
    SentenceKind("roster", 3, ("rosters",), is_prose=False),
    SentenceKind("form", 3, ("forms",), is_prose=False),
    SentenceKind("transcript", 3, ("transcripts",), is_prose=False),
    SentenceKind("letter", 4, ("letters",), is_prose=False),
    SentenceKind("citation", 2.5, ("citations",)),
    SentenceKind("street", 3, ("streets",)),
    SentenceKind("defined term", 2.5, ("defined_terms",)),
)

# For a wiki with pages that have no text. Its own links never show that a page's name may be someone else's.
PAGED_KINDS = (
    SentenceKind(
        "private person with a page's name", 1, ("private",) * 4 + ("lettered",), private_as="paged"
    ),
)

# Size or links speak against these: a region is larger than its seat, and a wiki's tables of flights link to airports.
OVERSHADOWED_KINDS = (
    SentenceKind("small town named like its area", 3, ("plain", "plain", "series"), among="seat"),
    SentenceKind("area named like its town", 1.5, ("areas",), among="eponymous"),
    SentenceKind("city named like its airport", 2, ("series",), among="with_airport"),
)
# Whom a user may list.
LISTED_KINDS = tuple(
    kind
    for kind in KINDS
    if {"private", "doubles", "firms", "lettered", "legal", "registered", "full_names"} & set(kind.groups)
)


def part_of(frame: str) -> Part:
    return "linker" if fold_of(frame, 2, "part") else "recognizer"


def generate(
    kb: Space, lang: str, count: int, *, part: Part, seed: str = "", of: Sequence[SentenceKind] = KINDS
) -> Iterator[Example]:
    """Every name in an example has a span with its type, and an answer. The two parts share no frame."""
    frames = frames_of(language(lang))
    if frames is None or count <= 0:
        return
    chance = seeded(part, seed)
    writer = _Writer(Cast(kb, language(lang), frames, chance), part)

    def example(kind: SentenceKind, number: int) -> Example | None:
        chance.seed(seed_of(part, seed, kind.name, number))  # All that fills a slot draws from it.
        return writer.example(kind)

    # A KB cannot fill every kind.
    if kinds := [kind for kind in of if any(map(writer.frames.get, kind.groups)) and example(kind, 0)]:
        made = (example(kinds[kind], number) for kind, number in in_turn([kind.share for kind in kinds]))
        yield from islice(filter(None, made), count)


class _Writer:
    def __init__(self, cast: Cast, part: Part) -> None:
        self._cast, self._chance = cast, cast.chance
        self._no_links = OwnLinks(cast.kb, -1, [])
        self.frames = {
            group: [frame for frame in frames if part_of(frame) == part]
            for group, frames in cast.frames.frames.items()
        }

    def example(self, kind: SentenceKind) -> Example | None:
        for _ in range(_FRAMES_TRIED):
            frame, manner = self._frame(kind.groups), self._chance.choice(kind.ways)
            for _ in range(_DRAWS):
                scene = Scene(self._cast, kind.among)
                try:
                    pieces = scene.filled(frame.replace("{private", "{" + kind.private_as))
                    if kind.is_prose and self._chance.random() < _JOINED:
                        pieces = self._among_others(pieces, scene.country)
                    return self._labelled(manner(pieces, self._cast), frame, kind)
                except Unfilled:
                    continue
        return None

    def _frame(self, groups: tuple[str, ...]) -> str:
        return self._chance.choice(self.frames[self._chance.choice([*filter(self.frames.get, groups)])])

    def _among_others(self, pieces: list[Filler], country: str) -> list[Filler]:
        for _ in range(self._chance.choice([1, 1, 2]) if any(map(self.frames.get, _RUNNING_TEXT)) else 0):
            other = Scene(self._cast, country=country).filled(self._frame(_RUNNING_TEXT))
            # The same name in both would read as the same thing.
            if {each.text for each in pieces if each.type} & {each.text for each in other}:
                raise Unfilled
            first, second = (pieces, other) if self._chance.random() < 0.6 else (other, pieces)
            gap = self._chance.choice(_GAPS) if first[-1].text.endswith((".", "!", "?")) else "\n"
            pieces = [*first, Filler(gap), *second]
        return pieces

    def _labelled(self, pieces: list[Filler], frame: str, kind: SentenceKind) -> Example:
        spans, answers, start = [], [], 0
        for piece in pieces:
            if piece.type:
                spans.append(Span(start, start + len(piece.text), piece.type))
                answers.append(piece.answer)
            start += len(piece.text)
        withheld = {row for piece in pieces for row in piece.withheld}
        if any(answer.entity in withheld for answer in answers):
            raise Unfilled
        kb, lang = self._cast.kb, self._cast.lang.code
        document = Document("".join(piece.text for piece in pieces).rstrip(), lang=lang, spans=spans)
        view = HeldOut(kb.for_language(lang), self._no_links, withheld) if withheld else kb
        return Example(document, answers, view, frame, kind.name)
