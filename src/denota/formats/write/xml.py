"""XML, with the fields of the JSON form."""

from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from lxml import etree

from denota.documents import LinkedDocument
from denota.support.safe import to_json, xml_text


def write_xml(documents: Iterable[LinkedDocument], out: TextIO) -> None:
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n<documents>\n')
    for document in documents:
        element = _element("document", {"id": document.id, "lang": document.lang})
        etree.SubElement(element, "text").text = xml_text(document.text)
        for name, value in document.extra.items():
            element.append(_element("field", {"name": name, "value": value}))
        for mention in document.mentions:
            fields = mention.to_dict()
            candidates, why = fields.pop("candidates", ()), fields.pop("explanation", None)
            element.append(_element("mention", fields))
            element[-1].extend(_element("candidate", each) for each in candidates)
            if why:
                element[-1].append(_element("explanation", {"summary": why["summary"]}))
                element[-1][-1].extend(_element("reason", each) for each in why["reasons"])
                element[-1][-1].extend(_element("because", {"text": each}) for each in why["because"])
        out.write(etree.tostring(element, encoding="unicode", pretty_print=True))
    out.write("</documents>\n")


def _element(tag: str, fields: Mapping[str, Any]) -> etree._Element:
    shown = {
        name: value if isinstance(value, str) else to_json(value)
        for name, value in fields.items()
        if value is not None
    }
    return etree.Element(tag, {name: xml_text(value) for name, value in shown.items()})
