"""The web page: served with a form, or written as one file with its results inside."""

import html
import io
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, TextIO

from denota.documents import LinkedDocument
from denota.kb.schema import Entity
from denota.languages import language, language_codes
from denota.support.safe import web_url
from denota.write.assets import assemble
from denota.write.formats import EXCEL_MARK, writer

_SCRIPTS = ("dom.js", "map.js", "card.js", "result.js", "form.js")
_DOWNLOADS = {"JSON": "jsonl", "XML": "xml", "CSV": "csv", "GeoJSON": "geojson"}


def view_data(documents: Sequence[LinkedDocument]) -> dict[str, Any]:
    # By address too, since two languages' wikis may have one title.
    entities: dict[tuple[str, str | None], Entity] = {}
    for document in documents:
        for each in document.mentions:
            if each.entity is not None:
                known = Entity(
                    each.entity, each.name or each.entity, each.type, url=each.url, lat=each.lat, lon=each.lon
                )
                entities.setdefault((each.entity, each.url), document.entities.get(each.entity, known))
    downloads = {}
    for label, name in _DOWNLOADS.items():
        out = io.StringIO()
        writer(name)(documents, out)
        downloads[label] = EXCEL_MARK * (name == "csv") + out.getvalue()
    return {
        "documents": [document.to_dict() for document in documents],
        "entities": [
            {**asdict(entity), "url": web_url(entity.url), "key": key} for key, entity in entities.items()
        ],
        "downloads": downloads,
    }


def page(result: dict[str, Any] | None) -> str:
    """With no result, the page has a form that asks its server for one."""
    languages = [
        {"code": code, "name": language(code).name, "example": language(code).example}
        for code in language_codes()
    ]
    return assemble(
        "page.html", ("base.css", "page.css"), _SCRIPTS, {"result": result, "languages": languages}
    )


def write_html(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    out.write(page(view_data(list(documents))))


def notebook_frame(document: LinkedDocument) -> str:
    """In a frame, so that the page and the notebook cannot touch each other."""
    allowed = "allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads"
    source = html.escape(page(view_data([document])))
    style = "width:100%;height:560px;border:0"
    return f'<iframe title="Linked text" sandbox="{allowed}" style="{style}" srcdoc="{source}"></iframe>'
