"""An article's type, kind, position, population and area, from its templates, or else its words."""

from denota.build.sources.records import Record
from denota.build.sources.wikipedia.amounts import Amounts
from denota.build.sources.wikipedia.markup import any_of, field_key, template_arguments
from denota.build.sources.wikipedia.page_types import PageTypes
from denota.build.sources.wikipedia.positions import Positions
from denota.build.sources.wikipedia.wikitext import Page
from denota.kb.kinds import KINDS, kind_reader
from denota.text.languages import language


class Infoboxes:
    def __init__(self, lang: str) -> None:
        self._wiki = wiki = language(lang).wiki
        self._amounts, self._positions, self._page_types = Amounts(lang), Positions(lang), PageTypes(lang)
        self._types = {name: any_of(patterns) for name, patterns in wiki.infoboxes.items()}
        self._kinds, self._articles = kind_reader(lang), language(lang).articles
        self._of_kind = {kind: any_of(each) for kind, each in language(lang).kinds.infoboxes.items()}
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
        record.kind = record.type and self._kind(record.type, name.removeprefix(prefix), page)

    def _kind(self, page_type: str, box: str, page: Page) -> str | None:
        """The first sentence comes first, since one infobox serves a general and a mayor."""
        return (
            self._kinds.of_description(page_type, page.text)
            or self._kind_of_box(page_type, box)
            or self._kinds.of_categories(page_type, page.categories)
        )

    def _kind_of_box(self, page_type: str, box: str) -> str | None:
        for kind in ("NONE", *KINDS[page_type]):
            if kind in self._of_kind and self._of_kind[kind].match(box):
                return None if kind == "NONE" else kind
        return self._kinds.of_phrase(page_type, box)

    def _type(self, title: str, box: str, fields: dict[str, str], page: Page) -> str | None:
        marked = self._marked_type(title, box, fields, page)
        is_misleading = (
            marked == "PER" and self._opens_as_a_thing(title, page) and self._person_fields.isdisjoint(fields)
        )
        if marked and not is_misleading:
            return marked
        return self._page_types.type_of_article(title, page.text, page.categories)

    def _marked_type(self, title: str, box: str, fields: dict[str, str], page: Page) -> str | None:
        """By its infobox, or by what only people's articles have."""
        for name, pattern in self._types.items():
            if pattern.match(box):
                return name
        if self._marks_a_person(fields, page):
            return "PER"
        if box in self._wiki.person_or_band:
            soloist = any(value.lower() in self._wiki.soloist_values for value in fields.values())
            guess = self._page_types.type_of_article(title, page.text, page.categories)
            return "PER" if soloist or guess == "PER" else "ORG"
        return self._page_types.type_of_phrase(box)

    def _opens_as_a_thing(self, title: str, page: Page) -> bool:
        """A person's marks also stand in articles on a duo, a crime or an agency, which open with "The".

        A person's may too, but with a style between that and the name: "The Reverend Bo Ek", "El príncipe Felipe".
        """
        first, *following = page.text[:60].replace(",", " ").split(" ")
        is_styled = title.partition(" ")[0] in following[1:4]
        return first.lower() in self._articles and not title.startswith(first) and not is_styled

    def _marks_a_person(self, fields: dict[str, str], page: Page) -> bool:
        return (
            not self._person_fields.isdisjoint(fields)
            or any(map(self._person_category.match, page.categories))
            or any(name in self._person_templates for name, _ in page.templates)
        )
