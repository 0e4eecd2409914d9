"""The web page: served with a form, or written as one file with its results inside."""

import base64
import gzip
import html
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from denota.documents import LinkedDocument, Mention, id_text
from denota.formats.write.assets import assemble
from denota.formats.write.formats import EXCEL_MARK, writer
from denota.formats.write.names import entity_marks, fullest, spelling
from denota.kb.schema import Entity
from denota.support.safe import to_json, web_url
from denota.text.languages import language, language_codes

_STYLES = ("base.css", "card.css", "page.css")
_SCRIPTS = (
    *("dom.js", "map.js", "card.js", "pointing.js", "text.js", "lists.js", "documents.js", "result.js"),
    *("server.js", "form.js"),
)
_DOWNLOADS = {"JSON": "jsonl", "XML": "xml", "CSV": "csv", "GeoJSON": "geojson"}
_OF_ENTITY = ("id", "name", "type", "description", "image", "lat", "lon", "region", "country", "kind")
_OF_MENTION = ("start", "end", "type", "confidence", "page", "time", "ocr", "correction")
_ALIASES_SHOWN = 5
_MOST_UNPACKED = 200_000  # characters of a result


def view_data(documents: Sequence[LinkedDocument]) -> dict[str, Any]:
    """Only what the page shows. A mention's `group` is its place in `entities`, which has NIL clusters too."""
    numbers: dict[str, int] = {}
    groups: list[list[tuple[LinkedDocument, Mention]]] = []
    shown = []
    for document in documents:
        mentions = []
        for each in document.mentions:
            marks = (
                entity_marks(each.url, each.ids or [each.entity])
                if each.entity
                else [each.cluster or spelling(each)]
            )
            number = next((numbers[mark] for mark in marks if mark in numbers), len(groups))
            if number == len(groups):
                groups.append([])
            numbers |= dict.fromkeys(marks, number)
            groups[number].append((document, each))
            mentions.append(_mention(each) | {"group": number})
        fields = {
            "title": _title(document),
            "lang": document.lang,
            "text": document.text,
            "error": document.error,
        }
        shown.append(fields | {"mentions": mentions})
    return {
        "documents": shown,
        "entities": [_group(each) | {"count": len(each)} for each in groups],
        "downloads": {label: _download(documents, name) for label, name in _DOWNLOADS.items()},
    }


def _title(document: LinkedDocument) -> str:
    """As text, since JavaScript would round a large number, and has no words for an object."""
    parts = document.id, document.extra.get("title")
    return " · ".join(id_text(each) for each in parts if each not in (None, ""))


def _mention(mention: Mention) -> dict[str, Any]:
    shown = {name: value for name, value in mention.to_dict().items() if name in _OF_MENTION}
    if why := mention.explanation:
        shown["why"] = [why.summary, *why.because]
    others = [each for each in mention.candidates or () if each.entity != mention.entity]
    return shown | {"others": [(each.name, round(each.probability, 2)) for each in others]}


def _group(members: list[tuple[LinkedDocument, Mention]]) -> dict[str, Any]:
    document, first = members[0]
    mentions = [mention for _, mention in members]
    usual_type = Counter(each.type for each in mentions).most_common(1)[0][0]
    if first.entity is None:
        given = next((each.name for each in mentions if each.name), None)
        name = given or fullest(Counter(map(spelling, mentions)))
        return {"id": None, "name": name, "type": usual_type, "cluster": first.cluster}
    entity = document.entities.get(first.entity) or Entity(
        first.entity, first.name or first.entity, url=first.url, lat=first.lat, lon=first.lon
    )
    return {name: getattr(entity, name) for name in _OF_ENTITY} | {
        "type": entity.type or usual_type,
        "url": web_url(entity.url),
        "aliases": entity.aliases[:_ALIASES_SHOWN],
    }


def _download(documents: Sequence[LinkedDocument], format_name: str) -> str:
    out = io.StringIO()
    out.write(EXCEL_MARK * (format_name == "csv"))
    writer(format_name)(documents, out)
    return _packed(out.getvalue())


def _packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode("utf-8", "replace"), 6, mtime=0)).decode()


def page(result: dict[str, Any] | None) -> str:
    """With no result, the page has a form that asks its server for one."""
    if result is None:
        languages = [
            {"code": code, "name": language(code).name, "example": language(code).example}
            for code in language_codes()
        ]
        data: dict[str, Any] = {"languages": languages, "photos": True}
    else:
        plain = to_json(result)
        data = {"packed": _packed(plain)} if len(plain) > _MOST_UNPACKED else {"result": result}
    return assemble("page.html", _STYLES, _SCRIPTS, data)


def write_html(documents: Iterable[LinkedDocument], out: TextIO, faults: Sequence[str] = ()) -> None:
    """`faults` says what was left out, once the last document has come."""
    linked = list(documents)
    unread = [f"{each.id}: {each.extra['unread']}" for each in linked if each.extra.get("unread")]
    out.write(page(view_data(linked) | {"faults": [*faults, *unread]}))


def notebook_frame(document: LinkedDocument) -> str:
    """In a frame, so that the page and the notebook cannot touch each other."""
    allowed = "allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads"
    source = html.escape(page(view_data([document])))
    style = "width:100%;height:560px;border:0"
    return f'<iframe title="Linked text" sandbox="{allowed}" style="{style}" srcdoc="{source}"></iframe>'
