"""The default linker and the two published ones, as settings of the one pipeline."""

from pathlib import Path

from denota.errors import DenotaError, UsageError, require_extra
from denota.kb.protocol import KnowledgeBase
from denota.pipeline.features.registry import GROUPS
from denota.pipeline.model import Model, shipped_model
from denota.pipeline.settings import Settings

# What the default added to the groups that the published systems share with it is left out of those.
_SANTOS_FEATURES = """
pagerank pagerank_rank length length_rank other_names other_names_rank
body_passage body_window body_mention lead_passage body_rank name_in_article title_in_passage
links_out population area
"""
_WEBSAIL_FEATURES = (
    "prior prior_folded external_prior external_prior_folded prior_rank is_title known_surname exact_key"
)
_SANTOS_WHOLE_GROUPS = ("topics", "aliases", "types", "shared names", "graph", "geometry", "position")

PRESETS = {
    "default": Settings(),
    "santos": Settings(
        name="santos",
        expansion="long forms",
        anchors=10,
        implied_names=False,
        ngrams="always",
        similar_texts=5,
        groups=("popularity", "text", "coherence", "places", *_SANTOS_WHOLE_GROUPS),
        only=tuple(_SANTOS_FEATURES.split()),
        draft=False,
        validator="forest",
        clustering="names",
    ),
    "websail": Settings(
        name="websail",
        expansion="surnames",
        anchors=100,
        implied_names=False,
        ngrams="never",
        groups=("priors", "sketches by idf"),
        only=tuple(_WEBSAIL_FEATURES.split()),
        draft=False,
        ranker="logistic",
        validator="none",
        clustering="outside",
    ),
}


def preset(name: str) -> Settings:
    if name not in PRESETS:
        raise UsageError(f"There is no preset {name!r}. Use one of {', '.join(PRESETS)}.")
    return PRESETS[name]


def indexes_for(settings: Settings) -> set[str]:
    needed = {GROUPS[group].index for group in settings.groups} | {
        "minhash" if settings.similar_texts else None
    }
    return {index for index in needed if index}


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
