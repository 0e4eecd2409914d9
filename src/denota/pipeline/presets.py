"""The default linker and the two published ones."""

from functools import partial
from pathlib import Path

from denota.errors import DenotaError, UsageError, require_extra
from denota.kb.protocol import KnowledgeBase
from denota.pipeline.method import Method
from denota.pipeline.model import Model, shipped_model
from denota.pipeline.published import santos, websail
from denota.pipeline.registry import GROUPS
from denota.pipeline.retrieve.candidates import FORMS, retrieve
from denota.pipeline.settings import Settings

PRESETS = {each.name: each for each in (Settings(), santos.SETTINGS, websail.SETTINGS)}
_PUBLISHED = {"santos": santos.METHOD, "websail": websail.METHOD}


def method_for(settings: Settings) -> Method:
    if settings.name in _PUBLISHED:
        return _PUBLISHED[settings.name]
    # Only a model that compares the parts of names can tell which of a list's loosely similar ones are meant.
    return Method() if "parts" in settings.groups else Method(retrieve=partial(retrieve, other_forms=FORMS))


def preset(name: str) -> Settings:
    if name not in PRESETS:
        raise UsageError(f"There is no preset {name!r}. Use one of {', '.join(PRESETS)}.")
    return PRESETS[name]


def indexes_for(settings: Settings) -> set[str]:
    return {index for group in settings.groups if (index := GROUPS[group].index)}


def check_indexes(kb: KnowledgeBase, settings: Settings) -> None:
    if "geometry" in settings.groups:
        require_extra("santos", "shapely")
    if missing := sorted(indexes_for(settings) - kb.indexes.names):
        raise DenotaError(
            f"The preset {settings.name} needs a KB with the index {' and '.join(missing)}. "
            f"Build one with: denota build SOURCE -o KB --preset {settings.name}"
        )


def model_for(kb: KnowledgeBase, name: str, trained: Path) -> Model:
    """The one that was trained on this KB, if there is one, or else the shipped one."""
    model = Model.load(trained) if trained.exists() else shipped_model(name)
    check_indexes(kb, model.settings)
    return model
