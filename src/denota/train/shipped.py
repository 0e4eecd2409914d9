"""The recipe of the shipped linkers. docs/training.md says how the folder of data is laid out."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path

from denota.build.builder import build
from denota.build.options import BuildOptions
from denota.catalog.opening import Stack
from denota.errors import DenotaError
from denota.kb.folder import MANIFEST
from denota.kb.layer import Layer
from denota.kb.space import Space
from denota.labelled.gold import GoldDocument, read_labelled_lines
from denota.link.model import Model
from denota.link.presets import PRESETS, indexes_for
from denota.link.settings import Settings
from denota.recognize.crf import crf_for
from denota.sources.discover import find_sources
from denota.support.progress import Progress
from denota.support.workers import cores
from denota.train import places
from denota.train.cases import Case, make_cases
from denota.train.corpora import held_back
from denota.train.examples import Example
from denota.train.excerpts import STYLES, from_links, styles_for
from denota.train.gum import gum_examples
from denota.train.linker import fit
from denota.train.names import Renamer, listed, typed_names
from denota.train.probe import fingerprint
from denota.train.recipe import made_up, partly_raw, private_namesakes
from denota.train.rivals import among_rivals

EXCERPTS = {"en": 5500, "pt": 4000, "es": 2000}
NEWS = "news of places"
PLACE_FILES = ("places-lgl", "places-geowebnews")
# A twentieth gives about 10,000 names to learn from, as many as Santos took. His method gains from more.
_PRESET_SCALES = {"santos": 0.1, "websail": 0.05}
_FOLDERS = ("wiki", "wiki-tables", "ner-train", "gold", "native")
_RAW_EXCERPTS = 0.4
_LIST_STYLES = tuple(each for each in STYLES if each.own_list == "alone")
_LAYERED_STYLES = tuple(each for each in STYLES if each.own_list != "alone")


@dataclass(frozen=True)
class Recipe:
    """`work` holds the sample KBs: kb-en and so on, and kb-en-tables and so on, which have pages without text."""

    data: Path
    work: Path

    def __post_init__(self) -> None:
        if missing := [name for name in _FOLDERS if not (self.data / name).is_dir()]:
            raise DenotaError(
                f"{self.data} lacks {', '.join(missing)}. The manual's page on training says what they hold."
            )

    def build_missing_kbs(self, progress: Progress) -> None:
        indexes = frozenset(index for settings in PRESETS.values() for index in indexes_for(settings))
        for lang in EXCERPTS:
            wiki, tables = (self.data / folder / f"{lang}wiki" for folder in ("wiki", "wiki-tables"))
            for name, sources, options in (
                (f"kb-{lang}", [wiki], BuildOptions(jobs=cores(), indexes=indexes)),
                (f"kb-{lang}-tables", [wiki, tables], BuildOptions(jobs=cores())),
            ):
                if not (self.work / name / MANIFEST).exists():
                    build(find_sources(sources, None, options.map_jobs), self.work / name, options, progress)

    def train(self, settings: Settings, progress: Progress) -> Model:
        parts = self.parts(settings)
        cases: list[Case] = []
        for number, (name, examples) in enumerate(parts.items()):
            progress.update(f"Computing features: {name}", number / len(parts))
            cases += make_cases(examples, settings)
        model = fit(cases, settings, progress, with_spans=settings.name == "default")
        return replace(model, fingerprint=fingerprint(model))

    def parts(self, settings: Settings) -> dict[str, Iterator[Example]]:
        if settings.name != "default":
            return {
                lang: from_links(
                    self._kb(lang), round(_PRESET_SCALES[settings.name] * count), styles_for(settings)
                )
                for lang, count in EXCERPTS.items()
            }
        makers = {
            "links": self._links,
            "places": self._places,
            "made up": self._made_up,
            "rivals": self._rivals,
            "typed names": self._typed_names,
        }
        parts = {f"{name} in {lang}": make(lang) for name, make in makers.items() for lang in EXCERPTS}
        parts |= {NEWS: self._news(), "GUM in en": self._gum()}
        return parts | {f"private namesakes in {lang}": self._private(lang) for lang in EXCERPTS}

    def _kb(self, wiki: str | None, *, over_gazetteer: bool = False) -> Space:
        return _opened(wiki and self.work / f"kb-{wiki}", over_gazetteer or not wiki)

    def _layer(self, wiki: str | None) -> Layer:
        (layer,) = self._kb(wiki).layering.layers
        assert isinstance(layer, Layer)
        return layer

    def _links(self, lang: str) -> Iterator[Example]:
        count, tables = EXCERPTS[lang], f"{lang}-tables"
        yield from partly_raw(from_links(self._kb(lang), count), _RAW_EXCERPTS / 2)
        yield from partly_raw(from_links(self._kb(lang), count // 4, _LIST_STYLES, 5), _RAW_EXCERPTS)
        for kb, share, seed in (
            (self._kb(lang, over_gazetteer=True), 0.4, 1),
            (self._kb(tables), 0.2, 3),
            (self._kb(tables, over_gazetteer=True), 0.5, 4),  # as `denota get` leaves it
        ):
            yield from partly_raw(from_links(kb, round(share * count), _LAYERED_STYLES, seed), _RAW_EXCERPTS)

    def _places(self, lang: str) -> Iterator[Example]:
        gazetteer, layered = self._layer(None), self._kb(lang, over_gazetteer=True)
        examples = [
            *places.wikipedia_places(layered, *_layers(layered), 2500),
            *places.any_town(gazetteer, self._layer(lang), 400),
        ]
        yield from examples
        yield from places.crowded(examples, self._layer(lang), 500)
        yield from partly_raw(places.lists_over_places(gazetteer, self._kb(lang), 300), _RAW_EXCERPTS)
        for wiki in ("en", "en-tables") if lang == "en" else ():
            layered = self._kb(wiki, over_gazetteer=True)
            yield from places.nationalities(layered, *_layers(layered), 400)

    def _made_up(self, lang: str) -> Iterator[Example]:
        stacks = (
            (self._kb(None), 3500),
            (self._kb(lang), 1200),
            (self._kb(lang, over_gazetteer=True), 800),
            (self._kb(f"{lang}-tables", over_gazetteer=True), 1500),
        )
        for seed, (kb, count) in enumerate(stacks):
            yield from made_up(kb, lang, count, seed)

    def _private(self, lang: str) -> Iterator[Example]:
        return private_namesakes(self._kb(f"{lang}-tables", over_gazetteer=True), lang, EXCERPTS[lang] // 8)

    def _rivals(self, lang: str) -> Iterator[Example]:
        return partly_raw(among_rivals(self._kb(None), lang, 12_000), 0.7)

    def _typed_names(self, lang: str) -> Iterator[Example]:
        chance, documents = random.Random(0), held_back(self.data, lang)
        renamer = Renamer(self._layer(None), crf_for(lang).features.lexicon, chance)
        for example in typed_names(self._layer(None), documents):
            yield example
            yield from renamer.sentences(example)
            if chance.random() < 0.3:
                yield listed(example, chance)
        yield from typed_names(self._kb(f"{lang}-tables", over_gazetteer=True), documents)
        yield from typed_names(self._kb(lang), documents[::2])

    def _news(self) -> Iterator[Example]:
        news: list[GoldDocument] = [
            *chain(*(read_labelled_lines(self.data / "gold" / f"{name}.jsonl") for name in PLACE_FILES))
        ]
        examples = list(places.news_places(self._layer(None), news))
        yield from examples
        yield from places.crowded(examples, self._layer("en"), 500)
        for wiki in "en", "en-tables":
            yield from places.news_places(self._kb(wiki, over_gazetteer=True), news)

    def _gum(self) -> Iterator[Example]:
        archive = self.data / "native" / "gum.tar.xz"
        yield from gum_examples(archive, self._kb("en"))
        yield from partly_raw(gum_examples(archive, self._kb("en-tables", over_gazetteer=True)), 0.7)


@cache
def _opened(wiki: Path | None, with_gazetteer: bool) -> Space:
    return Stack([*filter(None, [wiki]), *["gazetteer"] * with_gazetteer]).kb


def _layers(space: Space) -> tuple[Layer, Layer]:
    wiki, gazetteer = space.layering.layers
    assert isinstance(wiki, Layer) and isinstance(gazetteer, Layer)
    return wiki, gazetteer
