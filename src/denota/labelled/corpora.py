"""Tell what a labelled file is, and read it."""

from collections.abc import Iterator
from pathlib import Path

from denota.errors import DenotaError, require_extra
from denota.formats.conll import read_conll
from denota.formats.decoding import content_suffix, opened
from denota.formats.inputs import input_files
from denota.formats.xml_input import parse_xml
from denota.kb.store import KnowledgeBase
from denota.labelled.gold import GoldDocument, Label, read_labelled_lines
from denota.labelled.toponyms import read_lgl, read_spatialml

_XML_READERS = {"articles": read_lgl, "SpatialML": read_spatialml}


def read_gold(path: Path, kb: KnowledgeBase | None = None) -> list[GoldDocument]:
    """A folder is one corpus."""
    documents = [document for file in input_files([path]) for document in _read(file, kb)]
    if not documents:
        raise DenotaError(f"{path} has no documents.")
    return documents


def _read(path: Path, kb: KnowledgeBase | None) -> Iterator[GoldDocument]:
    if content_suffix(path) in (".ttl", ".nt", ".nif"):
        require_extra("serve", "rdflib")
        from denota.labelled.nif import read_nif

        return read_nif(path, kb)
    with opened(path) as file:
        data = file.read()
    start = bytes(byte for byte in data[:2000] if 32 < byte < 128)
    if start.startswith(b'{"'):
        return read_labelled_lines(path)
    if start.startswith(b"<"):
        root = parse_xml(data, path)
        if root.tag not in _XML_READERS:
            raise DenotaError(f"{path} is XML, but not LGL or SpatialML: its root is <{root.tag}>.")
        return _XML_READERS[root.tag](root, path)
    return (GoldDocument(each, [Label()] * len(each.spans or ())) for each in read_conll(path))
