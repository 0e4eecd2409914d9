"""A linker's features on a few fixed texts. When these change, a shipped model needs training again."""

import tempfile
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from denota.build.builder import build
from denota.build.options import BuildOptions
from denota.build.sources.discover import find_sources
from denota.documents import Document
from denota.kb.catalog.opening import Stack
from denota.pipeline.choose import span_features
from denota.pipeline.model import Model
from denota.pipeline.pipeline import Pipeline
from denota.pipeline.presets import indexes_for
from denota.pipeline.registry import GROUPS
from denota.support.progress import Progress

_ARTICLES = {
    "Ada Marsh": "'''Ada Marsh''' (born 1950) is a singer from [[Dover, Delaware|Dover]]. She sang for [[Marsh Records]].",
    "Tom Marsh": "'''Tom Marsh''' (born 1980) is a footballer. [[Ada Marsh|Marsh]] is his aunt. He plays in [[Lisbon]].",
    "Marsh Records": "'''Marsh Records''' is a record label of [[Ada Marsh]] and [[Tom Marsh|Marsh]], in [[Dover]].",
    "Marsh": "'''Marsh''' may refer to:\n* [[Ada Marsh]]\n* [[Tom Marsh]]\n{{disambiguation}}",
    "Dover": "'''Dover''' is a port town in [[England]], with ferries to [[Calais]]. {{coord|51.13|1.31|display=title}}",
    "Lisbon": "'''Lisbon''' is a city of [[Portugal]], where [[Ada Marsh]] sang. {{coord|38.72|-9.14|display=title}}",
}
_TEXTS = (
    Document(
        "DOVER, Del. (AP) — The singer Ada Marsh, 76, left Marsh Records (MR) for Lisbon and Porto. Marsh flew from "
        "Dover to St. Louis by way of Cincinnatti in Ohio. Our plumber, Tom Marsh, stayed in Kent County.\nMarsh, Ada",
        lang="en",
        near="39.2,-75.5",
        extra={"date": "1998-05-02"},
    ),
    Document(
        "O Sr. Marsh foi de Sta. Maria/RS a Lisboa, e o Porto perdeu em Braga, no distrito de Braga.",
        lang="pt",
    ),
    Document(
        "Doña Ada Marsh cantó en Córdoba, Argentina, y en LA PAZ. El Valencia fichó a Tom Marsh.", lang="es"
    ),
)
# Its training does not repeat exactly.
_UNSTEADY_INDEX = "topics"


def fingerprint(model: Model) -> dict[str, float]:
    """A weighted sum of each feature's column. The recognisers and the gazetteer have a part in it too."""
    unsteady = {
        name for group in GROUPS.values() if group.index == _UNSTEADY_INDEX for name in group.features
    }
    sums: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        pipeline = Pipeline(_probe_kb(Path(folder), model).kb, model)
        for outcome in (
            each for text in _TEXTS for each in pipeline.outcomes([pipeline.check(text, str(text.lang))])
        ):
            table = {
                name: values for name, values in outcome.candidates.features.items() if name not in unsteady
            }
            if model.spans:
                spans = span_features(outcome.batch, outcome.candidates, outcome.verdicts)
                table |= {f"span {name}": values for name, values in spans.items()}
            for name, values in table.items():
                sums.update(
                    {
                        name: np.nan_to_num(np.asarray(values, float), nan=-0.5)
                        @ np.linspace(1, 2, len(values))
                    }
                )
    return {name: round(float(total), 4) for name, total in sums.items()}


def _probe_kb(folder: Path, model: Model) -> Stack:
    pages = (
        f"<page><title>{title}</title><ns>0</ns><id>{number}</id><revision><text>{escape(text)}</text></revision></page>"
        for number, (title, text) in enumerate(_ARTICLES.items(), 1)
    )
    dump = folder / "probe.xml"
    dump.write_text(f'<mediawiki xml:lang="en">{"".join(pages)}</mediawiki>', encoding="utf-8")
    own = folder / "probe.csv"
    own.write_text('name\n"Marsh, Ada (1850-1912)"\n"Marsh, Tom (1960-)"\n', encoding="utf-8")
    options = BuildOptions(lang="en", indexes=frozenset(indexes_for(model.settings)))
    build(find_sources([dump, own], "en"), folder / "kb", options, Progress())
    return Stack([folder / "kb", "gazetteer"])
