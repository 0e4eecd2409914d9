"""Parse users' XML, with no entities and no network."""

from lxml import etree

from denota.errors import DenotaError


def parse_xml(data: bytes, name: object, encoding: str | None = None) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, encoding=encoding)
    try:
        root = etree.fromstring(data.lstrip(b" \r\n\t") if data[1:2] != b"\0" else data, parser)
    except etree.XMLSyntaxError as error:
        raise DenotaError(f"{name} is not well-formed XML: {error.msg}.") from None
    if next(root.iter(etree.Entity), None) is not None or _declares_entities(root):
        raise DenotaError(f"{name} declares XML entities, which are not read. Write their text in place.")
    return root


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _declares_entities(root: etree._Element) -> bool:
    declarations = root.getroottree().docinfo.internalDTD
    return declarations is not None and bool(declarations.entities())
