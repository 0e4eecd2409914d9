"""Twins in a gazetteer: the place of the same name that lies where an article or an entry says."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from denota.kb.additions import GENERATED_PREFIX
from denota.kb.align.gazetteer import Gazetteer, GazetteerPlace
from denota.kb.align.join import Join, JoinVerdict
from denota.kb.align.proofs import NamedPlace, Proof, Proofs, Prover
from denota.kb.align.rows import named_rows, rows_where
from denota.kb.align.subjects import Subject, SubjectReader
from denota.kb.layer import Layer
from denota.kb.schema import FULL_NAME, Level, NameKind, type_code
from denota.support.arrays import Array

_UNIT_LEVELS: dict[str | None, int] = {"town": Level.TOWN, "district": Level.DISTRICT, "region": Level.REGION}
_ORG, _LOC = type_code("ORG"), type_code("LOC")
_TITLE, _PART = int(NameKind.TITLE), int(NameKind.PART)
_DWARFS = 5
_NAMED_AFTER_KM = 100
_LISTED_TWICE_KM = 10
_REASONS = {
    Proof.NAME: "a place of that name, far larger than any other",
    Proof.COUNTRY: "a place of that name, in the country that it names",
    Proof.REGION: "a place of that name, in the region that it names",
    Proof.TITLE: "a place of that name, in the region that its name gives",
    Proof.POSITION: "a place of that name, at its position",
}


class PlaceMatch(NamedTuple):
    subject: Subject
    namesake: NamedPlace
    proof: Proof

    @property
    def place(self) -> int:
        return self.namesake.place.row

    @property
    def merit(self) -> tuple[int, ...]:
        """Among the claims to one place."""
        subject = self.subject
        is_read = bool(subject.description) and subject.is_said_to_be_place
        return (
            not subject.is_outside,
            self.proof == Proof.POSITION,
            is_read,
            self.namesake.is_own_name and is_read,
            subject.links,
            self.namesake.is_own_name,
            self.proof,
            -subject.row,
        )

    @property
    def may_be_redirect(self) -> bool:
        """`Houston, Texas` beside the article `Houston`: a dump may lack the redirect, or list it as a page."""
        subject, namesake = self.subject, self.namesake
        if subject.is_outside:
            return self.proof == Proof.TITLE or namesake.is_own_name
        is_town = namesake.place.level == Level.TOWN and not subject.kinds
        return is_town and namesake.is_own_name and not subject.is_entry


def by_place(
    layer: Layer,
    gazetteer: Layer,
    taken: Container[int],
    taken_places: Container[int],
    report: Callable[[float], None],
) -> Iterator[Join]:
    if next(rows_where(gazetteer, lambda facts: facts["level"] > 0), None) is None:
        return
    claims: dict[int, list[PlaceMatch]] = {}
    for match in _matches(layer, gazetteer, taken, report):
        # Linking found a row of `--new-entities` to be none of its namesakes.
        if match.proof >= Proof.TITLE or not layer.id(match.subject.row).startswith(GENERATED_PREFIX):
            claims.setdefault(match.place, []).append(match)
    for place, matches in sorted(claims.items()):  # in the order of their cards
        qid, is_taken = gazetteer.card(place).get("qid"), place in taken_places
        for match in sorted(matches, key=lambda each: each.merit, reverse=True):
            subject = match.subject
            if qid and subject.qid and qid != subject.qid:
                continue
            if not is_taken or (match.may_be_redirect and (subject.is_outside or place not in taken_places)):
                qid, is_taken = qid or subject.qid, True
                yield Join(subject.row, place, JoinVerdict.GUESSED, _REASONS[match.proof])


def _matches(
    layer: Layer, gazetteer: Layer, taken: Container[int], report: Callable[[float], None]
) -> Iterator[PlaceMatch]:
    """A title with no qualifier and no text goes last, since it is what the qualified ones leave."""
    finder, bare = PlaceFinder(layer, gazetteer), []
    qualified: dict[str, list[PlaceMatch]] = {}
    for row, key, postings in named_rows(layer, _may_be_place, gazetteer):
        if row in taken:
            continue
        report(row / len(layer))
        subject = finder.reader.subject(row)
        if not (
            subject.regions or subject.kinds or subject.description or subject.is_entry or subject.lat <= 90
        ):
            bare.append((subject, key, postings))
        elif match := finder.twin_of(subject, postings):
            if subject.regions or subject.kinds:
                qualified.setdefault(key, []).append(match)
            yield match
    for subject, key, postings in bare:
        rivals = qualified.get(key, ())
        if len({each.place for each in rivals}) > 1 and not (subject.links or subject.qid):
            continue  # most likely the page that lists them
        if match := finder.twin_of(subject, postings, rivals):
            yield match


def _may_be_place(facts: Array) -> Array:
    """A wiki leaves most of its pages without a type, where a list's maker would have said."""
    kind, is_page = facts["type"], ~facts["from_list"]
    may_be: Array = ((kind == _LOC) | (is_page & ((kind == 0) | (kind == _ORG)))) & (
        facts["level"] == Level.NONE
    )
    return may_be


class PlaceFinder:
    def __init__(self, layer: Layer, gazetteer: Layer) -> None:
        self._gazetteer = Gazetteer(gazetteer, layer.stems)
        self.reader = SubjectReader(layer, self._gazetteer)
        self._prover = Prover(self.reader, self._gazetteer)

    def twin_of(
        self, subject: Subject, postings: Sequence[Sequence[int]], qualified: Sequence[PlaceMatch] = ()
    ) -> PlaceMatch | None:
        """`qualified` are the matches of the titles that have its name and a qualifier."""
        # `Lamar County` is only a form of the name that the gazetteer has.
        unit = self.reader.unit_in(subject.name.lower().split()) if " " in subject.name else None
        wanted, gazetteer = FULL_NAME | _PART * bool(unit), self._gazetteer
        namesakes = [
            NamedPlace(place, subject.name, bool(kinds & _TITLE), gazetteer)
            for row, _, kinds, _ in postings
            if kinds & wanted and (place := gazetteer.place(row)).level > Level.NONE
        ]
        if kind := self.reader.unit_in(subject.kinds):
            namesakes = [each for each in namesakes if (each.place.level == Level.TOWN) == (kind == "town")]
        if subject.type == _ORG:  # A union of countries is a body and a place.
            namesakes = [each for each in namesakes if _is_union(each.place) and not subject.regions]
        namesakes = _left_by(qualified, namesakes)
        if not namesakes or not (proofs := self._prover.proofs(subject, namesakes)):
            return None
        # `Mobile, Alabama` is a town, though its text may begin with "county seat".
        unit = unit or kind or (None if subject.regions else self.reader.unit_in(subject.said_to_be[:1]))
        best = _best(proofs, unit, may_be_country=not kind)
        return PlaceMatch(subject, best, proofs[best]) if best else None


def _is_union(place: GazetteerPlace) -> bool:
    return place.level == Level.WORLD_REGION and not place.is_sea


def _left_by(qualified: Sequence[PlaceMatch], namesakes: list[NamedPlace]) -> list[NamedPlace]:
    """Beside `Bristol, Connecticut`, the title `Bristol` is another place, unless it redirects to the largest."""
    if not qualified or not namesakes:
        return namesakes
    towns = [each for each in namesakes if each.place.level == Level.TOWN]
    largest = max(towns or namesakes, key=_size).place.row
    gone = {each.place for each in qualified if each.place != largest}
    return [each for each in namesakes if each.place.row not in gone]


def _size(namesake: NamedPlace) -> float:
    return namesake.place.population * (_DWARFS if namesake.is_own_name else 1)


def _best(proofs: Proofs, unit: str | None, *, may_be_country: bool) -> NamedPlace | None:
    """None where two fit alike, and neither dwarfs the other."""
    of_kind = {each for each in proofs if each.place.level == _UNIT_LEVELS.get(unit)} or _eponyms(proofs)
    has_own_city = any(
        each.is_own_name and each.is_great and each.place.level == Level.TOWN for each in proofs
    )

    def is_country(namesake: NamedPlace) -> bool:
        """Under another of its names, it gives way: Pacific is also a town, and Salvador a city."""
        if namesake.place.level < Level.COUNTRY or not may_be_country:
            return False
        return namesake.is_own_name or not (unit or namesake.place.is_sea or has_own_city)

    standing = {
        each: (is_country(each), each in of_kind, proof, each.place.level < Level.COUNTRY)
        for each, proof in proofs.items()
    }
    first, *others = sorted(proofs, key=lambda each: (standing[each], _size(each)), reverse=True)
    rivals = (
        each
        for each in others
        if standing[each] == standing[first] and not _is_listed_twice(first.place, each.place)
    )
    if proofs[first] <= Proof.REGION and any(_DWARFS * _size(each) > _size(first) for each in rivals):
        return None
    return first


def _eponyms(proofs: Proofs) -> set[NamedPlace]:
    """Without an area that is named after one of the towns, and a town that only borrows an area's name."""
    kept = set(proofs)
    for town in (each for each in proofs if each.place.level == Level.TOWN):
        for area in (each for each in proofs if each.place.level >= Level.DISTRICT):
            place = area.place
            if town.place.lies_in([place.row]) or town.place.km_from(place.lat, place.lon) < _NAMED_AFTER_KM:
                kept.discard(town if area.is_like_own_name and not town.is_like_own_name else area)
    return kept


def _is_listed_twice(one: GazetteerPlace, other: GazetteerPlace) -> bool:
    return one.level == other.level and one.km_from(other.lat, other.lon) < _LISTED_TWICE_KM
