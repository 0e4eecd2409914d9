"""The recipe of the shipped linkers. docs/architecture.md says how the folder of data is laid out.

A part is one line: a function that yields `Example`s, and its arguments, which are plain values, paths, `Kb`s and other
parts. A function with a `seed` is given the part's name. Seed each example by itself, with `seeded(seed, kind, number)`
or `example.chance(purpose)`, so that another count or style redraws no other example.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from denota.build.builder import build
from denota.build.options import BuildOptions
from denota.build.sources.discover import find_sources
from denota.errors import DenotaError
from denota.kb.folder import MANIFEST
from denota.pipeline.model import Model
from denota.pipeline.presets import PRESETS, indexes_for
from denota.pipeline.settings import Settings
from denota.support.progress import Progress
from denota.support.workers import cores, workers
from denota.train import places
from denota.train.corpora import held_back
from denota.train.examples import partly_raw
from denota.train.excerpts import LAYERED_STYLES, LIST_STYLES, PLAIN_STYLES, from_links, styles_for
from denota.train.gum import gum_examples
from denota.train.linker import fit
from denota.train.listing.examples import with_names_listed, with_targets_listed
from denota.train.listing.namesakes import with_namesakes_listed
from denota.train.names import listed, renamed, typed_names
from denota.train.parts import Kb, RecipePart
from denota.train.probe import fingerprint
from denota.train.recipe import made_up, made_up_under_lists, overshadowed, private_namesakes
from denota.train.rivals import among_rivals
from denota.train.store import Store

EXCERPTS = {"en": 5500, "pt": 4000, "es": 2000}
NEWS = "news of places"
PLACE_FILES = ("places-lgl", "places-geowebnews")
# A twentieth gives about 10,000 names to learn from, as many as Santos took. His method gains from more.
_PRESET_SCALES = {"santos": 0.1, "websail": 0.05}
_FOLDERS = ("wiki", "wiki-tables", "ner-train", "gold", "native")
_GAZETTEER, _GAZETTEER_LAYER = Kb(("gazetteer",)), Kb(("gazetteer",), as_layer=True)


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

    def train(
        self,
        settings: Settings,
        progress: Progress,
        *,
        seed: int = 0,
        jobs: int = 1,
        keep_draft: bool = False,
    ) -> Model:
        with workers(jobs) as pool:
            store = Store(
                self.work / "store" / settings.name, self.parts(settings), settings, pool, keep_draft
            )
            model = fit(store, settings, progress, with_spans=settings.name == "default", seed=seed).model
        return replace(model, fingerprint=fingerprint(model))

    def parts(self, settings: Settings) -> dict[str, RecipePart]:
        """A part's name seeds it, and names its folder in the store."""
        if settings.name != "default":
            scale, styles = _PRESET_SCALES[settings.name], styles_for(settings)
            return {
                f"links in {lang}": RecipePart(from_links, self._kb(lang), round(scale * count), styles)
                for lang, count in EXCERPTS.items()
            }
        parts = {
            f"{name} in {lang}": part for lang in EXCERPTS for name, part in self._in_language(lang).items()
        }
        return parts | self._in_english()

    def _in_language(self, lang: str) -> dict[str, RecipePart]:
        count, wiki, wiki_layer = EXCERPTS[lang], self._kb(lang), self._layer(lang)
        layered, tables = self._kb(lang, "gazetteer"), self._kb(f"{lang}-tables")
        installed = self._kb(f"{lang}-tables", "gazetteer")  # as `denota get` leaves it
        linked_places = RecipePart(places.wikipedia_places, layered, 2500)
        any_town = RecipePart(places.any_town, _GAZETTEER_LAYER, wiki_layer, 400)
        corpora = RecipePart(held_back, self.data, lang)
        typed = RecipePart(typed_names, _GAZETTEER_LAYER, corpora)
        return {
            "links": _raw(0.2, RecipePart(from_links, wiki, count)),
            "links, lists": _raw(0.4, RecipePart(from_links, wiki, count // 4, LIST_STYLES)),
            "links, layered": _raw(0.4, RecipePart(from_links, layered, count * 2 // 5, LAYERED_STYLES)),
            "links, tables": _raw(0.4, RecipePart(from_links, tables, count // 5, LAYERED_STYLES)),
            "links, installed": _raw(0.4, RecipePart(from_links, installed, count // 2, LAYERED_STYLES)),
            "linked places": linked_places,
            "any town": any_town,
            "local namesakes": RecipePart(places.local_namesakes, _GAZETTEER_LAYER, wiki_layer, 200),
            "crowded places": RecipePart(places.crowded, wiki_layer, 500, linked_places, any_town),
            "lists over places": _raw(0.4, RecipePart(places.lists_over_places, _GAZETTEER_LAYER, wiki, 300)),
            "made up, gazetteer": RecipePart(made_up, _GAZETTEER, lang, 4800),
            "made up, wiki": RecipePart(made_up, wiki, lang, 1400),
            "made up, layered": RecipePart(made_up, layered, lang, 1000),
            "made up, installed": RecipePart(made_up, installed, lang, 2000),
            "overshadowed, gazetteer": RecipePart(overshadowed, _GAZETTEER, lang, 700),
            "overshadowed, layered": RecipePart(overshadowed, layered, lang, 400),
            "overshadowed, installed": RecipePart(overshadowed, installed, lang, 400),
            "listed, made up": RecipePart(made_up_under_lists, _GAZETTEER, lang, 1800),
            "listed, made up, installed": RecipePart(made_up_under_lists, installed, lang, 900),
            "listed, typed names": RecipePart(with_names_listed, typed, 1.0),
            "listed, links": _raw(
                0.5,
                RecipePart(with_targets_listed, RecipePart(from_links, layered, count // 2, PLAIN_STYLES)),
            ),
            "listed, namesakes": _raw(
                0.5,
                RecipePart(
                    with_namesakes_listed, RecipePart(from_links, layered, count * 3 // 2, PLAIN_STYLES)
                ),
            ),
            "private namesakes": RecipePart(private_namesakes, installed, lang, count // 8),
            "rivals": _raw(0.7, RecipePart(among_rivals, _GAZETTEER, lang, 12_000)),
            "typed names, gazetteer": typed,
            "typed names, renamed": RecipePart(renamed, _GAZETTEER_LAYER, lang, typed),
            "typed names, listed": RecipePart(listed, typed, 0.3),
            "typed names, installed": RecipePart(typed_names, installed, corpora),
            "typed names, wiki": RecipePart(typed_names, wiki, corpora, 2),
        }

    def _in_english(self) -> dict[str, RecipePart]:
        layered, installed = self._kb("en", "gazetteer"), self._kb("en-tables", "gazetteer")
        files = [self.data / "gold" / f"{name}.jsonl" for name in PLACE_FILES]
        news, gum = (
            RecipePart(places.news_places, _GAZETTEER_LAYER, *files),
            self.data / "native" / "gum.tar.xz",
        )
        return {
            "nationalities, layered": RecipePart(places.nationalities, layered, 400),
            "nationalities, installed": RecipePart(places.nationalities, installed, 400),
            f"{NEWS}, gazetteer": news,
            f"{NEWS}, crowded": RecipePart(places.crowded, self._layer("en"), 500, news),
            f"{NEWS}, layered": RecipePart(places.news_places, layered, *files),
            f"{NEWS}, installed": RecipePart(places.news_places, installed, *files),
            "GUM, wiki": RecipePart(gum_examples, gum, self._kb("en")),
            "GUM, installed": _raw(0.7, RecipePart(gum_examples, gum, installed)),
        }

    def _kb(self, wiki: str, *under: str) -> Kb:
        return Kb((self.work / f"kb-{wiki}", *under))

    def _layer(self, wiki: str) -> Kb:
        return replace(self._kb(wiki), as_layer=True)


def _raw(share: float, part: RecipePart) -> RecipePart:
    return RecipePart(partly_raw, part, share)
