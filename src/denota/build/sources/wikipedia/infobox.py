"""An article's type, position, population and area, from its templates, or else its words."""

from denota.build.sources.records import Record
from denota.build.sources.wikipedia.amounts import Amounts
from denota.build.sources.wikipedia.kinds import Kinds
from denota.build.sources.wikipedia.markup import any_of, field_key, template_arguments
from denota.build.sources.wikipedia.positions import Positions
from denota.build.sources.wikipedia.wikitext import Page
from denota.text.languages import language


class Infoboxes:
    def __init__(self, lang: str) -> None:
        self._wiki = wiki = language(lang).wiki
        self._amounts, self._positions, self._kinds = Amounts(lang), Positions(lang), Kinds(lang)
        self._types = {name: any_of(patterns) for name, patterns in wiki.infoboxes.items()}
        self._person_category = any_of(wiki.person_categories)
        self._person_templates = frozenset(wiki.person_templates)
        self._person_fields = frozenset(map(field_key, wiki.person_fields))
        self._population_fields = list(map(field_key, wiki.population_fields))
        self._area_fields = {field_key(name): unit for name, unit in wiki.area_fields.items()}

    def describe(self, record: Record, page: Page) -> None:
        prefix = self._wiki.infobox_prefix
        name, box = next(((name, box) for name, box in page.templates if name.startswith(prefix)), ("", ""))
        fields = {field_key(key): value for key, value in template_arguments(box)[1].items() if value}
        record.lat, record.lon = self._positions.of(page, box, fields) or (None, None)
        populations = (
            self._amounts.population(fields[key]) for key in self._population_fields if key in fields
        )
        record.population = next((each for each in populations if each is not None), None)
        areas = (
            self._amounts.area(fields[key], unit) for key, unit in self._area_fields.items() if key in fields
        )
        record.area = next((each for each in areas if each is not None), None)
        record.type = self._type(record.name, name.removeprefix(prefix), fields, page)

    def _type(self, title: str, kind: str, fields: dict[str, str], page: Page) -> str | None:
        for name, pattern in self._types.items():
            if pattern.match(kind):
                return name
        if self._marks_a_person(fields, page):
            return "PER"
        if kind in self._wiki.person_or_band:
            soloist = any(value.lower() in self._wiki.soloist_values for value in fields.values())
            guess = self._kinds.type_of_article(title, page.text, page.categories)
            return "PER" if soloist or guess == "PER" else "ORG"
        return self._kinds.type_of_phrase(kind) or self._kinds.type_of_article(
            title, page.text, page.categories
        )

    def _marks_a_person(self, fields: dict[str, str], page: Page) -> bool:
        return (
            not self._person_fields.isdisjoint(fields)
            or any(map(self._person_category.match, page.categories))
            or any(name in self._person_templates for name, _ in page.templates)
        )
