"""Turn a document's names into queries, with what the rest of the document says about each."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from denota.names.parts import Gender
from denota.pipeline.long_forms import LongForms, gender_by_title
from denota.pipeline.regions import borne_out, claims, regions_elsewhere, stated_regions
from denota.pipeline.shapes import Name, Point, Query, Reading, Region, Stretch
from denota.text.dates import document_year
from denota.text.languages import Language
from denota.text.normalize import fold

_STRETCH_QUERIES = 100
_STRETCH_CHARACTERS = 8000
_MARGIN = 2000

_fold = lru_cache(4000)(fold)


class _Sense(NamedTuple):
    """Occurrences that agree in all this are one query."""

    surface: str
    long_form: str | None
    region: Region | None
    region_elsewhere: tuple[str | None, bool]
    unit: str | None
    reads_as: str | None  # One name can mean a person, a club and a town.
    gender: Gender

    def query(self, acronym: str | None, names: list[Name]) -> Query:
        elsewhere, came_first = self.region_elsewhere
        return Query(
            self.surface,
            _fold(self.surface),
            self.long_form,
            acronym,
            self.region,
            self.unit,
            names,
            region_elsewhere=elsewhere,
            region_came_first=came_first,
            gender=self.gender,
        )


def stretches(
    readings: Sequence[Reading], expansion: str, origins: Sequence[Point | None]
) -> Iterator[Stretch]:
    """Of documents that have one KB, each with the place that it comes from."""
    names = [sorted(each.names, key=attrgetter("start", "end")) for each in readings]
    surfaces = [
        [" ".join(each.clean.text[name.start : name.end].split()) for name in own]
        for each, own in zip(readings, names, strict=True)
    ]
    claimed = [
        [() if expansion == "surnames" else [*claims(reading, *each)] for each in zip(*own, strict=True)]
        for reading, *own in zip(readings, names, surfaces, strict=True)
    ]
    true = borne_out(readings[0].kb, [claim for own in claimed for each in own for claim in each])
    for at, reading in enumerate(readings):
        upheld = (next(filter(true.__contains__, each), None) for each in claimed[at])
        regions = stated_regions(reading, names[at], upheld)
        own = _stretches(reading, names[at], surfaces[at], regions, expansion, origins[at])
        yield from (each for each in own if any(name.asked for name in each.names))


def _stretches(
    reading: Reading,
    names: list[Name],
    surfaces: list[str],
    regions: list[Region | None],
    expansion: str,
    near: Point | None,
) -> Iterator[Stretch]:
    forms = LongForms(reading, names, surfaces, surnames_only=expansion == "surnames")
    text, year = reading.clean.text, document_year(reading.document.extra)

    def stretch() -> Stretch:
        start = max(first - _MARGIN, 0)
        queries = [sense.query(forms.acronyms.get(sense.surface), own) for sense, own in senses.items()]
        return Stretch(reading, text[start : last + _MARGIN], start, queries, near, year)

    senses: dict[_Sense, list[Name]] = {}
    first = last = 0
    for name, sense in zip(names, _senses(reading, names, surfaces, regions, forms, expansion), strict=True):
        is_full = len(senses) >= _STRETCH_QUERIES or name.start - first > _STRETCH_CHARACTERS
        # Proposals that overlap are chosen among together.
        if (
            senses
            and is_full
            and (name.start >= last or (len(senses) >= 2 * _STRETCH_QUERIES and name.given))
        ):
            yield stretch()
            senses = {}
        first, last = first if senses else name.start, max(last, name.end)
        senses.setdefault(sense, []).append(name)
    if senses:
        yield stretch()


def _senses(
    reading: Reading,
    names: list[Name],
    surfaces: list[str],
    regions: list[Region | None],
    forms: LongForms,
    expansion: str,
) -> Iterator[_Sense]:
    keys = [(_fold(surface), name.titled) for name, surface in zip(names, surfaces, strict=True)]
    others = regions_elsewhere(keys, regions)
    for name, surface, region, elsewhere in zip(names, surfaces, regions, others, strict=True):
        long = forms.of(name, surface)
        if long and long.is_person and long.came_first and name.type == "PER" and expansion == "all":
            # A person named in full is who the short name means, whoever else the KB knows by it.
            surface, long, region, elsewhere = long.text, None, None, (None, False)
        gender = gender_by_title(reading.clean.text, name)
        reads_as = name.type if name.typed or (" " not in surface and name.type in ("PER", "ORG")) else None
        unit = _unit(reading.clean.text, name, surface, reading.lang)
        yield _Sense(surface, long.text if long else None, region, elsewhere, unit, reads_as, gender)


def _unit(text: str, name: Name, surface: str, lang: Language) -> str | None:
    words = _fold(surface).split()
    said = words[-1:] + words[:1] if len(words) > 1 else []
    before = text[max(name.start - 24, 0) : name.start].split()
    if len(before) > 1 and before[-1] in lang.particles:
        said.append(_fold(before[-2]))
    return next((lang.units[word] for word in said if word in lang.units), None)
