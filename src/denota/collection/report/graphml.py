"""Pairs as a GraphML network, for Gephi, Cytoscape or NetworkX."""

from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from lxml import etree

from denota.support.safe import xml_text

_KEYS = {
    "node": {"label": "string", "entity": "string", "type": "string", "mentions": "int", "documents": "int"},
    "edge": {"weight": "double", "sentences": "int", "date": "string"},
}


def write_graphml(
    pairs: Iterable[Mapping[str, Any]], counts: Mapping[str, Mapping[str, int]], out: TextIO
) -> None:
    """`counts` are each entity's. A node's own id is a serial number, as GraphML allows no spaces there."""
    out.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    )
    out.write("<desc>Written by Denota. An edge's weight is the number of documents that name both.</desc>\n")
    for scope, keys in _KEYS.items():
        for name, kind in keys.items():
            out.write(f'<key id="{name}" for="{scope}" attr.name="{name}" attr.type="{kind}"/>\n')
    out.write('<graph edgedefault="undirected">\n')
    nodes: dict[str, str] = {}
    for pair in pairs:
        for side in "12":
            if (own := pair[f"id_{side}"]) not in nodes:
                nodes[own] = f"n{len(nodes)}"
                data = {
                    "label": pair[f"name_{side}"],
                    "entity": own,
                    "type": pair[f"type_{side}"],
                    **counts[own],
                }
                out.write(_element("node", {"id": nodes[own]}, data))
        ends = {"source": nodes[pair["id_1"]], "target": nodes[pair["id_2"]]}
        out.write(
            _element(
                "edge",
                ends,
                {"weight": pair["documents"], "sentences": pair["sentences"], "date": pair.get("date")},
            )
        )
    out.write("</graph>\n</graphml>\n")


def _element(tag: str, attributes: Mapping[str, str], data: Mapping[str, Any]) -> str:
    element = etree.Element(tag, attributes)
    for key, given in data.items():
        if given is not None:
            etree.SubElement(element, "data", key=key).text = xml_text(str(given))
    return f"{etree.tostring(element, encoding='unicode')}\n"
